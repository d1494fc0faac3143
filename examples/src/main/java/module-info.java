import org.jspecify.annotations.NullMarked;

/**
 * Runnable programs. The module is open for picocli and the kernel compiler. What it exports is for
 * the benchmarks, and is not the library's API.
 */
@NullMarked
@SuppressWarnings("module") // The benchmarks are compiled after this module.
open module org.ampi4j.examples {
  requires transitive org.ampi4j;
  requires transitive info.picocli;
  requires org.ampi4j.check;
  requires com.google.gson;
  requires java.desktop;
  requires org.apache.commons.csv;

  exports org.ampi4j.examples.cli to
      org.ampi4j.benchmarks;
  exports org.ampi4j.examples.tsunami to
      org.ampi4j.benchmarks;
}
