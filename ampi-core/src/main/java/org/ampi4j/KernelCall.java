package org.ampi4j;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Layout;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Strip;
import org.ampi4j.kernel.Binding;
import org.ampi4j.kernel.Box;
import org.ampi4j.kernel.Compiler;
import org.ampi4j.kernel.Launch;
import org.ampi4j.kernel.Plane;
import org.ampi4j.kernel.Sweep;
import org.ampi4j.tape.trace.Trace;
import org.jspecify.annotations.Nullable;

/** One call of a kernel, on the values and tangents of the evaluation under way. */
final class KernelCall {
  private static final Compiler COMPILER = new Compiler(new KernelVocabulary());
  private static final int AXES = 3;
  private static final Object TOTAL = new Object();

  private final RankState state;
  private final Launch launch;
  private final List<KernelOperand> operands;

  /** The operands that have derivatives before the kernel. */
  private final BitSet active = new BitSet();

  /** The operands that it writes, and that have derivatives afterwards. */
  private final BitSet results = new BitSet();

  /** The values and tangents as they are before the kernel. */
  private final KernelView[] values;

  private final @Nullable KernelView[] tangents;

  private KernelCall(RankState state, Launch launch, List<KernelOperand> operands) {
    this.state = state;
    this.launch = launch;
    this.operands = operands;
    values = new KernelView[operands.size()];
    tangents = new KernelView[operands.size()];
    for (int k = 0; k < values.length; k++) {
      values[k] = operands.get(k).view(Plane.VALUE);
      active.set(k, operands.get(k).contents.isActive());
    }
  }

  /** Runs {@code entry} on {@code body} over a range, and gives the sum of its results. */
  static Real run(String call, Range range, Object body, Method entry) {
    RankState state = RankState.current(call);
    Box box = box(call, range, entry.getParameterCount());
    if (box.size() == 0) {
      return Real.ZERO;
    }
    Launch launch = COMPILER.launch(body, entry, box, TOTAL, state.kernels);
    // A scalar is an array of one cell while the kernel runs, and get and set link its derivatives.
    List<RealArray> scalars = new ArrayList<>();
    try {
      List<KernelOperand> operands = new ArrayList<>();
      RealArray total = null;
      for (Object operand : launch.arrays()) {
        if (operand instanceof RealArray array) {
          operands.add(new KernelOperand(array));
          continue;
        }
        RealArray cell = RealArray.zeros(1);
        scalars.add(cell);
        operands.add(new KernelOperand(cell));
        if (operand instanceof Real number) {
          cell.set(0, number);
        } else {
          total = cell;
        }
      }
      Trace trace = state.rank.trace();
      long start = trace == null ? 0 : System.nanoTime();
      new KernelCall(state, launch, operands).run();
      if (trace != null) {
        trace.slice("kernel", start);
      }
      return total == null ? Real.ZERO : total.get(0);
    } finally {
      scalars.forEach(RealArray::release);
    }
  }

  private static Box box(String call, Range range, int dimensions) {
    if (range.dimensions() != dimensions) {
      throw new IllegalArgumentException(
          "%s: the range %s has %d dimensions, but the body takes %d indices"
              .formatted(call, range, range.dimensions(), dimensions));
    }
    Box box = new Box(new int[AXES], new int[] {1, 1, 1});
    for (int axis = 0; axis < dimensions; axis++) {
      if (range.from(axis) < -Box.LIMIT || range.to(axis) > Box.LIMIT) {
        throw new IllegalArgumentException(
            "%s: the range %s reaches beyond %d".formatted(call, range, Box.LIMIT));
      }
      box.from()[AXES - dimensions + axis] = range.from(axis);
      box.to()[AXES - dimensions + axis] = range.to(axis);
    }
    return box;
  }

  private void run() {
    launch.requireIndependent(binding(0));
    for (int k = 0; k < operands.size(); k++) {
      if (operands.get(k).contents.isWatched()) {
        operands.get(k).touch(launch.surelyTouched(k, false), false);
        operands.get(k).touch(launch.surelyTouched(k, true), true);
      }
    }
    Evaluation evaluation = state.differentiating();
    for (int k = 0; k < operands.size() && !active.isEmpty(); k++) {
      results.set(
          k,
          launch.writes(k) && (evaluation == null ? active.get(k) : launch.activates(active, k)));
    }
    if (evaluation != null && !results.isEmpty()) {
      differentiate(evaluation);
    } else {
      cutDerivatives();
      sweep(0);
    }
  }

  /** In a pause, what is written becomes constant. */
  private void cutDerivatives() {
    BitSet scattered = new BitSet();
    for (int k = results.nextSetBit(0); k >= 0; k = results.nextSetBit(k + 1)) {
      Box box = launch.overwritten(k);
      if (box == null) {
        scattered.set(k);
      } else {
        operands.get(k).array.overwritten(Strip.of(operands.get(k).part(box)));
      }
    }
    if (!scattered.isEmpty()) {
      List<Layout> wholes =
          operands.stream().map(operand -> Layout.of(operand.contents.cells())).toList();
      launch.forEachWrite(
          binding(0),
          (k, cell) -> {
            if (scattered.get(k)) {
              operands.get(k).array.overwritten(new Strip(wholes.get(k), cell, 1, 0, 1));
            }
          });
    }
  }

  private void differentiate(Evaluation evaluation) {
    results.stream().forEach(k -> evaluation.activate(operands.get(k).contents));
    for (int k = 0; k < operands.size() && evaluation.tangents > 0; k++) {
      tangents[k] = active.get(k) ? operands.get(k).view(Plane.TANGENT) : null;
    }
    Recording recording = evaluation.recording;
    KernelRecord record =
        recording == null
            ? null
            : new KernelRecord(recording, launch, operands, active, results, evaluation.tangents);
    BitSet[] written = evaluation.nanCheck == null ? new BitSet[0] : cellsToWrite();
    try {
      sweep(evaluation.tangents);
    } catch (RuntimeException failure) {
      invalidate(evaluation, failure);
      throw failure;
    }
    if (record != null) {
      record.place();
    }
    for (int k = 0; k < written.length; k++) {
      Contents contents = operands.get(k).contents;
      int[] cells = written[k].stream().toArray();
      evaluation.check(contents, Strip.of(Layout.of(contents.cells()).select(cells)));
    }
  }

  private BitSet[] cellsToWrite() {
    BitSet[] cells = new BitSet[operands.size()];
    Arrays.setAll(cells, _ -> new BitSet());
    launch.forEachWrite(binding(0), (k, cell) -> cells[k].set(cell));
    return cells;
  }

  /** Computes the values, and this many lanes of tangents. */
  private void sweep(int lanes) {
    for (int k = 0; k < operands.size(); k++) {
      if (launch.writes(k)) {
        thaw(k, Plane.VALUE);
      }
      if (lanes > 0 && results.get(k)) {
        thaw(k, Plane.TANGENT);
      }
    }
    try {
      for (int lane = 0; lane < lanes - 1; lane++) {
        launch.run(Sweep.TANGENTS, active, binding(lane));
      }
      if (lanes > 0) {
        launch.run(Sweep.VALUES_AND_TANGENTS, active, binding(lanes - 1));
      } else {
        launch.run(Sweep.VALUES, new BitSet(), binding(0));
      }
    } catch (RuntimeException e) {
      operands.forEach(KernelOperand::recover);
      throw e;
    }
    operands.forEach(KernelOperand::complete);
  }

  private void thaw(int operand, Plane plane) {
    if (operands.get(operand).planes(plane).isFrozen()) {
      operands.get(operand).thaw(plane, writesAlone(operand) ? launch.overwritten(operand) : null);
    }
  }

  private boolean writesAlone(int operand) {
    for (int k = 0; k < operands.size(); k++) {
      if (k != operand
          && launch.writes(k)
          && operands.get(k).contents.equals(operands.get(operand).contents)) {
        return false;
      }
    }
    return true;
  }

  private Binding binding(int lane) {
    return (operand, plane, target) -> {
      KernelView view =
          target
              ? operands.get(operand).view(plane)
              : plane == Plane.VALUE ? values[operand] : tangents[operand];
      return Objects.requireNonNull(view).lane(plane == Plane.VALUE ? 0 : lane);
    };
  }

  /** A program may catch what a body throws, but must not get derivatives of half a kernel. */
  private void invalidate(Evaluation evaluation, RuntimeException failure) {
    for (int k = results.nextSetBit(0); k >= 0; k = results.nextSetBit(k + 1)) {
      KernelOperand operand = operands.get(k);
      for (int lane = 0; lane < evaluation.tangents; lane++) {
        Strip.of(operand.part(launch.footprint(k)))
            .fill(operand.contents.tangents().write(lane), Double.NaN);
      }
    }
    if (evaluation.recording != null) {
      evaluation.recording.external(
          () -> {
            throw new IllegalStateException(
                "the tape cannot be reversed, since a kernel failed half-way", failure);
          });
    }
  }
}
