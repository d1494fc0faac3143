package org.ampi4j.check.program;

import java.util.List;

/** The buffer of a message. */
public sealed interface Data permits Cells, Data.Passive {
  /** Plain doubles: those to send, or what a receive buffer holds beforehand. */
  record Passive(List<Double> values) implements Data {
    /** A new array of them. */
    public double[] toArray() {
      return values.stream().mapToDouble(Double::doubleValue).toArray();
    }
  }
}
