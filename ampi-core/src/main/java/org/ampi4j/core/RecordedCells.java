package org.ampi4j.core;

import static org.ampi4j.tape.wire.Encoding.plane;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.ReverseBuffer;

/**
 * Cells that a recorded call read or wrote.
 *
 * @param numbers how many the whole message has, of which they may be every second
 */
public record RecordedCells(Recording recording, Contents contents, Strip cells, long numbers)
    implements ReverseBuffer.Source, ReverseBuffer.Target {
  @Override
  public void add(MemorySegment adjoints) {
    Planes planes = recording.adjoints(contents);
    for (int lane = 0; lane < planes.lanes(); lane++) {
      cells.add(plane(adjoints, 0, numbers, lane), planes.write(lane));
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
}
