package org.ampi4j.tool;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;

/**
 * That of a mode's one-sided calls. An access names only predefined ops, so a tool's own product
 * stands in here.
 */
final class AccessEncoding implements Encoding {
  private final Encoding usual;

  /** What PROD means for the numbers that this rank accumulates. */
  Reduction product = Reduction.PROD;

  AccessEncoding(Encoding usual) {
    this.usual = usual;
  }

  @Override
  public int lanes() {
    return usual.lanes();
  }

  @Override
  public long length(Datatype type, long count) {
    return usual.length(type, count);
  }

  @Override
  public void combine(Reduction op, Operands messages, MemorySegment result) {
    usual.combine(
        op.equals(Reduction.PROD) && product.fits(messages.type()) ? product : op,
        messages,
        result);
  }
}
