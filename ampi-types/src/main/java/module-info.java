import org.jspecify.annotations.NullMarked;

/** Datatypes, reduction ops and their registry. */
@NullMarked
module org.ampi4j.types {
  requires static transitive org.jspecify;

  exports org.ampi4j.types;
}
