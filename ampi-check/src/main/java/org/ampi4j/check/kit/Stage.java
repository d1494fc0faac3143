package org.ampi4j.check.kit;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.ampi4j.check.program.Composition;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Request;
import org.ampi4j.tool.Reverse;
import org.ampi4j.tool.Status;
import org.ampi4j.tool.Window;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** Makes calls in a trial and, for transformed source, their reverse calls too. */
final class Stage {
  /** Makes a buffer of values or, for a reverse call, of adjoints. */
  @FunctionalInterface
  interface Buffers {
    Buffer of(int offset, int count, Datatype type);

    default Buffer of(int offset, int count) {
      return of(offset, count, Datatype.ACTIVE_DOUBLE);
    }
  }

  private static final Reduction BY_RULE =
      Reduction.of("compose", Composition.MAP, new Composition());

  final Communicator world;
  final Trial trial;
  final Mode mode;
  final Reduction composition;

  Stage(Communicator world, Trial trial) {
    this.world = world;
    this.trial = trial;
    mode = trial.mode();
    composition = trial.composition(BY_RULE);
  }

  Status run(Function<Buffers, Call> call) {
    Status status = mode.run(call.apply(trial::buffer));
    push(call, Reverse::run);
    return status;
  }

  Request start(Function<Buffers, Call> call) {
    Request request = mode.start(call.apply(trial::buffer));
    push(call, Reverse::start);
    return request;
  }

  private void push(Function<Buffers, Call> call, BiConsumer<Reverse, Call> counterpart) {
    if (trial instanceof Trial.Transformed transformed) {
      Call adjoint = call.apply(transformed::adjointBuffer);
      transformed.push(reverse -> counterpart.accept(reverse, adjoint));
    }
  }

  /** Makes one wait or test. */
  void complete(Consumer<Mode> wait) {
    wait.accept(mode);
    if (trial instanceof Trial.Transformed transformed) {
      transformed.push(Reverse::waitFor);
    }
  }

  /** Follows a call that lets windows make progress, and has no other reverse. */
  void windows() {
    if (trial instanceof Trial.Transformed transformed) {
      transformed.push(Reverse::windows);
    }
  }

  void free(Window window) {
    window.free();
    if (trial instanceof Trial.Transformed transformed) {
      transformed.push(Reverse::free);
    }
  }

  /** Makes a call whose reverse is that of {@link #windows}. */
  <T extends @Nullable Object> T other(Supplier<T> call) {
    T result = call.get();
    windows();
    return result;
  }

  /** Waits for each in turn. */
  void waitFor(Request... requests) {
    for (Request request : requests) {
      complete(_ -> mode.waitFor(request));
    }
  }
}
