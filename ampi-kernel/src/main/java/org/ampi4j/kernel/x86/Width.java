package org.ampi4j.kernel.x86;

/** The two sizes of vector that a {@link Routine} can have. */
public enum Width {
  /** AVX2. */
  NARROW(4, Assembler.VECTOR_REGISTERS, 4),
  /** AVX-512, which has registers for masks besides. */
  WIDE(8, 32, 10);

  final int lanes;
  final int bytes;
  final int registers;

  /** How many constants and uniforms may stay in registers throughout a loop. */
  final int residents;

  Width(int lanes, int registers, int residents) {
    this.lanes = lanes;
    this.bytes = lanes * Double.BYTES;
    this.registers = registers;
    this.residents = residents;
  }
}
