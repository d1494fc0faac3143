package org.ampi4j;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Revolve;
import org.ampi4j.core.Snapshot;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Alarm;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One run of a time loop as one record of the tape.
 *
 * <p>The first sweep records each step and drops its tape at once. That shows how large a step's
 * tape is, and makes a number that escapes from a step stale rather than constant. The ranks
 * compare notes only at its end, so a program whose messages cross steps gets there and hears why
 * not.
 */
final class Checkpoints {
  private static final String CHECK = "check of a TimeLoop";

  /**
   * What a loop does. Its condition belongs to the step that it admits, so with a condition there
   * is one more, last step that is nothing else.
   *
   * @param count the number of steps, or {@link Comm#UNDEFINED} if {@code more} decides
   */
  record Steps(int count, IntPredicate more, IntFunction<Real> term) {
    boolean isOpenEnded() {
      return count == Comm.UNDEFINED;
    }
  }

  private final RankState rank;
  private final Communicator comm;
  private final Evaluation evaluation;
  private final Recording tape;
  private final Steps steps;
  private final Consumer<TimeLoop.Progress> progress;
  private final LoopState state;
  private final Journal journal;
  private final TimeLoop.Budget budget;
  private final SnapshotStack stack;
  private @Nullable Snapshot last;
  private @Nullable String fault;

  /** The number of the user's steps, once known, and of all that ran. */
  private int count;

  private int ran;
  private long stepBytes;
  private Revolve schedule = Revolve.CLASSICAL;

  Checkpoints(
      Comm comm,
      LoopState.Named arrays,
      TimeLoop.Budget budget,
      Steps steps,
      Consumer<TimeLoop.Progress> progress) {
    rank = comm.state;
    this.comm = comm.raw;
    this.steps = steps;
    this.progress = progress;
    this.budget = budget;
    evaluation = Objects.requireNonNull(rank.evaluation);
    tape = Objects.requireNonNull(evaluation.recording);
    count = steps.count;
    journal = new Journal(rank);
    // Steps work on copies, which must have what other ranks wrote to a window before the loop.
    var _ = Housekeeping.max(this.comm, CHECK, 0);
    state = new LoopState(rank, evaluation, arrays);
    this.comm.retain();
    tape.keep(0, this.comm::release);
    tape.keep(0, state.surroundings::release);
    stack = agree();
    tape.keep(0, this::release);
  }

  /** All ranks follow one schedule, that of the smallest budget. */
  private SnapshotStack agree() {
    double[] most =
        Housekeeping.max(
            comm, CHECK, count, -count, -budget.inMemory(state.bytes()), -budget.onDisk());
    if (most[0] != -most[1]) {
      throw new AmpiException(
          "TimeLoop: all ranks must take equally many steps, but ask for %s and %.0f"
              .formatted(most[1] > 0 ? "a condition" : "%.0f".formatted(-most[1]), most[0]));
    }
    if (-most[2] < 1) {
      throw new AmpiException(
          "TimeLoop: on some rank the memory does not hold three copies of the state, of %d bytes here"
              .formatted(state.bytes()));
    }
    return new SnapshotStack(tape, (int) -most[2], (int) -most[3], budget.folder());
  }

  int count() {
    return count;
  }

  /** Runs the loop, puts it on the tape, and gives the sum of the terms. */
  Real run() {
    long promised = state.bytes();
    try {
      firstSweep();
      if (budget.isInBytes() && state.bytes() > promised) {
        note(
            "its steps change older arrays that are not named as state or scratch, so its memory cannot be planned");
      }
      check();
    } catch (RuntimeException e) {
      // The program may catch this, but must not get the derivative of half a loop.
      tape.external(
          () -> {
            throw new IllegalStateException("the tape cannot be reversed: a TimeLoop failed", e);
          });
      throw e;
    }
    stack.dropIf(step -> step > 0 && step >= count);
    double[] most = Housekeeping.max(comm, CHECK, (double) state.bytes(), (double) stepBytes);
    schedule = new Revolve(stack.isAllInMemory() ? most[0] / Math.max(most[1], 1) : 0);
    last = state.saveAll(ran);
    tape.borrow(last.bytes() + state.otherBytes());
    state.surroundings.seal();
    state.commit();
    tape.external(
        RecordKind.LOOP,
        () -> {
          state.preserving(this::reverse);
          handBack();
        });
    Real sum = state.results();
    handBack();
    return sum;
  }

  /** No rank may reach another's state through a window until that is in place and on the tape. */
  private void handBack() {
    var _ = Housekeeping.max(comm, CHECK, 0);
    state.meetOnWindows();
  }

  private void firstSweep() {
    Exchange exchange = rank.mode.exchange();
    Placement placement = new Placement();
    noteOpenRequest("start", exchange);
    while (!isOver()) {
      if (fault == null && stack.failure() == null) {
        placement.before(ran);
      }
      try (Enclosure enclosure = enclose(true, exchange)) {
        // An open request needs its evaluation, which then serves the next step too.
        do {
          enclosure.recording().clear();
          firstRun(enclosure, exchange);
        } while (exchange.describeOpen() != null && !isOver());
      }
      state.adoptChanged();
      if (count == Comm.UNDEFINED || ran <= count) {
        progress.accept(new TimeLoop.Progress(false, ran, steps.count));
      }
    }
  }

  private boolean isOver() {
    return count != Comm.UNDEFINED && ran >= count;
  }

  private void firstRun(Enclosure enclosure, Exchange exchange) {
    int step = ran++;
    if (!journal.write(
        () -> state.step(step, () -> admits(step) ? steps.term.apply(step) : Real.ZERO))) {
      note("step %d probes a message that it does not receive".formatted(step));
    }
    enclosure.evaluation.requireKeptConstant();
    noteOpenRequest("end of step " + step, exchange);
    stepBytes = Math.max(stepBytes, enclosure.recording().bytes());
    tape.borrow(stepBytes);
    tape.borrow(-stepBytes);
  }

  private boolean admits(int step) {
    if (!steps.isOpenEnded()) {
      return true;
    }
    int more = steps.more.test(step) ? 1 : 0;
    double[] most = Housekeeping.max(comm, "condition of a TimeLoop", more, -more);
    if (most[0] != -most[1]) {
      throw new AmpiException(
          "TimeLoop: before step %d the condition holds on some ranks only; reduce what it depends on"
              .formatted(step));
    }
    count = more == 1 ? count : step;
    return more == 1;
  }

  /** Where the first sweep takes snapshots. */
  private final class Placement {
    private int next;
    private int stride = 1;

    void before(int step) {
      if (steps.isOpenEnded()) {
        evenly(step);
      } else if (step == next) {
        stack.push(state.save(step));
        int ahead = stack.free() == 0 ? 0 : Revolve.spread(count - step, stack.free());
        next = step + ahead == count - 1 ? 0 : step + ahead;
      }
    }

    /** Half of the snapshots stay free, for the stretches between the others. */
    private void evenly(int step) {
      if (step % stride == 0 && stack.size() >= Math.max(stack.free(), 1)) {
        stride *= 2;
        stack.dropIf(at -> at % stride != 0);
      }
      if (step % stride == 0 && stack.size() < Math.max(stack.free(), 1)) {
        stack.push(state.save(step));
      }
    }
  }

  private Enclosure enclose(boolean recorded, Exchange exchange) {
    return new Enclosure(state.surroundings, evaluation.tangents, recorded, exchange);
  }

  private void noteOpenRequest(String when, Exchange exchange) {
    String open = exchange.describeOpen();
    open = open != null ? open : rank.rank.plain().describeOpen();
    if (open != null) {
      note("its %s is open at the %s; wait for it within its step".formatted(open, when));
    }
  }

  private void note(@Nullable String finding) {
    fault = fault == null && finding != null ? comm.where("TimeLoop") + ": " + finding : fault;
  }

  private void requireNoFault() {
    note(stack.failure());
    String finding = Housekeeping.firstFinding(comm, CHECK, fault);
    if (finding != null) {
      throw new AmpiException(finding);
    }
  }

  private void check() {
    if (state.surroundings.fault() != null) {
      note("a step cannot run again, as " + state.surroundings.fault());
    }
    requireNoFault();
    long[] balances = Housekeeping.allReduce(comm, CHECK, Reduction.SUM, journal.balances());
    IntStream.range(0, ran)
        .filter(step -> balances[step] != 0)
        .findFirst()
        .ifPresent(
            step -> {
              throw new AmpiException(
                  "TimeLoop: a message or collective crosses a boundary of step %d; all its ends must be in one step, on ranks of the loop"
                      .formatted(step));
            });
  }

  /** The stack keeps its first snapshot, so the tape can be swept again. */
  private void reverse() {
    Snapshot after = null;
    try (Alarm alarm = Alarm.arm(comm)) {
      Journal.Divergence divergence =
          (step, how) -> alarm.raise(comm.where("TimeLoop") + ": " + diverges(step, how));
      for (int end = ran; end > 0; ) {
        // The last condition stays with the step before it, whose scratch the program may use.
        int start = approach(Math.min(end, Math.max(count, 1)), divergence);
        Snapshot before = state.saveAll(start);
        try {
          reverse(start, end, Objects.requireNonNullElse(after, last), divergence);
        } finally {
          replace(after, before);
          after = before;
        }
        if (start > 0 && stack.top().step() == start) {
          stack.pop();
        }
        end = start;
        if (start < count) {
          progress.accept(new TimeLoop.Progress(true, count - start, count));
        }
      }
    } finally {
      replace(after, null);
      stack.dropIf(step -> step > 0);
    }
  }

  private void replace(@Nullable Snapshot old, @Nullable Snapshot fresh) {
    if (old != null) {
      tape.borrow(-old.bytes());
      old.release();
    }
    tape.borrow(fresh == null ? 0 : fresh.bytes());
  }

  /** Brings the state to a step from which the tape up to {@code end} fits, and gives that step. */
  private int approach(int end, Journal.Divergence divergence) {
    state.restore(stack.top());
    int at = stack.top().step();
    for (int ahead; (ahead = schedule.advance(end - at, stack.free())) > 0; ) {
      try (Enclosure enclosure = enclose(false, Enclosure.exchange(evaluation.tangents, null))) {
        replay(enclosure, at, at + ahead, divergence);
      }
      at += ahead;
      if (end - at > 1) {
        stack.push(state.save(at));
      }
    }
    return at;
  }

  private void reverse(int start, int end, Snapshot expected, Journal.Divergence divergence) {
    Ledger ledger = new Ledger();
    Exchange exchange = Enclosure.exchange(evaluation.tangents, ledger);
    try (Enclosure enclosure = enclose(true, exchange)) {
      replay(enclosure, start, end, divergence);
      enclosure.leave();
      state.adoptChanged();
      if (state.surroundings.fault() != null) {
        note(diverges(end - 1, state.surroundings.fault()));
      } else if (!state.matches(expected)) {
        note(diverges(end - 1, "it now ends in another state"));
      }
      requireNoFault();
      var _ = ledger.check(comm, exchange);
      enclosure.reverse(tape.sweep().lanes());
      tape.borrow(enclosure.recording().bytes());
      tape.borrow(-enclosure.recording().bytes());
    }
  }

  private void replay(Enclosure enclosure, int from, int to, Journal.Divergence divergence) {
    for (int next = from; next < to; next++) {
      int step = next;
      enclosure.evaluation.tidily(
          () -> journal.replay(step, divergence, () -> state.step(step, () -> again(step))));
    }
  }

  /** The condition runs for its effects; its answer is known. */
  private Real again(int step) {
    var _ = steps.more.test(step);
    return step < count ? steps.term.apply(step) : Real.ZERO;
  }

  private static String diverges(int step, String how) {
    return "the loop diverges when it runs again up to step %d: %s; name all Java arrays that steps change as state, leave what they read unchanged until the reverse sweep, and use nothing that an earlier step left in scratch, such as old ghost cells"
        .formatted(step, how);
  }

  private void release() {
    stack.dropIf(_ -> true);
    if (last != null) {
      last.release();
    }
  }
}
