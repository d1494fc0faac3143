import org.jspecify.annotations.NullMarked;

/** Checks of derivatives. */
@NullMarked
module org.ampi4j.check {
  requires transitive org.ampi4j;
  requires transitive org.ampi4j.tool;
  requires static org.junit.jupiter.api;
  requires static net.jqwik.api;

  exports org.ampi4j.check;
  exports org.ampi4j.check.kit;
}
