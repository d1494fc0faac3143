package org.ampi4j.kernel;

import java.util.LinkedHashMap;
import java.util.Map;
import org.ampi4j.kernel.x86.Address;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Processor;
import org.ampi4j.kernel.x86.Routine;
import org.ampi4j.kernel.x86.Trip;
import org.ampi4j.kernel.x86.Value;
import org.jspecify.annotations.Nullable;

/** A vectorial stage as AVX2 code of our own making, which is fast from its first call on. */
final class MachineStage extends Stage {
  static final boolean AVAILABLE =
      Vectors.FUSES && Vectors.WIDTH >= Value.LANES && Processor.isSuitable();

  /** Whether the Vector API has nothing wider to offer. */
  static final boolean IS_WIDEST = Vectors.WIDTH == Value.LANES;

  private final Lanes lanes;
  private final Executable code;

  private MachineStage(Lanes lanes, Executable code) {
    this.lanes = lanes;
    this.code = code;
  }

  /** The stage, or null where there can be none. Without guards, it must not be run at an edge. */
  static @Nullable Stage of(Section section, Lanes lanes, boolean guarded) {
    if (!AVAILABLE) {
      return null;
    }
    Routine routine = new Routine();
    Map<Node, Address> carries = new LinkedHashMap<>();
    Trip inner = new MachineEmitter(section, lanes, guarded, routine, carries, false).trip();
    Trip edge =
        guarded ? new MachineEmitter(section, lanes, true, routine, carries, true).trip() : null;
    Executable code =
        routine.assemble(inner, edge, bytes(section.margin(lanes)), bytes(Vectors.STEP));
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
