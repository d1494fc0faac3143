package org.ampi4j;

import java.util.function.ToLongFunction;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.Probed;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/** What a receive got, or what a probe found. Counts are of elements, in every mode. */
public final class Status {
  static final Status EMPTY = of(Outcome.NO_MESSAGE, Datatype.BYTE);

  private final int source;
  private final int tag;
  private final ToLongFunction<Datatype> bytes;
  private final @Nullable Datatype type;

  private Status(int source, int tag, ToLongFunction<Datatype> bytes, @Nullable Datatype type) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
    this.type = type;
  }

  static Status of(Outcome outcome, Datatype type) {
    return new Status(outcome.peer(), outcome.tag(), _ -> outcome.bytes(), type);
  }

  static Status of(Probed probed, boolean paused) {
    return new Status(
        probed.envelope().source(),
        probed.envelope().tag(),
        type -> probed.bytes(paused ? type.passive() : type),
        null);
  }

  /** The rank that sent the message; {@link Comm#PROC_NULL} if there was none. */
  public int source() {
    return source;
  }

  /** The message's tag; {@link Comm#ANY_TAG} if there was none. */
  public int tag() {
    return tag;
  }

  /**
   * How many elements of the buffer were received; {@link Comm#UNDEFINED} if one was cut short.
   *
   * @throws IllegalStateException for a probe, which has no buffer
   */
  public int count() {
    if (type == null) {
      throw new IllegalStateException(
          "a probe does not know the type of its message; use count(type)");
    }
    return count(type);
  }

  /**
   * How many elements of {@code type} the message holds; {@link Comm#UNDEFINED} if not a whole
   * number or more than an int. For a probe, the type must be active if the message is.
   */
  public int count(Datatype type) {
    long length = bytes.applyAsLong(type);
    if (length == 0) {
      return 0;
    }
    boolean whole =
        type.size() > 0 && length % type.size() == 0 && length / type.size() <= Integer.MAX_VALUE;
    return whole ? (int) (length / type.size()) : Comm.UNDEFINED;
  }

  @Override
  public String toString() {
    return "message from rank %d with tag %d".formatted(source, tag);
  }
}
