package org.ampi4j.tape.window;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Region;
import org.jspecify.annotations.Nullable;

/** What this rank exposes in one window. */
final class Memory {
  /** An address has the top bit set, then the rank, and then a number that is never used again. */
  private static final int RANK_SHIFT = 44;

  /** Keeps an access that runs off one region from landing in the next. */
  private static final long GAP = 1 << 12;

  private final Site window;
  private final Map<Long, Exposed> regions = new LinkedHashMap<>();
  private long nextOffset = GAP;

  Memory(Site window) {
    this.window = window;
  }

  /** Throws unless a window can expose the buffer. */
  static void check(Arguments check, Buffer buffer) {
    if (buffer.type().size() == 0
        || Directory.fields(buffer.type()).size() > Directory.MAX_FIELDS) {
      throw check.bad(
          "an element of a window has from 1 to %d fields".formatted(Directory.MAX_FIELDS));
    }
    if (!buffer.isDistinct()) {
      throw check.bad("the memory overlaps itself: it names a cell twice");
    }
    if (check.comm().owner().windows().exposed().overlaps(buffer)) {
      throw check.bad("the memory overlaps some that a window exposes already");
    }
  }

  /** The address for a new region of a dynamic window. */
  long reserve(Arguments check, long count) {
    if (regions.size() == Directory.MAX_REGIONS) {
      throw check.bad(
          "%d regions are attached, which is the limit; detach one".formatted(regions.size()));
    }
    if (nextOffset + count + GAP >= 1L << RANK_SHIFT) {
      throw check.bad("the window has used up its 2^44 addresses; create another one");
    }
    long address = Long.MIN_VALUE | (long) window.comm.rank() << RANK_SHIFT | nextOffset;
    nextOffset += count + GAP;
    return address;
  }

  void attach(Region region, long address, boolean temporary) {
    Exposed exposed = new Exposed(window, region, address, temporary);
    exposed.openTangents(window.encoding().lanes());
    change(() -> regions.put(address, exposed));
  }

  boolean isEmpty() {
    return regions.isEmpty();
  }

  @Nullable Exposed at(long address) {
    return regions.get(address);
  }

  /** Visits that have ended still find the region, and later ones fail at their origin. */
  void detach(Exposed exposed) {
    change(() -> regions.remove(exposed.address));
    regions.put(exposed.address, exposed);
    try {
      window.comm.owner().windows().catchUp();
    } finally {
      regions.remove(exposed.address);
      exposed.withdraw();
    }
  }

  void beginEvaluation(int lanes) {
    if (lanes > 0) {
      change(() -> regions.values().forEach(region -> region.openTangents(lanes)));
    }
  }

  void endEvaluation() {
    change(
        () -> {
          for (Exposed region : List.copyOf(regions.values())) {
            if (region.temporary) {
              regions.remove(region.address);
              region.withdraw();
            } else {
              region.endEvaluation();
            }
          }
        });
  }

  /** Changes the regions while no other rank is at them. */
  private void change(Runnable change) {
    window.origin.visit(
        window.comm.rank(),
        () -> {
          change.run();
          Directory.write(
              regions.values().stream().map(Exposed::entry).toList(), window.port.ownDirectory());
          window.port.exposure.sync();
        });
  }

  void publish() {
    if (!regions.isEmpty()) {
      regions.values().forEach(Exposed::publish);
      window.port.exposure.sync();
    }
  }

  void forgetBuffers() {
    regions.values().forEach(Exposed::forgetBuffer);
  }

  /** Withdraws all, once no rank can visit any more. */
  void close() {
    regions.values().forEach(Exposed::withdraw);
    regions.clear();
  }
}
