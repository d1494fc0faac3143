import org.jspecify.annotations.NullMarked;

/** Compiles plain Java loop bodies to vectorised primal, tangent and adjoint loops. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.kernel {
  requires static transitive org.jspecify;

  exports org.ampi4j.kernel to
      org.ampi4j;
  exports org.ampi4j.kernel.x86 to
      org.ampi4j;
}
