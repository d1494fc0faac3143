package org.ampi4j.check.kit;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.ampi4j.check.program.Cells;
import org.ampi4j.check.program.Program;
import org.ampi4j.check.program.Remote;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Parts;
import org.ampi4j.tool.Place;
import org.ampi4j.tool.Window;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;

/** Plays one-sided calls on a tool's binding. */
final class ToolWindow {
  private final Stage stage;
  private final Communicator comm;
  private final Function<Cells, Buffer> buffers;
  private final Window window;
  private final long[] addresses;

  ToolWindow(Stage stage, Communicator comm, boolean dynamic, Function<Cells, Buffer> buffers) {
    this.stage = stage;
    this.comm = comm;
    this.buffers = buffers;
    addresses = new long[comm.size()];
    Buffer memory = stage.trial.buffer(0, Program.CELLS, Datatype.ACTIVE_DOUBLE);
    window =
        stage.other(
            () ->
                dynamic
                    ? Window.createDynamic(stage.mode, comm)
                    : Window.create(stage.mode, comm, memory));
    if (dynamic) {
      addresses[comm.rank()] = stage.other(() -> window.attach(memory));
      stage.other(
          () ->
              Mode.plain(comm)
                  .run(Call.allGather(comm, null, Parts.even(Buffer.passive(addresses)))));
    }
  }

  void play(Remote call) {
    switch (call) {
      case Remote.Open _ -> throw new IllegalStateException("a window is open already");
      case Remote.Plain.FENCE -> window.fence();
      case Remote.Plain.COMPLETE -> window.complete();
      case Remote.Plain.WAIT -> window.waitFor();
      case Remote.Plain.TEST -> {
        if (stage.other(window::test)) {
          return;
        }
        window.waitFor();
      }
      case Remote.Plain.LOCK_ALL -> window.lockAll();
      case Remote.Plain.FLUSH_ALL -> window.flushAll();
      case Remote.Plain.UNLOCK_ALL -> window.unlockAll();
      case Remote.Plain.FREE -> {
        stage.free(window);
        return;
      }
      case Remote.Post(List<Integer> origins) ->
          window.post(origins.stream().mapToInt(Integer::intValue).toArray());
      case Remote.Start(List<Integer> targets) ->
          window.start(targets.stream().mapToInt(Integer::intValue).toArray());
      case Remote.Lock(int target, boolean exclusive) when exclusive -> window.lock(target);
      case Remote.Lock lock -> window.lockShared(lock.target());
      case Remote.Flush(int target) -> window.flush(target);
      case Remote.Unlock(int target) -> window.unlock(target);
      case Remote.Access access -> access(access);
    }
    stage.windows();
  }

  private void access(Remote.Access call) {
    Cells.Typed typed = call.cells().typed();
    Place place =
        Place.at(
            call.target(),
            addresses[call.target()] + typed.offset(),
            typed.count(),
            comm.commit(typed.type()));
    Buffer operand = call.operand() == null ? null : buffers.apply(call.operand());
    Buffer result = call.result() == null ? null : buffers.apply(call.result());
    Reduction op =
        switch (call.effect()) {
          case GET, NO_OP -> Reduction.NO_OP;
          case PUT, REPLACE -> Reduction.REPLACE;
          case SUM -> Reduction.SUM;
          case PROD -> Reduction.PROD;
          case MIN -> Reduction.MIN;
          case MAX -> Reduction.MAX;
        };
    if (call.effect() == Remote.Effect.GET) {
      window.get(requireNonNull(result), place);
    } else if (call.effect() == Remote.Effect.PUT) {
      window.put(requireNonNull(operand), place);
    } else if (result == null) {
      window.accumulate(requireNonNull(operand), place, op);
    } else {
      window.getAccumulate(operand, result, place, op);
    }
  }
}
