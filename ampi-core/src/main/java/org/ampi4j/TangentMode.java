package org.ampi4j;

/** How tangents travel in point-to-point messages. Both give the same numbers. */
public enum TangentMode {
  /** In one message with the values (TLM). This is the default. */
  BUNDLED,
  /** In a shadow message on a private communicator (TLS), so the values' message is unchanged. */
  SHADOWED
}
