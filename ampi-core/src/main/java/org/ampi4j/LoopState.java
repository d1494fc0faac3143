package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Snapshot;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/** What a checkpointed loop carries from step to step, and its snapshots. */
final class LoopState {
  /** A Java array that is state, and whether it holds doubles. */
  record Passive(MemorySegment memory, boolean doubles) {}

  /** What the user has named. */
  record Named(
      List<RealArray> state,
      List<Real[]> numbers,
      List<Passive> passive,
      List<RealArray> scratch,
      List<Window> windows,
      List<Segments> spaces) {
    Named() {
      this(
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>());
    }
  }

  final Surroundings surroundings;

  private final Evaluation evaluation;
  private final Pool pool;
  private final List<Passive> passive;
  private final List<StandIn> standIns;
  private final List<Segments.Past> spaces;

  /** Between steps, arrays of Real live in cells. */
  private final IdentityHashMap<Real[], RealArray> mirrors = new IdentityHashMap<>();

  private final RealArray total = RealArray.zeros(1);

  /** A snapshot that was taken before an array joined them has no part for it. */
  private final Set<Capture> carried = new LinkedHashSet<>();

  private final Set<Capture> scratch = new LinkedHashSet<>();

  LoopState(RankState rank, Evaluation evaluation, Named named) {
    this.evaluation = evaluation;
    pool = rank.rank.pool();
    passive = List.copyOf(named.passive());
    Recording tape = Objects.requireNonNull(evaluation.recording);
    standIns =
        named.windows().stream().distinct().map(window -> new StandIn(window, tape)).toList();
    spaces = named.spaces().stream().map(Segments::present).toList();
    surroundings = new Surroundings(rank, evaluation);
    named.numbers().forEach(numbers -> mirrors.put(numbers, RealArray.of(numbers)));
    carried.add(changing(total));
    mirrors.values().forEach(cells -> carried.add(changing(cells)));
    named.state().forEach(array -> carried.add(changing(array)));
    named.scratch().forEach(array -> scratch.add(changing(array)));
    scratch.removeAll(carried);
  }

  private Capture changing(RealArray array) {
    Capture capture = surroundings.capture(array.storage);
    capture.changing = true;
    return capture;
  }

  /** Runs a step inside an enclosure, and adds its term to the total. */
  void step(int number, Supplier<Real> step) {
    mirrors.forEach(LoopState::load);
    try {
      Real term = within(0, number, step);
      mirrors.forEach(
          (numbers, cells) ->
              IntStream.range(0, numbers.length).forEach(i -> cells.set(i, numbers[i])));
      total.set(0, total.get(0).add(term));
    } finally {
      standIns.forEach(StandIn::leaveConstants);
    }
  }

  /** Waits for the members of its windows, of which some may be outside the loop. */
  void meetOnWindows() {
    standIns.forEach(StandIn::meet);
  }

  private Real within(int window, int number, Supplier<Real> step) {
    return window == standIns.size()
        ? step.get()
        : standIns.get(window).during(number, () -> within(window + 1, number, step));
  }

  private static void load(Real[] numbers, RealArray cells) {
    Arrays.setAll(numbers, cells::get);
  }

  /** Carries on the arrays that steps have changed without their being named. */
  void adoptChanged() {
    for (Capture capture : surroundings.captures()) {
      if (capture.changing && !scratch.contains(capture)) {
        carried.add(capture);
      }
    }
  }

  /** The size of a snapshot. */
  long bytes() {
    long cells = carried.stream().mapToLong(capture -> capture.outer.cells()).sum();
    return cells * Double.BYTES * (1 + evaluation.tangents)
        + passive.stream().mapToLong(array -> array.memory.byteSize()).sum();
  }

  /** The memory of the other arrays that steps use. */
  long otherBytes() {
    return surroundings.captures().stream()
        .filter(capture -> !carried.contains(capture))
        .mapToLong(capture -> capture.bytes)
        .sum();
  }

  Snapshot save(int step) {
    return save(step, carried);
  }

  /** A snapshot with the scratch arrays too, which is only for comparing. */
  Snapshot saveAll(int step) {
    return save(step, changing());
  }

  private List<Capture> changing() {
    return Stream.concat(carried.stream(), scratch.stream()).toList();
  }

  private Snapshot save(int step, Collection<Capture> captures) {
    List<Block> blocks = new ArrayList<>();
    for (Passive array : passive) {
      blocks.add(pool.take(array.memory.byteSize()));
      blocks.getLast().memory().copyFrom(array.memory);
    }
    for (Capture capture : captures) {
      Capture.Numbers numbers = capture.current().retain();
      blocks.add(numbers.values());
      if (evaluation.tangents > 0) {
        blocks.add(Capture.tangentsOrZeros(numbers, evaluation.tangents, pool));
      }
    }
    return new Snapshot(step, blocks);
  }

  void restore(Snapshot snapshot) {
    Iterator<Block> blocks = snapshot.read(pool).iterator();
    for (Passive array : passive) {
      Block block = blocks.next();
      array.memory.copyFrom(block.memory());
      block.release();
    }
    for (Capture capture : carried) {
      capture.set(
          blocks.hasNext()
              ? new Capture.Numbers(blocks.next(), evaluation.tangents > 0 ? blocks.next() : null)
              : null);
    }
    scratch.forEach(capture -> capture.set(null));
  }

  /** Whether the numbers are those of {@link #saveAll}, as an {@link Arrival} judges them. */
  boolean matches(Snapshot expected) {
    Snapshot now = saveAll(expected.step());
    List<Block> ours = now.read(pool);
    List<Block> theirs = expected.read(pool);
    boolean same = ours.size() == theirs.size();
    List<Capture> arrays = changing();
    int planes = evaluation.tangents > 0 ? 2 : 1;
    for (int k = 0; k < ours.size() && same; k++) {
      Arrival arrival = new Arrival(ours.get(k), theirs.get(k));
      int part = k - passive.size();
      if (part < 0) {
        same = passive.get(k).doubles ? arrival.isClose() : arrival.isExact();
      } else {
        same = arrival.isClose(arrays.get(part / planes), part % planes == 1, scratch);
      }
    }
    ours.forEach(Block::release);
    theirs.forEach(Block::release);
    now.release();
    return same;
  }

  /** Gives the program's arrays what the steps have left. */
  void commit() {
    changing().forEach(capture -> capture.commit(evaluation, pool));
  }

  /** After the loop is on the tape: fills the arrays of Real, and gives the sum of the terms. */
  Real results() {
    mirrors.forEach(LoopState::load);
    Real sum = total.get(0);
    mirrors.values().forEach(RealArray::release);
    total.release();
    return sum;
  }

  /** Runs steps again, and then gives the program's Java arrays their contents back. */
  void preserving(Runnable replays) {
    List<Runnable> undo = new ArrayList<>();
    for (Passive array : passive) {
      Block copy = pool.take(array.memory.byteSize());
      copy.memory().copyFrom(array.memory);
      undo.add(() -> array.memory.copyFrom(copy.memory()));
      undo.add(copy::release);
    }
    for (Real[] numbers : mirrors.keySet()) {
      Real[] copy = numbers.clone();
      undo.add(() -> System.arraycopy(copy, 0, numbers, 0, copy.length));
    }
    spaces.forEach(space -> undo.addFirst(space.revive()));
    try {
      replays.run();
    } finally {
      undo.forEach(Runnable::run);
      surroundings.captures().forEach(capture -> capture.set(null));
    }
  }
}
