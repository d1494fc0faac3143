package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.CallTape;
import org.ampi4j.tape.record.Recorder;
import org.jspecify.annotations.Nullable;

/** The tape of an evaluation: records of calls and array operations, between scalar operations. */
public final class Recording implements Recorder {
  private final ScalarTape scalars;
  private final CallTape calls;
  private final List<Contents> contents = new ArrayList<>();
  private final IdentityHashMap<Contents, BitSet> overwrittenInPause = new IdentityHashMap<>();
  private @Nullable ScalarSweep sweep;
  private long pauseBytes;
  private long borrowed;
  private long mostBorrowed;

  public Recording(Chunks spare) {
    scalars = new ScalarTape(spare);
    calls = new CallTape(scalars::mark);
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
    return of.adjoints(sweep().lanes());
  }

  @Override
  public void record(Call call) {
    endPause();
    calls.record(call);
  }

  /** Records local work by its reverse rule. */
  public void external(Runnable reverse) {
    record(new Call.External(reverse));
  }

  @Override
  public void keep(long bytes, Runnable release) {
    calls.keep(bytes, release);
  }

  /** Gives contents their index. Before this point they were constant, and need no adjoints. */
  public int enrol(Contents activated) {
    contents.add(activated);
    external(activated::dropAdjoints);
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
      calls.record(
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
      for (int index = calls.size() - 1; index >= 0; index--) {
        scalar.backTo(calls.mark(index));
        interpreter.accept(calls.call(index));
      }
      scalar.finish();
    } catch (RuntimeException | Error e) {
      contents.forEach(Contents::dropAdjoints);
      throw e;
    } finally {
      sweep = null;
    }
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

  public long records() {
    return calls.size();
  }

  public void clear() {
    calls.clear();
    scalars.clear();
    contents.clear();
  }
}
