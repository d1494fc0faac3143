package org.ampi4j.examples.tools;

import java.util.Arrays;

/** A number of the index tool. It is mutable, and is a constant while its identifier is 0. */
final class Variable extends Term {
  int identifier;

  Variable(double value) {
    super(value);
  }

  static Variable[] arrayOf(double... values) {
    return Arrays.stream(values).mapToObj(Variable::new).toArray(Variable[]::new);
  }

  @Override
  void differentiate(double slope, IndexTape tape) {
    if (identifier != 0) {
      tape.addSlope(identifier, slope);
    }
  }
}
