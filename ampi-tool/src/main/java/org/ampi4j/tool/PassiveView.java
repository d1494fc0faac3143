package org.ampi4j.tool;

import java.lang.foreign.MemorySegment;
import org.ampi4j.types.Datatype;

/**
 * A buffer without its derivatives, so that a window of the plain mode never joins an evaluation.
 */
record PassiveView(org.ampi4j.tape.Buffer values) implements org.ampi4j.tape.Buffer {
  @Override
  public Datatype type() {
    return values.type().passive();
  }

  @Override
  public long count() {
    return values.count();
  }

  @Override
  public PassiveView slice(long first, long count) {
    return new PassiveView(values.slice(first, count));
  }

  @Override
  public void pack(MemorySegment to) {
    values.pack(to);
  }

  @Override
  public void unpack(MemorySegment from) {
    values.unpack(from);
  }

  @Override
  public boolean isDistinct() {
    return values.isDistinct();
  }

  @Override
  public void footprint(Footprint to) {
    values.footprint(to);
  }
}
