package org.ampi4j.examples.tools;

import org.jspecify.annotations.Nullable;

/**
 * The right-hand side of a statement in the index tool: a value, with its slopes by its two
 * operands.
 */
sealed class Term permits Variable {
  double value;
  private final @Nullable Term left;
  private final @Nullable Term right;
  private final double leftSlope;
  private final double rightSlope;

  /** A constant. */
  Term(double value) {
    this(value, null, 0, null, 0);
  }

  private Term(
      double value,
      @Nullable Term left,
      double leftSlope,
      @Nullable Term right,
      double rightSlope) {
    this.value = value;
    this.left = left;
    this.leftSlope = leftSlope;
    this.right = right;
    this.rightSlope = rightSlope;
  }

  Term plus(Term b) {
    return new Term(value + b.value, this, 1, b, 1);
  }

  Term minus(Term b) {
    return new Term(value - b.value, this, 1, b, -1);
  }

  Term times(Term b) {
    return new Term(value * b.value, this, b.value, b, value);
  }

  Term times(double b) {
    return new Term(value * b, this, b, null, 0);
  }

  Term sin() {
    return new Term(Math.sin(value), this, Math.cos(value), null, 0);
  }

  /** Tells the tape the statement's slope by each variable in this term, given that by the term. */
  void differentiate(double slope, IndexTape tape) {
    if (left != null) {
      left.differentiate(slope * leftSlope, tape);
    }
    if (right != null) {
      right.differentiate(slope * rightSlope, tape);
    }
  }
}
