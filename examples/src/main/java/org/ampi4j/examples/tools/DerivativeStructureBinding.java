package org.ampi4j.examples.tools;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.ampi4j.tool.TaylorBinding;
import org.apache.commons.math3.analysis.differentiation.DSCompiler;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;

/** Commons Math's {@link DerivativeStructure}, at any order. Each partial derivative is a lane. */
record DerivativeStructureBinding(int parameters, int order)
    implements TaylorBinding<DerivativeStructure[]> {
  /** The lanes of the mode that carries it. */
  int lanes() {
    return DSCompiler.getCompiler(parameters, order).getSize() - 1;
  }

  @Override
  public int length(DerivativeStructure[] array) {
    return array.length;
  }

  @Override
  public double value(DerivativeStructure[] array, int index) {
    return array[index].getValue();
  }

  @Override
  public void setValue(DerivativeStructure[] array, int index, double value) {
    array[index] = new DerivativeStructure(parameters, order, value);
  }

  @Override
  public double[] tangents(DerivativeStructure[] array, int index) {
    double[] all = array[index].getAllDerivatives();
    return Arrays.copyOfRange(all, 1, all.length);
  }

  @Override
  public void setTangents(DerivativeStructure[] array, int index, double[] tangents) {
    double[] all =
        DoubleStream.concat(DoubleStream.of(value(array, index)), Arrays.stream(tangents))
            .toArray();
    array[index] = new DerivativeStructure(parameters, order, all);
  }

  @Override
  public DerivativeStructure[] newArray(int length) {
    return new DerivativeStructure[length];
  }

  @Override
  public void multiply(
      DerivativeStructure[] left, DerivativeStructure[] right, DerivativeStructure[] result) {
    result[0] = left[0].multiply(right[0]);
  }
}
