package org.ampi4j.check.program;

import org.ampi4j.types.Datatype;
import org.ampi4j.types.OpRule;
import org.ampi4j.types.Primitive;

/** The op that composes maps t -> a t + b, the left one outermost. It does not commute. */
public class Composition implements OpRule {
  /** An element: a and b. */
  public static final Datatype MAP =
      Datatype.fields(Primitive.ACTIVE_DOUBLE, Primitive.ACTIVE_DOUBLE);

  public Composition() {}

  @Override
  public void apply(double[] l, double[] r, double[] y) {
    y[0] = l[0] * r[0];
    y[1] = l[0] * r[1] + l[1];
  }

  @Override
  public void tangent(double[] l, double[] r, double[] lDot, double[] rDot, double[] yDot) {
    yDot[0] = lDot[0] * r[0] + l[0] * rDot[0];
    yDot[1] = lDot[0] * r[1] + l[0] * rDot[1] + lDot[1];
  }

  @Override
  public void adjoint(double[] l, double[] r, double[] yBar, double[] lBar, double[] rBar) {
    lBar[0] = yBar[0] * r[0] + yBar[1] * r[1];
    lBar[1] = yBar[1];
    rBar[0] = yBar[0] * l[0];
    rBar[1] = yBar[1] * l[0];
  }
}
