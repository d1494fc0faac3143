package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Layout;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Strip;
import org.ampi4j.kernel.Binding;
import org.ampi4j.kernel.Launch;
import org.ampi4j.kernel.Plane;
import org.ampi4j.kernel.Sweep;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.jspecify.annotations.Nullable;

/** A kernel on the tape, with the values that its adjoint reads. A linear kernel has none. */
final class KernelRecord {
  /** About what a record holds on the heap for each operand. */
  private static final int OPERAND_BYTES = 200;

  private record Operand(
      Contents contents,
      Layout layout,
      @Nullable KernelView values,
      @Nullable KernelView tangents) {}

  private final Recording recording;
  private final Launch launch;
  private final List<Operand> operands = new ArrayList<>();
  private final BitSet active;
  private final BitSet results;
  private final Pool pool;
  private final Sweep sweep;

  /** Keeps what the adjoint needs; the kernel has not run yet. */
  KernelRecord(
      Recording recording,
      Launch launch,
      List<KernelOperand> arrays,
      BitSet active,
      BitSet results,
      int tangents) {
    this.recording = recording;
    this.launch = launch;
    this.active = active;
    this.results = results;
    pool = arrays.getFirst().array.storage.owner.rank.pool();
    sweep = tangents == 0 ? Sweep.ADJOINTS : Sweep.ADJOINTS_AND_TANGENTS;
    for (int k = 0; k < arrays.size(); k++) {
      KernelOperand array = arrays.get(k);
      operands.add(
          new Operand(
              array.contents,
              array.layout,
              keep(array, k, Plane.VALUE),
              keep(array, k, Plane.TANGENT)));
    }
  }

  private @Nullable KernelView keep(KernelOperand array, int number, Plane plane) {
    return launch.reads(sweep, active, number, plane)
        ? array.keep(plane, launch.footprint(number), recording)
        : null;
  }

  /** Puts it on the tape, once the kernel has run. */
  void place() {
    long[] bytes = {(long) OPERAND_BYTES * operands.size()};
    launch.detach(sweep, active, recording, copied -> bytes[0] += copied);
    recording.keep(bytes[0], () -> {});
    recording.external(RecordKind.KERNEL, this::reverse);
  }

  private void reverse() {
    if (results.stream().allMatch(k -> operands.get(k).contents.adjointsIfAny() == null)) {
      return;
    }
    int lanes = recording.sweep().lanes();
    if (sweep == Sweep.ADJOINTS) {
      for (int lane = 0; lane < lanes; lane++) {
        launch.run(sweep, active, binding(lane));
      }
      return;
    }
    // Lane 0 is the adjoint itself. Each direction changes it, and the next needs it as it was.
    List<Block> saved = new ArrayList<>();
    List<Runnable> restore = lanes > 2 ? saveAdjoints(saved) : List.of();
    for (int lane = 1; lane < lanes; lane++) {
      if (lane > 1) {
        restore.forEach(Runnable::run);
      }
      launch.run(sweep, active, binding(lane));
    }
    saved.forEach(Block::release);
  }

  private List<Runnable> saveAdjoints(List<Block> blocks) {
    List<Runnable> restore = new ArrayList<>();
    for (int k = 0; k < operands.size(); k++) {
      if (active.get(k) || results.get(k)) {
        Strip cells = Strip.of(KernelOperand.part(operands.get(k).layout, launch.footprint(k)));
        MemorySegment plane = recording.adjoints(operands.get(k).contents).write(0);
        Block copy = pool.take((long) cells.count() * Double.BYTES);
        blocks.add(copy);
        cells.read(plane, copy.memory());
        restore.add(() -> cells.write(copy.memory(), plane));
      }
    }
    return restore;
  }

  private Binding binding(int lane) {
    return (number, plane, _) -> {
      Operand operand = operands.get(number);
      return switch (plane) {
        case VALUE -> Objects.requireNonNull(operand.values).lane(0);
        case TANGENT -> Objects.requireNonNull(operand.tangents).lane(lane - 1);
        case ADJOINT, ADJOINT_TANGENT ->
            KernelView.of(recording.adjoints(operand.contents), operand.layout)
                .lane(plane == Plane.ADJOINT && sweep != Sweep.ADJOINTS ? 0 : lane);
      };
    };
  }
}
