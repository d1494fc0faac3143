package org.ampi4j.types;

import java.lang.foreign.MemorySegment;

/**
 * An associative op with its derivatives. It need not commute: operands are always combined in rank
 * order. A segment of derivatives holds one unaligned double for each active number of an operand,
 * in order. Results never overlap arguments.
 */
public interface Reduction {
  Reduction SUM = new Sum();
  Reduction PROD = new Product();
  Reduction MIN = new Selection("MIN", -1, false);
  Reduction MAX = new Selection("MAX", 1, false);
  Reduction MINLOC = new Selection("MINLOC", -1, true);
  Reduction MAXLOC = new Selection("MAXLOC", 1, true);
  Reduction REPLACE = new Projection("REPLACE", false);
  Reduction NO_OP = new Projection("NO_OP", true);
  Reduction LAND = new Logic("LAND", true, (a, b) -> a & b);
  Reduction LOR = new Logic("LOR", true, (a, b) -> a | b);
  Reduction LXOR = new Logic("LXOR", true, (a, b) -> a ^ b);
  Reduction BAND = new Logic("BAND", false, (a, b) -> a & b);
  Reduction BOR = new Logic("BOR", false, (a, b) -> a | b);
  Reduction BXOR = new Logic("BXOR", false, (a, b) -> a ^ b);

  /**
   * The op that applies a hand-written rule to each {@code element} of a buffer.
   *
   * @throws IllegalArgumentException if the element is empty, or holds a long, which no double can
   */
  static Reduction of(String name, Datatype element, OpRule rule) {
    return new RuleReduction(name, element, rule);
  }

  /** Its name, the same on every rank. */
  String name();

  /** Whether it is defined on elements of {@code type}. */
  boolean fits(Datatype type);

  /** Sets {@code result} to left op right. */
  void apply(Operands at, MemorySegment result);

  /** Sets the result's tangent from the operands' tangents. */
  void tangent(Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot);

  /** Sets the operands' adjoints from the result's adjoint. */
  void adjoint(Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar);

  /**
   * For second order: adds to {@code leftBar} and {@code rightBar} the change of what {@link
   * #adjoint} gives, for a fixed {@code resultBar}, as the operands move along their tangents.
   */
  void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar);
}
