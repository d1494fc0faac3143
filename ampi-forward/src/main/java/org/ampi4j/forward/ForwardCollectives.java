package org.ampi4j.forward;

import java.util.Arrays;
import java.util.List;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.ReverseBuffer.Source;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Schedule;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** Records a collective as its schedule, with the operands that a nonlinear op combined. */
record ForwardCollectives(Exchange.Running running, Collective call, Call.Ran ran, Recorder tape)
    implements Operation {
  static Operation start(Collective call, Exchange exchange, Recorder tape) {
    Schedule schedule = call.schedule();
    if (!schedule.isActive()) {
      return exchange.start(call);
    }
    @Nullable Source[] inputs = new Source[schedule.inputs().size()];
    for (int k = 0; k < inputs.length; k++) {
      if (schedule.inputs().get(k).actives() > 0) {
        inputs[k] = Forward.recordable(call.inputs().get(k)).sent();
      }
    }
    Exchange.Running running = exchange.start(call, isNonlinear(schedule));
    var ran = new Call.Ran(call.signature(), call.comm(), call.blocking(), schedule);
    tape.record(
        new Call.CollectiveStarted(
            ran, running.sequence(), Arrays.<@Nullable Source>asList(inputs)));
    return new ForwardCollectives(running, call, ran, tape);
  }

  private static boolean isNonlinear(Schedule schedule) {
    return !schedule.op().equals(Reduction.SUM);
  }

  @Override
  public boolean isReady() {
    return running.isReady();
  }

  @Override
  public Outcome finish() {
    running.requireOpen();
    Schedule schedule = call.schedule();
    List<@Nullable Block> operands = isNonlinear(schedule) ? keepOperands(schedule) : List.of();
    Outcome outcome = running.finish();
    @Nullable Target[] outputs = new Target[schedule.outputs().size()];
    for (int k = 0; k < outputs.length; k++) {
      long actives = schedule.outputs().get(k).actives();
      if (actives > 0) {
        outputs[k] = Forward.recordable(call.outputs().get(k)).received(actives);
      }
    }
    tape.record(
        new Call.CollectiveCompleted(
            ran, running.sequence(), Arrays.<@Nullable Target>asList(outputs), operands));
    return outcome;
  }

  private List<@Nullable Block> keepOperands(Schedule schedule) {
    @Nullable Block[] operands = new Block[schedule.slots()];
    for (Step step : schedule.steps()) {
      if (step instanceof Step.Combine(Slot _, Slot left, Slot right)) {
        operands[left.index()] = tape.keep(running.run().operand(left));
        operands[right.index()] = tape.keep(running.run().operand(right));
      }
    }
    return Arrays.<@Nullable Block>asList(operands);
  }

  @Override
  public String describe() {
    return running.describe();
  }
}
