package org.ampi4j;

import org.apache.commons.math3.Field;
import org.apache.commons.math3.FieldElement;

/** The field of {@link Real}, through which Commons Math makes constants and arrays. */
enum RealField implements Field<Real> {
  INSTANCE;

  @Override
  public Real getZero() {
    return Real.ZERO;
  }

  @Override
  public Real getOne() {
    return Real.ONE;
  }

  @Override
  public Class<? extends FieldElement<Real>> getRuntimeClass() {
    return Real.class;
  }
}
