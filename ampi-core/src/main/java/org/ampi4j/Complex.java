package org.ampi4j;

/** An immutable complex number whose two parts carry derivatives. */
public record Complex(Real re, Real im) {
  /** A constant. */
  public static Complex of(double re, double im) {
    return new Complex(Real.of(re), Real.of(im));
  }

  /** The sum. */
  public Complex add(Complex b) {
    return new Complex(re.add(b.re), im.add(b.im));
  }

  /** The difference. */
  public Complex subtract(Complex b) {
    return new Complex(re.subtract(b.re), im.subtract(b.im));
  }

  /** The product. */
  public Complex multiply(Complex b) {
    return new Complex(
        re.multiply(b.re).subtract(im.multiply(b.im)), re.multiply(b.im).add(im.multiply(b.re)));
  }

  /** The product with a real number. */
  public Complex multiply(Real b) {
    return new Complex(re.multiply(b), im.multiply(b));
  }

  /** The complex conjugate. */
  public Complex conjugate() {
    return new Complex(re, im.negate());
  }

  /** The modulus; its slope at zero is 0. */
  public Real abs() {
    return re.hypot(im);
  }
}
