package org.ampi4j.tape.window;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.ampi4j.tape.Access.Kind;
import org.ampi4j.tape.Outcome;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;

/**
 * One access, as both of its ends know it.
 *
 * @param number how many accesses its origin made to this target before it
 * @param op {@link Reduction#NO_OP} if it writes nothing
 * @param fetches whether the origin gets the old elements
 * @param active whether derivatives pass between the two ends
 * @param epoch for {@link Conflicts}, or {@link #POSTED}
 * @param region the address of the region that it reaches
 */
record Item(
    long number,
    Kind kind,
    Reduction op,
    boolean fetches,
    boolean active,
    long epoch,
    long region,
    Spans spans) {

  /** The epoch of the target's last post. */
  static final long POSTED = 0;

  /** The ops that an access can have. A target must know them without being told. */
  static final List<Reduction> OPS =
      List.of(
          Reduction.NO_OP,
          Reduction.REPLACE,
          Reduction.SUM,
          Reduction.PROD,
          Reduction.MIN,
          Reduction.MAX,
          Reduction.MINLOC,
          Reduction.MAXLOC,
          Reduction.LAND,
          Reduction.LOR,
          Reduction.LXOR,
          Reduction.BAND,
          Reduction.BOR,
          Reduction.BXOR);

  private static final List<Kind> KINDS = List.of(Kind.values());

  boolean writes() {
    return !op.equals(Reduction.NO_OP);
  }

  /** Whether its adjoint depends on the old elements and the operand. */
  boolean isNonlinear() {
    return writes() && !op.equals(Reduction.REPLACE) && !op.equals(Reduction.SUM);
  }

  /** The operand's way to the target, as a message to or from {@code peer}. */
  Outcome operand(int peer, Datatype element) {
    return new Outcome(peer, 0, spans.count() * element.size(), number);
  }

  /** The old elements' way to the origin. */
  Outcome result(int peer, Datatype element) {
    return new Outcome(peer, 1, spans.count() * element.size(), number);
  }

  void write(LongStream.Builder to) {
    to.add(number).add(KINDS.indexOf(kind)).add(OPS.indexOf(op));
    to.add(fetches ? 1 : 0).add(active ? 1 : 0).add(epoch).add(region).add(spans.list().size());
    spans.list().forEach(span -> to.add(span.first()).add(span.count()));
  }

  static Item read(LongBuffer from) {
    return new Item(
        from.get(),
        KINDS.get((int) from.get()),
        OPS.get((int) from.get()),
        from.get() != 0,
        from.get() != 0,
        from.get(),
        from.get(),
        readSpans(from));
  }

  private static Spans readSpans(LongBuffer from) {
    List<Spans.Span> spans = new ArrayList<>();
    for (long left = from.get(); left > 0; left--) {
      spans.add(new Spans.Span(from.get(), from.get()));
    }
    return new Spans(spans);
  }
}
