package org.ampi4j.tape.window;

import java.util.Objects;
import org.ampi4j.tape.Access;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of an access, and finds the elements that it reaches. */
record Aim(Arguments check, Access call, boolean dynamic) {
  /** Checks all that does not depend on the target. */
  Aim {
    check.peer("target", call.target().rank(), false);
    if (!Item.OPS.contains(call.op())) {
      throw check.bad("the op %s is not a predefined one".formatted(call.op().name()));
    }
    if (call.operand() != null) {
      check.readable(call.operand());
    }
    if (call.result() != null) {
      check.writable(call.result());
      if (call.operand() != null) {
        check.alike(call.operand(), call.result());
      }
      if (call.compare() != null) {
        check.alike(call.compare(), call.result());
      }
    }
    Datatype type = call.target().type();
    if (type != null && !check.comm().owner().registry().isUsable(type)) {
      throw check.bad("the type %s is not committed on this rank; commit it first".formatted(type));
    }
  }

  /** A buffer of the call; they are alike. */
  Buffer own() {
    return Objects.requireNonNull(call.operand() != null ? call.operand() : call.result());
  }

  /** Whether a region holds the first element. */
  boolean startsIn(Directory.@Nullable Entry region) {
    return region != null
        && Long.compareUnsigned(call.target().displacement() - region.address(), region.count())
            < 0;
  }

  /** The elements, in the region that starts last before them. */
  Spans within(Directory.@Nullable Entry region) {
    Access.Place place = call.target();
    if (region == null || (dynamic && !startsIn(region))) {
      throw check.bad(
          dynamic
              ? "rank %d exposes nothing at address 0x%x, where %d elements are wanted"
                  .formatted(place.rank(), place.displacement(), own().count())
              : "rank %d exposes no memory in this window".formatted(place.rank()));
    }
    Datatype element = region.element();
    requireFit(element);
    long first = place.displacement() - region.address();
    long count = own().bytes() / element.size();
    if (first < 0 || first > region.count()) {
      throw outside(region, new Spans.Span(first, count));
    }
    Datatype type = place.type();
    Spans spans = type == null ? Spans.of(first, count) : typed(first, type, element);
    Spans.Span hull = spans.hull();
    if (hull.first() < 0 || hull.end() > region.count()) {
      throw outside(region, hull);
    }
    if (!call.op().equals(Reduction.NO_OP) && !spans.isDistinct()) {
      throw check.bad("the target type names an element twice");
    }
    return spans;
  }

  private Spans typed(long first, Datatype type, Datatype element) {
    long count = call.target().count();
    if (count < 0 || (double) count * type.size() != own().bytes()) {
      throw check.bad(
          "the buffer has %d elements of type %s, but the target %d of type %s"
              .formatted(own().count(), own().type(), count, type));
    }
    Spans spans = Spans.of(first, count, type, element);
    if (spans == null || (Spans.isBytes(element) && type.actives() > 0)) {
      throw check.bad(
          "the target type %s does not cover whole elements of type %s, field for field"
              .formatted(type, element));
    }
    return spans;
  }

  private void requireFit(Datatype element) {
    Buffer own = own();
    boolean active = element.actives() > 0;
    if ((own.actives() > 0) != active && !(call.paused() && own.actives() == 0)) {
      throw check.bad(
          "the buffer is %s, but the memory of rank %d is %s; both must be active, or both passive"
              .formatted(
                  active ? "passive" : "active",
                  call.target().rank(),
                  active ? "active" : "passive"));
    }
    Primitive mine = own.type().uniform();
    Primitive theirs = element.uniform();
    boolean fits =
        (mine != null && theirs != null)
            ? (mine.passive() == theirs.passive() && own.bytes() % element.size() == 0)
            : own.type().repeats(element);
    if (!fits && !Spans.isBytes(element)) {
      throw check.bad(
          "%d elements of type %s do not fit those of type %s on rank %d"
              .formatted(own.count(), own.type(), element, call.target().rank()));
    }
    Datatype combined = Spans.isBytes(element) ? own.type() : element;
    if (!call.op().fits(combined)) {
      throw check.bad(
          "the op %s is not defined on the type %s".formatted(call.op().name(), combined));
    }
    if (call.compare() != null && (active || own.count() != 1)) {
      throw check.bad("it takes one element of passive memory");
    }
  }

  private IllegalArgumentException outside(Directory.Entry region, Spans.Span wanted) {
    int rank = call.target().rank();
    return check.bad(
        dynamic
            ? "the %d elements from address 0x%x reach outside the %d that rank %d exposes from 0x%x"
                .formatted(
                    wanted.count(),
                    region.address() + wanted.first(),
                    region.count(),
                    rank,
                    region.address())
            : "the elements %d up to %d lie outside the %d that rank %d exposes"
                .formatted(wanted.first(), wanted.end(), region.count(), rank));
  }
}
