import org.jspecify.annotations.NullMarked;

/** Checks of derivatives. */
@NullMarked
module org.ampi4j.check {
  requires transitive org.ampi4j;

  exports org.ampi4j.check;
}
