package org.ampi4j.tape.window;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * A copy of the list of what one rank exposes. The original lies in that rank's window, behind a
 * version and a count, and is read and changed only during a visit. So an access never reaches
 * memory that has been withdrawn.
 */
final class Directory {
  static final int MAX_REGIONS = 256;
  static final int MAX_FIELDS = 64;

  private static final int HEADER = 2 * Long.BYTES;
  private static final List<Primitive> PRIMITIVES = List.of(Primitive.values());
  private static final int WORDS = 6;
  private static final int ENTRY = WORDS * Long.BYTES + MAX_FIELDS;

  static final int BYTES = HEADER + MAX_REGIONS * ENTRY;

  /**
   * A region.
   *
   * @param address what the program calls its first element
   * @param values where its values are, for the transport
   * @param tangents where its first lane of tangents is
   * @param laneBytes how far apart lanes start; 0 if it has no tangents now
   */
  record Entry(
      long address, long count, Datatype element, long values, long tangents, long laneBytes) {}

  private final TreeMap<Long, Entry> entries = new TreeMap<>(Long::compareUnsigned);
  private long version;

  /** The last region that starts at or before an address. */
  @Nullable Entry at(long address) {
    Map.Entry<Long, Entry> found = entries.floorEntry(address);
    return found == null ? null : found.getValue();
  }

  /** Brings the copy up to date, during a visit. It flushes. */
  void refresh(Port port, int target, Pool pool) {
    Block header = read(port, target, 0, HEADER, pool);
    long current = header.memory().getAtIndex(JAVA_LONG, 0);
    long count = header.memory().getAtIndex(JAVA_LONG, 1);
    header.release();
    if (current != version) {
      Block list = read(port, target, HEADER, count * ENTRY, pool);
      entries.clear();
      for (long k = 0; k < count; k++) {
        Entry entry = decode(list.memory().asSlice(k * ENTRY, ENTRY));
        entries.put(entry.address, entry);
      }
      list.release();
      version = current;
    }
  }

  private static Block read(Port port, int target, long from, long bytes, Pool pool) {
    Block block = pool.take(bytes);
    port.exposure.get(block.memory(), target, port.directoryOf(target) + from);
    port.exposure.flush(target);
    return block;
  }

  /** Replaces the original, during its owner's visit to itself. */
  static void write(Collection<Entry> entries, MemorySegment original) {
    long at = HEADER;
    for (Entry entry : entries) {
      List<Primitive> fields = fields(entry.element);
      long[] words = {
        entry.address, entry.count, entry.values, entry.tangents, entry.laneBytes, fields.size()
      };
      MemorySegment.copy(words, 0, original, JAVA_LONG, at, WORDS);
      for (int k = 0; k < fields.size(); k++) {
        original.set(
            JAVA_BYTE, at + WORDS * Long.BYTES + k, (byte) PRIMITIVES.indexOf(fields.get(k)));
      }
      at += ENTRY;
    }
    original.setAtIndex(JAVA_LONG, 0, original.getAtIndex(JAVA_LONG, 0) + 1);
    original.setAtIndex(JAVA_LONG, 1, entries.size());
  }

  private static Entry decode(MemorySegment entry) {
    long[] words = entry.asSlice(0, WORDS * Long.BYTES).toArray(JAVA_LONG);
    Primitive[] fields = new Primitive[(int) words[5]];
    for (int k = 0; k < fields.length; k++) {
      fields[k] = PRIMITIVES.get(entry.get(JAVA_BYTE, WORDS * Long.BYTES + k));
    }
    return new Entry(words[0], words[1], Datatype.fields(fields), words[2], words[3], words[4]);
  }

  /** The primitives of an element, or one more than {@link #MAX_FIELDS} of them. */
  static List<Primitive> fields(Datatype element) {
    List<Primitive> fields = new ArrayList<>();
    for (Datatype.Run run : element.runs(1)) {
      for (long k = 0; k < run.length() && fields.size() <= MAX_FIELDS; k++) {
        fields.add(run.primitive());
      }
    }
    return fields;
  }
}
