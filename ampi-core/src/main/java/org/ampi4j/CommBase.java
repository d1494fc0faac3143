package org.ampi4j;

import java.util.function.BiFunction;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Collectives;
import org.ampi4j.types.Datatype;

/** The root of the classes that each give {@link Comm} one family of calls. */
abstract class CommBase {
  /** Gives the schedule of a collective. */
  @FunctionalInterface
  interface Plan extends BiFunction<Invocation, Collectives, Collective> {}

  final RankState state;
  final Communicator raw;

  CommBase(RankState state, Communicator raw) {
    this.state = state;
    this.raw = raw;
  }

  /** This rank's number, from 0. */
  public int rank() {
    return raw.rank();
  }

  /** The number of ranks. */
  public int size() {
    return raw.size();
  }

  final void run(String name, Plan plan) {
    Invocation call = new Invocation(this, name, true);
    state.rank.complete(call.start(plan.apply(call, call.collectives())));
  }

  final Request start(String name, Plan plan) {
    Invocation call = new Invocation(this, name, false);
    return new Request(state, call.start(plan.apply(call, call.collectives())), Datatype.BYTE);
  }
}
