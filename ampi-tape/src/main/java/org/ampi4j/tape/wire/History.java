package org.ampi4j.tape.wire;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The last of some calls that all members of a communicator must make, in one order. */
public final class History {
  private static final int KEPT = 32;

  private final String[] calls = new String[KEPT];
  private final long[] hashes = new long[KEPT];
  private long count;

  public History() {
    Arrays.fill(calls, "");
  }

  public void add(String call) {
    long hash = (hash() + call.hashCode() + 1) * 0x9E3779B97F4A7C15L;
    calls[place(count)] = call;
    hashes[place(count++)] = hash ^ hash >>> 29;
  }

  private static int place(long index) {
    return (int) index & (KEPT - 1);
  }

  long count() {
    return count;
  }

  /** Stands for all calls so far. */
  long hash() {
    return count == 0 ? 0 : hashes[place(count - 1)];
  }

  /**
   * Words for the first call in which two ranks are known to differ, or null.
   *
   * @param ended whether this one will make no further call
   */
  @Nullable String difference(int rank, boolean ended, History other, int otherRank) {
    long shared = Math.min(count, other.count);
    for (long index = Math.max(0, Math.max(count, other.count) - KEPT); index < shared; index++) {
      if (hashes[place(index)] != other.hashes[place(index)]) {
        String mine = calls[place(index)];
        String theirs = other.calls[place(index)];
        return mine.equals(theirs)
            ? "ranks %d and %d made different calls some time before their %s"
                .formatted(rank, otherRank, mine)
            : "rank %d is at \"%s\" where rank %d is at \"%s\""
                .formatted(rank, mine, otherRank, theirs);
      }
    }
    return ended && other.count > count
        ? "rank %d has finished where rank %d is at \"%s\""
            .formatted(rank, otherRank, other.calls[place(Math.max(count, other.count - KEPT))])
        : null;
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(count);
    for (int k = 0; k < KEPT; k++) {
      out.writeUTF(calls[k]);
      out.writeLong(hashes[k]);
    }
  }

  static History read(DataInput in) throws IOException {
    History history = new History();
    history.count = in.readLong();
    for (int k = 0; k < KEPT; k++) {
      history.calls[k] = in.readUTF();
      history.hashes[k] = in.readLong();
    }
    return history;
  }
}
