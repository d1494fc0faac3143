import org.jspecify.annotations.NullMarked;

/** Performs calls and records them. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.forward {
  requires transitive org.ampi4j.tape;

  exports org.ampi4j.forward to
      org.ampi4j.tool,
      org.ampi4j;
}
