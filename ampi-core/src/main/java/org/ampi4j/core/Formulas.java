package org.ampi4j.core;

import static org.ampi4j.core.ScalarTape.KIND;
import static org.ampi4j.core.ScalarTape.NEAR_STORE;
import static org.ampi4j.core.ScalarTape.WEIGHTED;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.x86.Processor;
import org.ampi4j.tape.wire.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * Finds the formulas that a rank's tapes repeat, and has them compiled. A formula is a list of
 * headers from the last to the first, in which a load or store stands for one of any near cell. It
 * ends before the previous store, or before an entry whose arguments are not in its header.
 */
final class Formulas {
  static final int LONGEST = 64;

  /** Fewer entries are not worth a call of machine code. */
  static final int FEWEST = 128;

  /** How far back the end of a formula is looked for. */
  private static final int REACH = 4 * LONGEST;

  /**
   * Sweeps note few formulas, so one that is noted this often has cost more than compiling does.
   */
  private static final int SIGHTINGS = 64;

  private static final int MOST_CANDIDATES = 4096;
  private static final int MOST = 128;

  private final boolean wanted;
  private final Map<List<Integer>, Integer> sightings = new HashMap<>();
  private final List<List<Integer>> known = new ArrayList<>();
  private @Nullable FormulaCode code;
  private int pause = 1;

  Formulas(boolean wanted) {
    this.wanted = wanted;
  }

  /** The code of the known ones, if there are any. */
  @Nullable FormulaCode code() {
    return code;
  }

  /** The last store up to an entry, or that entry if there is none nearby and after {@code end}. */
  static int start(long entries, int id, int end) {
    for (int own = id; own > Math.max(end, id - REACH); own--) {
      if ((Addresses.getInt(entries, own) & KIND) == NEAR_STORE) {
        return own;
      }
    }
    return id;
  }

  /**
   * Hears where the code stopped, after reversing so many entries, and says how many to reverse
   * without it. The page must have room for the longest formula before that entry.
   */
  int missed(long entries, int id, int reversed) {
    if (wanted && known.size() < MOST) {
      note(read(entries, id));
    }
    pause = reversed >= FEWEST ? 1 : Math.min(2 * pause, Page.ENTRIES);
    return pause;
  }

  private void note(List<Integer> formula) {
    if (sightings.size() == MOST_CANDIDATES) {
      sightings.clear();
    }
    if (sightings.merge(formula, 1, Integer::sum) == SIGHTINGS
        && !formula.isEmpty()
        && !known.contains(formula)
        && Processor.isSuitable()) {
      known.add(formula);
      code = new FormulaCode(known);
    }
  }

  private static List<Integer> read(long entries, int id) {
    List<Integer> formula = new ArrayList<>();
    while (formula.size() < LONGEST) {
      int header = Addresses.getInt(entries, id - formula.size());
      int kind = header & KIND;
      if (kind > NEAR_STORE || (kind == NEAR_STORE && !formula.isEmpty())) {
        break;
      }
      formula.add(kind <= WEIGHTED ? header : kind);
    }
    return formula;
  }
}
