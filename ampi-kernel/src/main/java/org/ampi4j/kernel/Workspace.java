package org.ampi4j.kernel;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.SequencedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one thread's kernels reuse from call to call. */
public final class Workspace {
  private static final int MOST_REACHES = 512;
  private static final List<Tier> MIXTURE = List.of(Tier.AUTO, Tier.INTERPRETED, Tier.VECTOR);

  final Tier tier = Tier.configured();
  final Snapshots snapshots = new Snapshots();
  private final Random mixer = new Random(1);
  private final double[] row = new double[Lane.PIECE];
  private double[][] registers = {};

  private final SequencedMap<List<Object>, Reach> reaches = new LinkedHashMap<>();
  private MemorySegment scratch = MemorySegment.NULL;
  private int ones;
  private @Nullable Inspector inspector;

  public Workspace() {}

  /** Whether the settings let the library assemble code of its own. */
  public boolean allowsMachineCode() {
    return tier == Tier.AUTO || tier == Tier.MIXED;
  }

  /** The tier for the next piece of a stage. */
  Tier nextTier() {
    return tier != Tier.MIXED ? tier : MIXTURE.get(mixer.nextInt(MIXTURE.size()));
  }

  /** The reach of a recent call with an equal signature, or else a new one. */
  Reach reach(List<Object> signature, Supplier<Reach> analysis) {
    Reach reach = reaches.get(signature);
    if (reach == null) {
      reach = analysis.get();
      reaches.put(signature, reach);
      if (reaches.size() > MOST_REACHES) {
        reaches.pollFirstEntry();
      }
    }
    return reach;
  }

  /** The address of this many rows of {@link Lane} scratch, which have a margin before them. */
  long scratch(int rows) {
    long bytes = Lane.ALIGNMENT + (long) rows * Lane.ROW * Double.BYTES;
    if (bytes > scratch.byteSize()) {
      scratch = Arena.ofAuto().allocate(2 * bytes, Lane.ALIGNMENT);
      ones = 0;
    }
    return scratch.address() + Lane.ALIGNMENT;
  }

  /** Makes {@link Lane#ONES} fit a piece of this length. */
  void mark(int length) {
    for (int cell = Math.min(ones, length); cell < Math.max(ones, length); cell++) {
      scratch.setAtIndex(JAVA_DOUBLE, Lane.MARGIN + cell, cell < length ? 1 : 0);
    }
    ones = length;
  }

  /**
   * A copy of a scratch row, until the next. Until it is optimised, code reads arrays far faster.
   */
  double[] read(long address, int length) {
    MemorySegment.copy(Stage.MEMORY, JAVA_DOUBLE, address, row, 0, length);
    return row;
  }

  /** At least this many registers of the {@link Interpreter}. */
  double[][] registers(int count) {
    if (count > registers.length) {
      registers = new double[count][Interpreter.CHUNK];
    }
    return registers;
  }

  Inspector inspector(Reach reach) {
    if (inspector == null) {
      inspector = new Inspector(reach);
    }
    return inspector.reset(reach);
  }
}
