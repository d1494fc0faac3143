package org.ampi4j.kernel;

import java.util.LinkedHashMap;
import java.util.Map;
import org.ampi4j.kernel.x86.Address;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Processor;
import org.ampi4j.kernel.x86.Routine;
import org.ampi4j.kernel.x86.Trip;
import org.ampi4j.kernel.x86.Width;
import org.jspecify.annotations.Nullable;

/** A vectorial stage as AVX2 or AVX-512 code of our own making, fast from its first call on. */
final class MachineStage extends Stage {
  /** That of the JVM's vectors, or null if there can be no machine code. */
  static final @Nullable Width WIDTH =
      switch (Vectors.FUSES ? Vectors.WIDTH : 0) {
        case 4 -> Processor.isSuitable() ? Width.NARROW : null;
        case 8 -> Processor.hasWideLogic() ? Width.WIDE : null;
        default -> null;
      };

  private final Lanes lanes;
  private final Executable code;

  private MachineStage(Lanes lanes, Executable code) {
    this.lanes = lanes;
    this.code = code;
  }

  /** The stage, or null where there can be none. Without guards, it must not be run at an edge. */
  static @Nullable Stage of(Section section, Lanes lanes, boolean guarded) {
    if (WIDTH == null) {
      return null;
    }
    Routine routine = new Routine(WIDTH);
    Map<Node, Address> carries = new LinkedHashMap<>();
    Trip inner = new MachineEmitter(section, lanes, guarded, routine, carries, false).trip();
    Trip edge =
        guarded ? new MachineEmitter(section, lanes, true, routine, carries, true).trip() : null;
    Executable code = routine.assemble(inner, edge, bytes(section.margin(lanes)));
    return code == null ? null : new MachineStage(lanes, code);
  }

  @Override
  void run(Piece piece, int length) {
    int end = bytes(Math.min(lanes.end(length), piece.limit));
    int start = bytes(piece.start);
    if (start < end) {
      long reached =
          code.run(piece.baseMemory, piece.uniformMemory, start, end, bytes(length - Vectors.STEP));
      if (reached < end) {
        piece.limit = (int) reached / Double.BYTES;
      }
    }
  }

  private static int bytes(int cells) {
    return cells * Double.BYTES;
  }
}
