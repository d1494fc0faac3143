package org.ampi4j.examples.lattice;

import org.ampi4j.Comm;
import org.ampi4j.ComplexArray;
import org.ampi4j.Decomposition;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;

/**
 * The Euclidean action of a complex scalar field φ on a periodic lattice of three dimensions: the
 * sum over sites x and axes μ of |φ(x + μ) − φ(x)|², plus that over sites of m² |φ|² + λ |φ|⁴.
 *
 * <p>The input is the real parts at this rank's sites, followed by the imaginary parts.
 */
record ScalarField(Decomposition lattice, double mass, double coupling) implements Objective {
  /** The input as a field with ghost sites, which are still zero. */
  ComplexArray field(RealArray x) {
    var field = ComplexArray.of(lattice.zeros(), lattice.zeros());
    ComplexArray own = field.block(lattice.interior());
    own.re().copyFrom(x.slice(0, own.length()));
    own.im().copyFrom(x.slice(own.length(), x.length()));
    return field;
  }

  @Override
  public Real evaluate(Comm comm, RealArray x) {
    ComplexArray field = field(x);
    RealArray re = field.re();
    RealArray im = field.im();
    lattice.exchange(re, im);

    Range sites = lattice.interior();
    RealArray hopping = lattice.zeros();
    RealArray modulus2 = lattice.zeros();
    Kernel.forEach(
        sites,
        (k, j, i) -> {
          hopping.put(k, j, i, links(re, k, j, i) + links(im, k, j, i));
          modulus2.put(k, j, i, square(re.at(k, j, i)) + square(im.at(k, j, i)));
        });
    RealArray density = modulus2.block(sites);
    return comm.sum(hopping.block(sites))
        .add(comm.sum(density).multiply(mass * mass))
        .add(comm.dot(density, density).multiply(coupling));
  }

  private static double links(RealArray f, int k, int j, int i) {
    double here = f.at(k, j, i);
    return square(f.at(k + 1, j, i) - here)
        + square(f.at(k, j + 1, i) - here)
        + square(f.at(k, j, i + 1) - here);
  }

  private static double square(double value) {
    return value * value;
  }
}
