import org.jspecify.annotations.NullMarked;

/** Passive message passing: one interface, served by thread ranks and by native MPI. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module org.ampi4j.transport {
  requires transitive org.ampi4j.types;

  exports org.ampi4j.transport to
      org.ampi4j.tape,
      org.ampi4j.reverse,
      org.ampi4j.tool,
      org.ampi4j;
}
