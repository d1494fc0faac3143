package org.ampi4j.core;

import static org.ampi4j.tape.wire.Encoding.plane;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/**
 * Cells that a recorded call read or wrote.
 *
 * @param numbers how many the whole message has, of which they may be every second
 */
public record RecordedCells(Recording recording, Contents contents, Strip cells, long numbers)
    implements ReverseBuffer.Source, ReverseBuffer.Target {
  /** Fewer are copied sooner than their array gets a new block. */
  private static final int FEWEST_HANDED_OVER = 256;

  @Override
  public void add(MemorySegment adjoints) {
    Planes planes = recording.adjoints(contents);
    for (int lane = 0; lane < planes.lanes(); lane++) {
      cells.add(plane(adjoints, 0, numbers, lane), planes.write(lane), recording.workshop);
    }
  }

  @Override
  public void take(MemorySegment into) {
    Planes planes = recording.adjoints(contents);
    for (int lane = 0; lane < planes.lanes(); lane++) {
      cells.read(planes.read(lane), plane(into, 0, numbers, lane));
      cells.fill(planes.write(lane), 0);
    }
  }

  @Override
  public Block take(Pool pool, long bytes) {
    boolean whole =
        cells.start() == 0 && cells.count() == contents.cells() && numbers == cells.count();
    if (!whole || cells.count() < FEWEST_HANDED_OVER) {
      return ReverseBuffer.Target.super.take(pool, bytes);
    }
    Block adjoints = contents.adjoints(recording.sweep().lanes()).hold();
    contents.dropAdjoints();
    return adjoints;
  }
}
