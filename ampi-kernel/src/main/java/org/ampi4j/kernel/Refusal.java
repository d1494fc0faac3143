package org.ampi4j.kernel;

/** A construct that cannot be compiled. The tracer adds where it stands. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String construct;
  private final String advice;

  Refusal(String construct, String advice) {
    super(construct);
    this.construct = construct;
    this.advice = advice;
  }

  UnsupportedOperationException at(String site) {
    return new UnsupportedOperationException(
        "A kernel cannot compile " + construct + ", at " + site + ". " + advice, this);
  }
}
