package org.ampi4j.tape.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** Records in order, each with a mark that places it among the tool's own operations. */
public final class CallTape implements Recorder {
  /** What a record and the small objects behind it take on the heap, roughly. */
  public static final int RECORD_BYTES = 160;

  private final LongSupplier mark;
  private final List<Call> calls = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();
  private long[] marks = new long[64];
  private long keptBytes;

  public CallTape(LongSupplier mark) {
    this.mark = mark;
  }

  @Override
  public void record(Call call) {
    if (calls.size() == marks.length) {
      marks = Arrays.copyOf(marks, 2 * marks.length);
    }
    marks[calls.size()] = mark.getAsLong();
    calls.add(call);
  }

  @Override
  public void keep(long bytes, Runnable release) {
    keptBytes += bytes;
    releases.add(release);
  }

  public int size() {
    return calls.size();
  }

  public Call call(int index) {
    return calls.get(index);
  }

  public long mark(int index) {
    return marks[index];
  }

  /** The memory of the records and of all that they keep. */
  public long bytes() {
    return keptBytes + (long) RECORD_BYTES * calls.size();
  }

  /** Drops all records. */
  public void clear() {
    releases.reversed().forEach(Runnable::run);
    releases.clear();
    calls.clear();
    keptBytes = 0;
  }
}
