package org.ampi4j.tape;

import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Inbox;
import org.ampi4j.transport.Envelope;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * A message that a probe has found.
 *
 * @param place its place in the order of receives, if the probe has claimed it
 */
public record Probed(Envelope envelope, Encoding encoding, Inbox.@Nullable Posted place) {
  /** How many bytes of values it holds, if its elements are of {@code type}. */
  public long bytes(Datatype type) {
    return encoding.valueBytes(type, envelope.bytes());
  }
}
