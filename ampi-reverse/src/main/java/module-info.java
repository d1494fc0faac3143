import org.jspecify.annotations.NullMarked;

/** Interprets recorded calls backwards. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.reverse {
  requires transitive org.ampi4j.tape;

  exports org.ampi4j.reverse to
      org.ampi4j.tool,
      org.ampi4j;
}
