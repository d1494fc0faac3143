package org.ampi4j.tool;

import java.util.IdentityHashMap;
import java.util.Set;
import org.ampi4j.tape.Arguments;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One performance of a call in a mode: it opens the buffers, and checks that they suit the mode.
 */
final class Invocation {
  /** What a mode needs of active buffers. */
  enum Use {
    VALUES,
    TANGENTS,
    ADJOINTS_BY_TYPE,
    ADJOINTS_BY_NAME
  }

  private static final Set<Reduction> OF_ANY_ORDER =
      Set.of(Reduction.SUM, Reduction.MIN, Reduction.MAX, Reduction.MINLOC, Reduction.MAXLOC);

  final Mode mode;
  final Arguments check;
  final boolean blocking;

  /** The buffers by name that the call uses on this rank. */
  final IdentityHashMap<Buffer, NamedArgument> named = new IdentityHashMap<>();

  private final IdentityHashMap<Buffer, org.ampi4j.tape.Buffer> opened = new IdentityHashMap<>();

  Invocation(Mode mode, Arguments check, boolean blocking) {
    this.mode = mode;
    this.check = check;
    this.blocking = blocking;
  }

  org.ampi4j.tape.Buffer open(@Nullable Buffer buffer) {
    org.ampi4j.tape.Buffer view = opened.get(given(buffer));
    if (view == null) {
      view = given(buffer).open(this);
      opened.put(given(buffer), view);
    }
    return view;
  }

  org.ampi4j.tape.@Nullable Buffer openIfAny(@Nullable Buffer buffer) {
    return buffer == null ? null : open(buffer);
  }

  <T> T given(@Nullable T argument) {
    if (argument == null) {
      throw check.bad("a buffer that this rank needs is null");
    }
    return argument;
  }

  /** The op to apply to an operand in this mode. */
  Reduction op(Reduction op, Buffer operand) {
    Use use = mode.use;
    if (op instanceof OverloadedReduction<?>) {
      if (use != Use.VALUES && use != Use.TANGENTS) {
        throw check.bad("the op %s has no adjoint".formatted(op.name()));
      }
      return op;
    }
    for (Buffer leaf : operand.leaves()) {
      if (use == Use.TANGENTS
          && !OF_ANY_ORDER.contains(op)
          && leaf instanceof BoundBuffer<?> bound
          && bound.binding instanceof TaylorBinding<?> taylor) {
        if (!op.equals(Reduction.PROD)) {
          throw check.bad(
              "the op %s has first derivatives at most; make it with TaylorBinding.op"
                  .formatted(op.name()));
        }
        return product(taylor);
      }
    }
    return op;
  }

  private static <A> Reduction product(TaylorBinding<A> binding) {
    return binding.op("PROD", 1, binding::multiply);
  }
}
