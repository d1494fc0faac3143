package org.ampi4j.tool;

import org.ampi4j.tape.Access;
import org.ampi4j.types.Datatype;

/**
 * Some elements of one rank's memory in a {@link Window}. A displacement counts that memory's
 * elements.
 */
public final class Place {
  final Access.Place raw;

  private Place(Access.Place raw) {
    this.raw = raw;
  }

  /** Elements side by side, as many as the buffer of the access holds. */
  public static Place at(int rank, long displacement) {
    return new Place(new Access.Place(rank, displacement));
  }

  /** {@code count} elements of a type. */
  public static Place at(int rank, long displacement, int count, Datatype type) {
    return new Place(new Access.Place(rank, displacement, count, type));
  }
}
