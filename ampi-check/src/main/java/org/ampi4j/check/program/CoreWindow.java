package org.ampi4j.check.program;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.ampi4j.Comm;
import org.ampi4j.DynamicWindow;
import org.ampi4j.Group;
import org.ampi4j.Op;
import org.ampi4j.Window;
import org.ampi4j.types.Datatype;

/** Plays one-sided calls on core's {@link Window}. */
final class CoreWindow {
  private final Comm comm;
  private final Function<Data, Object> buffers;
  private final Window window;
  private final long[] addresses;

  CoreWindow(Comm comm, boolean dynamic, Object cells, Function<Data, Object> buffers) {
    this.comm = comm;
    this.buffers = buffers;
    addresses = new long[comm.size()];
    if (dynamic) {
      DynamicWindow made = DynamicWindow.create(comm);
      comm.allGather(new long[] {made.attach(cells)}, addresses);
      window = made;
    } else {
      window = Window.create(comm, cells);
    }
  }

  void play(Remote call) {
    switch (call) {
      case Remote.Open _ -> throw new IllegalStateException("a window is open already");
      case Remote.Plain.FENCE -> window.fence();
      case Remote.Plain.COMPLETE -> window.complete();
      case Remote.Plain.WAIT -> window.waitFor();
      case Remote.Plain.TEST -> test();
      case Remote.Plain.LOCK_ALL -> window.lockAll();
      case Remote.Plain.FLUSH_ALL -> window.flushAll();
      case Remote.Plain.UNLOCK_ALL -> window.unlockAll();
      case Remote.Plain.FREE -> window.free();
      case Remote.Post(List<Integer> origins) -> window.post(group(origins));
      case Remote.Start(List<Integer> targets) -> window.start(group(targets));
      case Remote.Lock(int target, boolean exclusive) ->
          window.lock(exclusive ? Window.Lock.EXCLUSIVE : Window.Lock.SHARED, target);
      case Remote.Flush(int target) -> window.flush(target);
      case Remote.Unlock(int target) -> window.unlock(target);
      case Remote.Access access -> access(access);
    }
  }

  private void test() {
    for (int k = 0; k < Player.TRIES; k++) {
      if (window.test()) {
        return;
      }
    }
    window.waitFor();
  }

  private Group group(List<Integer> members) {
    return comm.group().incl(members.stream().mapToInt(Integer::intValue).toArray());
  }

  private void access(Remote.Access call) {
    Cells.Typed typed = call.cells().typed();
    int target = call.target();
    long at = addresses[target] + typed.offset();
    int count = typed.count();
    Datatype type = comm.commit(typed.type());
    Object operand = call.operand() == null ? null : buffers.apply(call.operand());
    Object result = call.result() == null ? null : buffers.apply(call.result());
    Op op =
        switch (call.effect()) {
          case GET, NO_OP -> Op.NO_OP;
          case PUT, REPLACE -> Op.REPLACE;
          case SUM -> Op.SUM;
          case PROD -> Op.PROD;
          case MIN -> Op.MIN;
          case MAX -> Op.MAX;
        };
    if (call.effect() == Remote.Effect.GET) {
      window.get(requireNonNull(result), target, at, count, type);
    } else if (call.effect() == Remote.Effect.PUT) {
      window.put(requireNonNull(operand), target, at, count, type);
    } else if (result == null) {
      window.accumulate(requireNonNull(operand), target, at, count, type, op);
    } else if (call.cells().size() == 1) {
      window.fetchAndOp(operand, result, target, at, op);
    } else {
      window.getAccumulate(operand, result, target, at, count, type, op);
    }
    if (!type.equals(Datatype.ACTIVE_DOUBLE)) {
      comm.freeType(type);
    }
  }
}
