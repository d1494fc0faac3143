package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.ampi4j.core.Recording;
import org.ampi4j.tape.ReverseBuffer;

/** Gives an array the derivatives that hand-written rules compute from those of another. */
final class RuleCall {
  /** The derivatives of a function at one point. */
  interface Slopes {
    double[] tangent(double[] xDot);

    double[] adjoint(double[] yBar);

    double[] curvature(double[] xDot, double[] yBar);
  }

  private RuleCall() {}

  static RealArray apply(CustomRule rule, RealArray input) {
    double[] x = input.toArray();
    double[] y = Tape.paused(() -> rule.value(x)).clone();
    Evaluation evaluation = input.storage.owner.differentiating();
    if (evaluation == null) {
      return RealArray.of(y);
    }
    if (evaluation.recording != null) {
      evaluation.recording.keep(
          (long) Double.BYTES * x.length + (long) Double.BYTES * y.length, () -> {});
    }
    return link(
        evaluation,
        input,
        y,
        new Slopes() {
          @Override
          public double[] tangent(double[] xDot) {
            return checked("tangent", rule.tangent(x, y, xDot), y.length);
          }

          @Override
          public double[] adjoint(double[] yBar) {
            return checked("adjoint", rule.adjoint(x, y, yBar), x.length);
          }

          @Override
          public double[] curvature(double[] xDot, double[] yBar) {
            return checked("curvature", rule.curvature(x, y, xDot, yBar), x.length);
          }
        });
  }

  private static double[] checked(String method, double[] result, int length) {
    if (result.length != length) {
      throw new IllegalArgumentException(
          "CustomRule.%s returned %d numbers, but must return %d"
              .formatted(method, result.length, length));
    }
    return result;
  }

  /**
   * A new array of the values y. It has derivatives even if x has none, since x may have some on
   * another rank.
   */
  static RealArray link(Evaluation evaluation, RealArray x, double[] y, Slopes slopes) {
    RealArray result = RealArray.of(y);
    int inputs = x.length();
    int outputs = y.length;
    double[] xDots = new double[Math.multiplyExact(evaluation.tangents, inputs)];
    if (evaluation.tangents > 0) {
      CellBuffer.of(x).packTangents(MemorySegment.ofArray(xDots));
      MemorySegment yDots =
          Tape.paused(
              () ->
                  joined(
                      evaluation.tangents, outputs, k -> slopes.tangent(lane(xDots, inputs, k))));
      CellBuffer.of(result).unpackTangents(yDots, outputs);
    }
    Recording recording = evaluation.recording;
    if (recording != null) {
      ReverseBuffer.Source source = CellBuffer.of(x).sent();
      ReverseBuffer.Target target = CellBuffer.of(result).received(outputs);
      recording.keep((long) Double.BYTES * xDots.length, () -> {});
      recording.external(
          RecordKind.RULE,
          () -> {
            int lanes = recording.sweep().lanes();
            double[] yBars = new double[Math.multiplyExact(lanes, outputs)];
            target.take(MemorySegment.ofArray(yBars));
            source.add(
                joined(
                    lanes,
                    inputs,
                    k -> {
                      double[] xBar = slopes.adjoint(lane(yBars, outputs, k));
                      return evaluation.tangents == 0 || k == 0
                          ? xBar
                          : sum(
                              xBar.clone(),
                              slopes.curvature(
                                  lane(xDots, inputs, k - 1), lane(yBars, outputs, 0)));
                    }));
          });
    }
    return result;
  }

  private static double[] sum(double[] into, double[] more) {
    Arrays.setAll(into, i -> into[i] + more[i]);
    return into;
  }

  private static double[] lane(double[] all, int length, int lane) {
    return Arrays.copyOfRange(all, lane * length, (lane + 1) * length);
  }

  private static MemorySegment joined(int lanes, int length, IntFunction<double[]> lane) {
    double[] all = new double[Math.multiplyExact(lanes, length)];
    for (int k = 0; k < lanes; k++) {
      System.arraycopy(lane.apply(k), 0, all, k * length, length);
    }
    return MemorySegment.ofArray(all);
  }
}
