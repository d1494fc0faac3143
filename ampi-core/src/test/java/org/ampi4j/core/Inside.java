package org.ampi4j.core;

import java.util.function.IntSupplier;
import org.ampi4j.kernel.x86.Processor;

/** Shows the tests of other packages what a workshop keeps to itself. */
public final class Inside {
  private Inside() {}

  public static boolean hasCompiledFormulas(Workshop workshop) {
    return workshop.formulas.code() != null;
  }

  public static boolean hasCompiledRounds(Workshop workshop) {
    return workshop.rounds.hasCode();
  }

  /** Writes any ints as the headers of a tape, in pages of these sizes, and reads them back. */
  public static int[] throughTape(Workshop workshop, int[] headers, IntSupplier sizes) {
    Pen pen = new Pen() {};
    ScalarTape tape = new ScalarTape(workshop, pen, () -> {});
    while (tape.entries() < headers.length) {
      int count = Math.min(sizes.getAsInt(), headers.length - tape.entries());
      System.arraycopy(headers, tape.entries(), pen.headers, 0, count);
      pen.next += count;
      tape.flush();
    }
    int[] read = new int[headers.length];
    for (TapeCursor at = new TapeCursor(tape); at.id > ScalarTape.START; at.id--) {
      at.turn();
      if (at.id == at.earlier) {
        at.unfold(sizes.getAsInt());
      }
      read[at.id - ScalarTape.START - 1] = at.header();
    }
    tape.close();
    return read;
  }

  public static boolean canCompile() {
    return Processor.isSuitable();
  }
}
