package org.ampi4j;

import java.lang.reflect.Array;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Probed;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;

/**
 * A message that a matched probe has taken out of matching. Receive it once, in the same
 * evaluation.
 */
public final class Message {
  private final CommBase comm;
  private final Probed probed;
  private final Status status;
  private boolean received;

  Message(CommBase comm, Probed probed) {
    this.comm = comm;
    this.probed = probed;
    status = Status.of(probed, comm.state.isPaused());
  }

  /** Its source, tag and length. */
  public Status status() {
    return status;
  }

  /** Receives it. */
  public Status mRecv(Object buffer) {
    return start("mRecv", true, buffer).waitFor();
  }

  /**
   * Receives it into a new array that is just long enough, of {@link Real}, {@link Complex} or
   * records.
   */
  public <T> T[] mRecv(Class<T> element) {
    int count = status.count(typeOfNew(new Arguments(comm.raw, "mRecv"), element));
    if (count == Comm.UNDEFINED) {
      throw new AmpiException(
          "%s: the %s holds no whole number of %s"
              .formatted(comm.raw.where("mRecv"), status, element.getSimpleName()));
    }
    @SuppressWarnings("unchecked") // the element class is T's
    T[] array = (T[]) Array.newInstance(element, count);
    mRecv(array);
    return array;
  }

  /**
   * The type of a new array's elements, checked before a message is taken out of matching for it.
   */
  static Datatype typeOfNew(Arguments check, Class<?> element) {
    if (element.isPrimitive()) {
      throw check.bad(
          "for a primitive array, probe first and make one of status.count(type) elements");
    }
    return TypedBuffer.typeOf(element);
  }

  /** Starts to receive it. */
  public Request imRecv(Object buffer) {
    return start("imRecv", false, buffer);
  }

  private Request start(String name, boolean blocking, Object buffer) {
    Invocation call = new Invocation(comm, name, blocking);
    if (received) {
      throw new IllegalStateException(
          comm.raw.where(name) + ": the " + status + " has been received already");
    }
    Request request = call.request(call.receive(buffer, status.source(), status.tag(), probed));
    received = true;
    return request;
  }
}
