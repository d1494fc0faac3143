import org.jspecify.annotations.NullMarked;

/** Calls, how they are performed, their records, and the interface to an AD tool. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.tape {
  requires transitive org.ampi4j.transport;

  exports org.ampi4j.tape to
      org.ampi4j.forward,
      org.ampi4j.reverse,
      org.ampi4j.tangent,
      org.ampi4j.tool,
      org.ampi4j;
  exports org.ampi4j.tape.record to
      org.ampi4j.forward,
      org.ampi4j.reverse,
      org.ampi4j.tangent,
      org.ampi4j.tool,
      org.ampi4j;
  exports org.ampi4j.tape.schedule to
      org.ampi4j.forward,
      org.ampi4j.reverse,
      org.ampi4j.tangent,
      org.ampi4j.tool,
      org.ampi4j;
  exports org.ampi4j.tape.trace to
      org.ampi4j;
  exports org.ampi4j.tape.window to
      org.ampi4j.tool,
      org.ampi4j.forward,
      org.ampi4j;
  exports org.ampi4j.tape.wire to
      org.ampi4j.forward,
      org.ampi4j.reverse,
      org.ampi4j.tangent,
      org.ampi4j.tool,
      org.ampi4j;
}
