package org.ampi4j.tape.record;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One end's account of the messages of one (communicator, source, destination, tag). It keeps
 * enough to name the calls of a mismatch; passive messages take no room, and equal active ones
 * little.
 */
final class Line {
  /** The tag under which the messages inside collectives are entered. */
  static final int COLLECTIVES = -1;

  /** Source and destination are ranks of the whole job. */
  record Key(long comm, int source, int destination, int tag) {
    boolean is(long comm, int source, int destination, int tag) {
      return comm == this.comm
          && source == this.source
          && destination == this.destination
          && tag == this.tag;
    }
  }

  /** An active message. */
  record Entry(String call, long bytes, long actives) {}

  /** Equal active messages in a row. */
  private final class Run {
    final Entry entry;
    final long hash;
    final long first;
    final @Nullable Run previous = last;
    long length;

    Run(Entry entry, long first, long length) {
      this.entry = entry;
      this.first = first;
      this.length = length;
      hash = hash(entry);
    }
  }

  private final Key key;
  private @Nullable Run last;
  private String passiveCall = "";
  private long firstPosition = Long.MAX_VALUE;
  private long count;

  Line(Key key) {
    this.key = key;
  }

  /** Enters a message, and gives its hash; that of a passive one is 0. */
  long enter(String call, long position, long bytes, long actives) {
    count++;
    firstPosition = Math.min(firstPosition, position);
    if (actives == 0) {
      passiveCall = passiveCall.isEmpty() || passiveCall.equals(call) ? call : "call";
      return 0;
    }
    if (last == null
        || last.first + last.length != position
        || last.entry.bytes != bytes
        || last.entry.actives != actives
        || !last.entry.call.equals(call)) {
      last = new Run(new Entry(call, bytes, actives), position, 0);
    }
    last.length++;
    return mix(last.hash, position);
  }

  /** Both ends of a message must give the same. Only a collective has the same name at both. */
  long hash(long position, Entry entry) {
    return mix(hash(entry), position);
  }

  private long hash(Entry entry) {
    long line = mix(mix(mix(mix(1, key.comm), key.source), key.destination), key.tag);
    long name = key.tag == COLLECTIVES ? entry.call.hashCode() : 0;
    return mix(mix(mix(line, entry.bytes), entry.actives), name);
  }

  private static long mix(long hash, long value) {
    long x = (hash + value) * 0x9E3779B97F4A7C15L;
    x = (x ^ x >>> 32) * 0xD6E8FEB86659FD93L;
    return x ^ x >>> 29;
  }

  Key key() {
    return key;
  }

  long count() {
    return count;
  }

  private List<Run> runs() {
    List<Run> runs = new ArrayList<>();
    for (Run run = last; run != null; run = run.previous) {
      runs.add(run);
    }
    return runs.reversed();
  }

  /** The active messages by position. */
  Map<Long, Entry> entries() {
    TreeMap<Long, Entry> entries = new TreeMap<>();
    for (Run run : runs()) {
      for (long k = 0; k < run.length; k++) {
        entries.put(run.first + k, run.entry);
      }
    }
    return entries;
  }

  /** Words for what stands at a position that has no active message. */
  String otherwise(long position) {
    return position >= firstPosition && position < firstPosition + count
        ? "a passive (or paused) " + passiveCall
        : "no call of this evaluation";
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(key.comm);
    out.writeInt(key.source);
    out.writeInt(key.destination);
    out.writeInt(key.tag);
    out.writeUTF(passiveCall);
    out.writeLong(firstPosition);
    out.writeLong(count);
    List<Run> runs = runs();
    out.writeInt(runs.size());
    for (Run run : runs) {
      out.writeUTF(run.entry.call);
      out.writeLong(run.entry.bytes);
      out.writeLong(run.entry.actives);
      out.writeLong(run.first);
      out.writeLong(run.length);
    }
  }

  static Line read(DataInput in) throws IOException {
    Line line = new Line(new Key(in.readLong(), in.readInt(), in.readInt(), in.readInt()));
    line.passiveCall = in.readUTF();
    line.firstPosition = in.readLong();
    line.count = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      Entry entry = new Entry(in.readUTF(), in.readLong(), in.readLong());
      line.last = line.new Run(entry, in.readLong(), in.readLong());
    }
    return line;
  }
}
