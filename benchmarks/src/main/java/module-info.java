import org.jspecify.annotations.NullMarked;

/** Workloads timed beside their C baselines. Open, for picocli and the kernel compiler. */
@NullMarked
open module org.ampi4j.benchmarks {
  requires org.ampi4j.examples;
  requires com.google.gson;
  requires jdk.management;
}
