module demo {
  requires org.ampi4j;

  opens demo; // for the kernel compiler, which reads the loops' bodies
}
