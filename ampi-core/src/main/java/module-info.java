import org.jspecify.annotations.NullMarked;

/** Gradients of distributed programs. Start at {@link org.ampi4j.Ampi}. */
@NullMarked
@SuppressWarnings({
  "requires-automatic",
  "requires-transitive-automatic"
}) // Commons Math 3 has no descriptor
module org.ampi4j {
  requires transitive commons.math3;
  requires transitive org.ampi4j.types;
  requires jdk.management;
  requires org.ampi4j.forward;
  requires org.ampi4j.kernel;
  requires org.ampi4j.reverse;
  requires org.ampi4j.tangent;

  exports org.ampi4j;

  opens org.ampi4j to
      org.ampi4j.kernel;
}
