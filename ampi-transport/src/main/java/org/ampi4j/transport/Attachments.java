package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The segments that one rank has attached to an exposure. Empty ones need no record. */
final class Attachments {
  private final TreeMap<Long, MemorySegment> byAddress = new TreeMap<>(Long::compareUnsigned);

  void add(MemorySegment memory) {
    if (memory.byteSize() == 0) {
      return;
    }
    Map.Entry<Long, MemorySegment> last =
        byAddress.floorEntry(memory.address() + memory.byteSize() - 1);
    if (last != null && last.getValue().asOverlappingSlice(memory).isPresent()) {
      throw new IllegalArgumentException("the memory overlaps memory that is already attached");
    }
    byAddress.put(memory.address(), memory);
  }

  void remove(MemorySegment memory) {
    if (memory.byteSize() == 0) {
      return;
    }
    MemorySegment attached = byAddress.get(memory.address());
    if (attached == null || attached.byteSize() != memory.byteSize()) {
      throw new IllegalArgumentException("the memory to detach is not attached");
    }
    byAddress.remove(memory.address());
  }

  /** The part of one attached segment that the range covers, or null. */
  @Nullable MemorySegment find(long address, long bytes) {
    Map.Entry<Long, MemorySegment> entry = byAddress.floorEntry(address);
    if (entry == null) {
      return null;
    }
    long offset = address - entry.getKey();
    boolean inside = offset >= 0 && offset <= entry.getValue().byteSize() - bytes;
    return inside ? entry.getValue().asSlice(offset, bytes) : null;
  }

  List<MemorySegment> all() {
    return List.copyOf(byAddress.values());
  }
}
