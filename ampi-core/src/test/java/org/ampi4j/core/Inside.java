package org.ampi4j.core;

import org.ampi4j.kernel.x86.Processor;

/** Shows the tests of other packages what a workshop keeps to itself. */
public final class Inside {
  private Inside() {}

  public static boolean hasCompiledFormulas(Workshop workshop) {
    return workshop.formulas.code() != null;
  }

  public static boolean canCompile() {
    return Processor.isSuitable();
  }
}
