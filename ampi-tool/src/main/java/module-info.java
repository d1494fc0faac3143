import org.jspecify.annotations.NullMarked;

/** Message passing with derivatives for any AD tool. Start at {@link org.ampi4j.tool.Mode}. */
@NullMarked
module org.ampi4j.tool {
  requires transitive org.ampi4j.types;
  requires org.ampi4j.forward;
  requires org.ampi4j.reverse;
  requires org.ampi4j.tangent;

  exports org.ampi4j.tool;
}
