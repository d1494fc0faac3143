package org.ampi4j.tool;

import java.util.function.ToLongFunction;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.Probed;
import org.ampi4j.types.Datatype;

/** What a receive got, or what a probe found. Counts are of elements, in every mode. */
public final class Status {
  private final int source;
  private final int tag;
  private final ToLongFunction<Datatype> bytes;

  Status(Outcome outcome) {
    source = outcome.peer();
    tag = outcome.tag();
    bytes = _ -> outcome.bytes();
  }

  Status(Probed probed) {
    source = probed.envelope().source();
    tag = probed.envelope().tag();
    bytes = probed::bytes;
  }

  /** The rank that sent the message; {@link Communicator#PROC_NULL} if there was none. */
  public int source() {
    return source;
  }

  /** The message's tag; {@link Communicator#ANY_TAG} if there was none. */
  public int tag() {
    return tag;
  }

  /**
   * How many elements of {@code type} the message holds; {@link Communicator#UNDEFINED} if not a
   * whole number or more than an int. For a probe, the type must be active if the message is.
   */
  public int count(Datatype type) {
    long length = bytes.applyAsLong(type);
    boolean whole =
        type.size() > 0 && length % type.size() == 0 && length / type.size() <= Integer.MAX_VALUE;
    return length == 0 ? 0 : whole ? (int) (length / type.size()) : Communicator.UNDEFINED;
  }
}
