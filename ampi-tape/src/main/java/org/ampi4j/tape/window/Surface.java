package org.ampi4j.tape.window;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Region;

/** The native memory that other ranks see of a region: its own, or a {@link Mirror}. */
interface Surface {
  MemorySegment values();

  /** Makes so many lanes of tangents, evenly spaced. */
  List<MemorySegment> openTangents(int lanes);

  /** Ends an evaluation: the tangents go, and the numbers are constants. */
  void endEvaluation();

  /** Shows what the owner has changed. */
  default void publish() {}

  /** Takes in what other ranks have written to a part of the region, from element {@code first}. */
  default void takeIn(Buffer part, long first) {}

  void close();

  /** A region that is exposed in place. */
  record InPlace(Region.Pinned pinned) implements Surface {
    @Override
    public MemorySegment values() {
      return pinned.values();
    }

    @Override
    public List<MemorySegment> openTangents(int lanes) {
      return pinned.pinTangents();
    }

    @Override
    public void endEvaluation() {
      pinned.unpinTangents();
    }

    @Override
    public void close() {
      pinned.unpinTangents();
      pinned.unpin();
    }
  }
}
