import org.jspecify.annotations.NullMarked;

/** Performs calls with tangents: bundled with the values, or in shadow messages. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.tangent {
  requires transitive org.ampi4j.tape;

  exports org.ampi4j.tangent to
      org.ampi4j.tool,
      org.ampi4j;
}
