package org.ampi4j.examples.tsunami;

import java.util.function.IntConsumer;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;

/**
 * The wave energy that reaches a gauge in {@link ShallowWater}. Nothing here is about derivatives:
 * the same code gives the value, the tangent and the gradient.
 *
 * <p>The input is the initial surface of this rank's cells, followed by their depth.
 *
 * @param progress is told the number of each step that has been taken
 */
public record Tsunami(Scenario scenario, Decomposition grid, IntConsumer progress)
    implements Objective {
  @Override
  public Real evaluate(Comm comm, RealArray x) {
    RealArray fields = x.reshape(2, grid.count(0) * grid.count(1));
    var sea = new ShallowWater(scenario, grid, fields.row(0), fields.row(1));
    Real energy = Real.of(0);
    for (int step = 1; step <= scenario.steps(); step++) {
      sea.step();
      if (sea.holdsRow(scenario.gaugeRow())) {
        Real height = sea.height(scenario.gaugeRow(), scenario.gaugeColumn());
        energy = energy.add(height.multiply(height).multiply(scenario.dt()));
      }
      progress.accept(step);
    }
    return comm.allReduce(energy, Op.SUM);
  }
}
