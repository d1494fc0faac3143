package org.ampi4j.kernel.x86;

import java.lang.foreign.MemorySegment;
import org.ampi4j.kernel.x86.Assembler.Operand;

/** Whether this JVM can run the code of an {@link Assembler}. */
public final class Processor {
  /** FMA, the system's support for wide registers, and AVX. A virtual machine may lack just FMA. */
  private static final int FEATURES = 1 << 12 | 1 << 27 | 1 << 28;

  private static final int AVX2 = 1 << 5;
  private static final int AVX512DQ = 1 << 17;

  private static final boolean SUITABLE =
      System.getProperty("os.arch").equals("amd64")
          && System.getProperty("os.name").equals("Linux")
          && Processor.class.getModule().isNativeAccessEnabled()
          && (features(1, Assembler.RCX) & FEATURES) == FEATURES;

  private Processor() {}

  public static boolean isSuitable() {
    return SUITABLE;
  }

  /** Whether it has AVX2 besides, which vectors of integers need. Asking takes long. */
  public static boolean hasIntegerVectors() {
    return SUITABLE && (features(7, Assembler.RBX) & AVX2) != 0;
  }

  /** For a JVM that has 512-bit vectors: whether they have the logic on doubles and short masks. */
  public static boolean hasWideLogic() {
    return SUITABLE && (features(7, Assembler.RBX) & AVX512DQ) != 0;
  }

  private static long features(int page, int register) {
    Assembler code = new Assembler();
    code.push(Assembler.RBX);
    code.identify(page);
    code.move(Assembler.RAX, Operand.register(register));
    code.pop(Assembler.RBX);
    code.leave();
    return new Executable(new long[0], code).run(MemorySegment.NULL, MemorySegment.NULL, 0, 0, 0);
  }
}
