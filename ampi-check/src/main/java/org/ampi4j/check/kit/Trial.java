package org.ampi4j.check.kit;

import java.util.function.Consumer;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Reverse;
import org.ampi4j.tool.TaylorBinding;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;

/**
 * One evaluation, on one rank, in the tool under test: an array of its numbers, three statements on
 * them, and the mode that performs calls on them. A statement's result may be any of its arguments.
 */
public sealed interface Trial extends AutoCloseable {
  /** The mode that performs the calls; always the same one. */
  Mode mode();

  /** Some of the numbers, as the buffer of a call. The type is made of active doubles. */
  Buffer buffer(int offset, int count, Datatype type);

  /** Sets a number to a constant. */
  void constant(int result, double value);

  /** Sets a number to a x b + c. */
  void multiplyAdd(int result, int a, int b, int c);

  /** Sets a number to the sine of a number. */
  void sine(int result, int a);

  /** The values that all the numbers have now. */
  double[] values();

  /**
   * The op that composes maps t -> a t + b, given as pairs (a, b), the left one outermost. By
   * default it is {@code byRule}, which has hand-written first derivatives; a {@link TaylorBinding}
   * makes its own.
   */
  default Reduction composition(Reduction byRule) {
    return byRule;
  }

  /** Closes the mode, also after a failure. */
  @Override
  void close();

  /** A trial in tangent mode. */
  non-sealed interface Tangent extends Trial {
    /** Finishes the mode, and gives the derivative of each number along the trial's direction. */
    double[] tangents();
  }

  /** A trial in reverse mode. */
  non-sealed interface Adjoint extends Trial {
    /**
     * Sweeps backwards from these adjoints of the numbers as they are now, and gives those of the
     * inputs.
     */
    double[] adjoints(double[] seeds);
  }

  /**
   * A trial in reverse mode by name. The kit plays the transformer's part for calls, and the trial
   * for statements. Its sweep must {@link Reverse#associate} its numbers with their adjoints.
   */
  interface Transformed extends Adjoint {
    /**
     * Has the sweep make a reverse call at this point, between the reverses of the statements
     * around it.
     */
    void push(Consumer<Reverse> reverseCall);

    /** The adjoints of {@link #buffer}'s numbers. */
    Buffer adjointBuffer(int offset, int count, Datatype type);
  }
}
