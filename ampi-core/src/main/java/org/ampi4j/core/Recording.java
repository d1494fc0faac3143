package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.ampi4j.RecordKind;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.CallTape;
import org.ampi4j.tape.record.Recorder;
import org.jspecify.annotations.Nullable;

/** The tape of an evaluation: records of calls and array operations, between scalar operations. */
public final class Recording implements Recorder {
  private static final int RECENT = 16;
  private static final List<RecordKind> KINDS = List.of(RecordKind.values());

  final Workshop workshop;
  private final ScalarTape scalars;

  /** The mark of each is its kind, and then the number of the scalar entry before it. */
  private final CallTape calls = new CallTape();

  private final List<Contents> contents = new ArrayList<>();
  private final IdentityHashMap<Contents, BitSet> overwrittenInPause = new IdentityHashMap<>();
  private final @Nullable RecordedCells[] recent = new RecordedCells[RECENT];
  private Costs costs = new Costs();

  // While numbers are checked: each record's source line, and the adjoints that one has asked for.
  private final List<String> sites = new ArrayList<>();
  private final Set<Planes> changed = new HashSet<>();

  /** What has been kept for the record that comes next. */
  private long keptForNext;

  private @Nullable ScalarSweep sweep;
  private long pauseBytes;
  private long borrowed;
  private long mostBorrowed;

  public Recording(Workshop workshop, Pen pen) {
    this.workshop = workshop;
    scalars = new ScalarTape(workshop, pen, this::requireRoom);
  }

  public ScalarTape scalars() {
    return scalars;
  }

  /** The sweep under way, for a record's reverse rule. */
  public ScalarSweep sweep() {
    return Objects.requireNonNull(sweep);
  }

  /** The adjoints of active contents, for a record's reverse rule. */
  public Planes adjoints(Contents of) {
    Planes planes = of.adjoints(sweep().lanes());
    if (workshop.nanCheck != null) {
      changed.add(planes);
    }
    return planes;
  }

  /** Cells of active contents, for a record. Calls that repeat on one array share the object. */
  public RecordedCells cells(Contents of, Strip cells, long numbers) {
    int slot = of.index() % RECENT;
    RecordedCells known = recent[slot];
    if (known == null
        || !known.contents().equals(of)
        || known.numbers() != numbers
        || !known.cells().equals(cells)) {
      known = new RecordedCells(this, of, cells, numbers);
      recent[slot] = known;
    }
    return known;
  }

  @Override
  public void record(Call call) {
    endPause();
    place(
        switch (call) {
          case Call.SendStarted _, Call.ReceiveCompleted _, Call.Updated _ -> RecordKind.MESSAGE;
          case Call.OfCollective _ -> RecordKind.COLLECTIVE;
          case Call.External _ -> RecordKind.ARRAY;
        },
        call);
  }

  @SuppressWarnings("EnumOrdinal") // a mark lasts no longer than the program
  private void place(RecordKind kind, Call call) {
    calls.record(
        call, (long) kind.ordinal() << Integer.SIZE | Integer.toUnsignedLong(scalars.last()));
    Costs.Line line = costs.of(kind);
    line.records++;
    line.bytes += CallTape.RECORD_BYTES + keptForNext;
    keptForNext = 0;
    if (workshop.nanCheck != null) {
      sites.add(workshop.nanCheck.site());
    }
  }

  /** Records local work on arrays by its reverse rule. */
  public void external(Runnable reverse) {
    external(RecordKind.ARRAY, reverse);
  }

  /** Records work of any kind by its reverse rule. */
  public void external(RecordKind kind, Runnable reverse) {
    endPause();
    place(kind, new Call.External(reverse));
    requireRoom();
  }

  /** Throws if the tape is past its limit. No call that communicates may be half done. */
  public void requireRoom() {
    workshop.limit.require(bytes());
  }

  @Override
  public void keep(long bytes, Runnable release) {
    calls.keep(bytes, release);
    keptForNext += bytes;
  }

  /** Gives contents their index. Before this point they were constant, and need no adjoints. */
  public int enrol(Contents activated) {
    contents.add(activated);
    activated.numberCells(scalars);
    long kept = keptForNext;
    keptForNext = 0;
    record(new Call.External(activated::dropAdjoints));
    keptForNext = kept;
    return contents.size() - 1;
  }

  /** Records that cells were overwritten by constants. */
  public void overwritten(Contents target, Strip cells) {
    external(() -> eachAdjointPlane(target, plane -> cells.fill(plane, 0)));
  }

  /** As {@link #overwritten}, but all writes of one pause share a record, however many they are. */
  public void overwrittenInPause(Contents target, Strip cells) {
    BitSet marks = overwrittenInPause.get(target);
    if (marks == null) {
      BitSet fresh = new BitSet();
      place(
          RecordKind.ARRAY,
          new Call.External(
              () ->
                  eachAdjointPlane(
                      target,
                      plane ->
                          fresh.stream().forEach(cell -> plane.setAtIndex(JAVA_DOUBLE, cell, 0)))));
      overwrittenInPause.put(target, fresh);
      pauseBytes += target.cells() / Byte.SIZE;
      marks = fresh;
    }
    BitSet into = marks;
    cells
        .layout()
        .forEachRun(
            cells.first(),
            cells.count(),
            (cell, stride, length, _) -> {
              if (stride == 1) {
                into.set(cell, cell + length);
              } else {
                for (int i = 0; i < length; i++) {
                  into.set(cell + i * stride);
                }
              }
            });
  }

  /** Closes the shared records of a pause, since something else is about to be recorded. */
  public void endPause() {
    if (!overwrittenInPause.isEmpty()) {
      overwrittenInPause.clear();
    }
  }

  private static void eachAdjointPlane(Contents target, Consumer<MemorySegment> action) {
    Planes planes = target.adjointsIfAny();
    for (int lane = 0; planes != null && lane < planes.lanes(); lane++) {
      action.accept(planes.write(lane));
    }
  }

  /** Sweeps the whole tape backwards, and hands each record to {@code interpreter}. */
  public void reverse(int lanes, Consumer<Call> interpreter) {
    ScalarSweep scalar = new ScalarSweep(scalars, contents, lanes);
    sweep = scalar;
    try {
      costs.restartClocks();
      long clock = System.nanoTime();
      for (int index = calls.size() - 1; index >= 0; index--) {
        long mark = calls.mark(index);
        if (scalar.backTo((int) mark)) {
          clock = charge(RecordKind.SCALAR, clock);
        }
        interpret(index, interpreter);
        // Records of one kind that follow each other directly read the clock once.
        if (workshop.trace != null || index == 0 || calls.mark(index - 1) != mark) {
          clock = charge(KINDS.get((int) (mark >> Integer.SIZE)), clock);
        }
      }
      if (scalar.backTo(ScalarTape.START)) {
        var _ = charge(RecordKind.SCALAR, clock);
      }
      scalar.finish();
    } catch (RuntimeException | Error e) {
      contents.forEach(Contents::dropAdjoints);
      throw e;
    } finally {
      sweep = null;
    }
  }

  private void interpret(int index, Consumer<Call> interpreter) {
    NanCheck check = workshop.nanCheck;
    if (check != null) {
      check.reversing(sites.get(index));
    }
    interpreter.accept(calls.call(index));
    if (check != null) {
      check.reversing(sites.get(index));
      changed.stream().filter(planes -> !planes.isReleased()).forEach(check::adjoints);
      changed.clear();
    }
  }

  /** Adds the time since {@code start} to a kind, and gives the time now. */
  private long charge(RecordKind kind, long start) {
    if (workshop.trace != null) {
      workshop.trace.slice("reverse: " + kind.name().toLowerCase(Locale.ROOT), start);
    }
    long now = System.nanoTime();
    costs.of(kind).nanos += now - start;
    return now;
  }

  /** Notes memory that a record uses for a while, or, if negative, has given back. */
  public void borrow(long bytes) {
    borrowed += bytes;
    mostBorrowed = Math.max(mostBorrowed, borrowed);
  }

  /** Its memory, with the most that its records have borrowed at once. */
  public long bytes() {
    return scalars.bytes() + calls.bytes() + pauseBytes + mostBorrowed;
  }

  /** Its costs so far. */
  public Costs costs() {
    Costs now = costs.copy();
    now.of(RecordKind.SCALAR).records = scalars.entries();
    now.of(RecordKind.SCALAR).bytes = scalars.bytes();
    now.of(RecordKind.ARRAY).bytes += pauseBytes + keptForNext;
    now.of(RecordKind.LOOP).bytes += mostBorrowed;
    return now;
  }

  public void clear() {
    calls.clear();
    scalars.clear();
    contents.clear();
    Arrays.fill(recent, null);
    sites.clear();
    costs = new Costs();
    keptForNext = 0;
  }

  /** Clears it for good. */
  public void close() {
    clear();
    scalars.close();
  }
}
