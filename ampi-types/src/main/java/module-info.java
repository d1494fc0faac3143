import org.jspecify.annotations.NullMarked;

/** Datatypes, reduction ops and their registry. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.types {
  requires static transitive org.jspecify;

  exports org.ampi4j.types;
  exports org.ampi4j.types.registry to
      org.ampi4j.tape,
      org.ampi4j.tool,
      org.ampi4j;
}
