package org.ampi4j.examples.conductivity;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Kernel;
import org.ampi4j.LinearSolve;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Operator;
import org.ampi4j.Real;
import org.ampi4j.RealArray;

/**
 * How badly a conductivity explains the temperatures at some sensors, under several heatings. The
 * input is the logarithm of the conductivity at this rank's nodes.
 */
final class Conductivity implements Objective {
  private static final List<DoubleBinaryOperator> HEATINGS =
      List.of((_, _) -> 4, (x, _) -> 10 * x, (_, y) -> 10 * y);

  /** The weight of the integral of |grad log k|^2, which fills in between the sensors. */
  private static final double SMOOTHNESS = 2e-7;

  private final Plate plate;
  private final int[] sensors;
  private final int readings;
  private final List<RealArray> loads;
  private final List<RealArray> measured = new ArrayList<>();

  /** Measures a plate of the true conductivity at every {@code spacing}-th node. Collective. */
  Conductivity(Comm comm, Plate plate, double[] truth, int spacing) {
    this.plate = plate;
    sensors = IntStream.range(0, truth.length).filter(k -> plate.owned[k] % spacing == 0).toArray();
    readings = HEATINGS.size() * comm.allReduce(sensors.length, Op.SUM);
    loads = HEATINGS.stream().map(plate::load).toList();
    Operator loss = plate.heatLoss(RealArray.of(truth));
    loads.forEach(load -> measured.add(sensed(comm, loss, load)));
  }

  private RealArray sensed(Comm comm, Operator loss, RealArray load) {
    RealArray temperature = RealArray.zeros(load.length());
    LinearSolve.conjugateGradients(comm).solve(loss, load, temperature);
    return temperature.select(sensors).copy();
  }

  @Override
  public Real evaluate(Comm comm, RealArray logK) {
    return misfit(comm, logK).add(comm.dot(logK, plate.bending(logK)).multiply(SMOOTHNESS));
  }

  /** The mean of the squared errors at the sensors. */
  Real misfit(Comm comm, RealArray logK) {
    Operator loss = plate.heatLoss(logK);
    Real squares = Real.ZERO;
    for (int heating = 0; heating < loads.size(); heating++) {
      RealArray model = sensed(comm, loss, loads.get(heating));
      RealArray data = measured.get(heating);
      squares =
          squares.add(Kernel.sum(model.indices(), k -> Math.pow(model.at(k) - data.at(k), 2)));
    }
    return comm.allReduce(squares, Op.SUM).divide(readings);
  }
}
