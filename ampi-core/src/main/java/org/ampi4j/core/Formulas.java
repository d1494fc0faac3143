package org.ampi4j.core;

import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.LOAD;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;
import static org.ampi4j.core.Formula.LONGEST;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.transport.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * Finds the formulas that a rank's tapes repeat, and has them compiled. Read backwards, a formula
 * ends before the previous store, or before an entry whose arguments are not in its header. One
 * that would be too long ends where some loads begin, so that a loop is always cut in few ways.
 */
final class Formulas {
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

  private static final class Sightings {
    int count;
    long shared;
  }

  private final Map<List<Integer>, Sightings> candidates = new HashMap<>();
  private final Map<List<Integer>, Formula> known = new LinkedHashMap<>();
  private @Nullable FormulaCode code;
  private int pause = 1;

  /** The code of the known ones, if there are any. */
  @Nullable FormulaCode code() {
    return code;
  }

  /** The last entry up to {@code id} and after {@code end} that is likely to end a formula. */
  static int start(long entries, int id, int end) {
    int beforeLoads = id;
    for (int own = id; own > Math.max(end, id - REACH); own--) {
      if (kind(entries, own) == STORE) {
        return own;
      } else if (beforeLoads == id && own < id && precedesLoads(entries, own)) {
        beforeLoads = own;
      }
    }
    return beforeLoads;
  }

  private static int kind(long entries, int id) {
    return Addresses.getInt(entries, id) & KIND;
  }

  private static boolean precedesLoads(long entries, int id) {
    return kind(entries, id) != LOAD && kind(entries, id + 1) == LOAD;
  }

  /**
   * Hears where the code stopped, after reversing so many entries, and says how many to reverse
   * without it. The page must have room for the longest formula before that entry.
   */
  int missed(long entries, int id, double[] ring, int reversed) {
    List<Integer> headers = read(entries, id);
    if (!headers.isEmpty() && (known.size() < MOST || known.containsKey(headers))) {
      long shared = 0;
      for (int result = 0; result < headers.size(); result++) {
        long bits = Double.doubleToRawLongBits(ring[id - result & ResultAdjoints.PLACE]);
        shared |= bits == 0 ? 0 : 1L << result;
      }
      note(headers, shared);
    }
    pause = reversed >= FEWEST ? 1 : Math.min(2 * pause, Pages.ENTRIES);
    return pause;
  }

  /** A known formula is compiled again if it has often had more shared results. */
  private void note(List<Integer> headers, long shared) {
    Formula compiled = known.get(headers);
    if (compiled != null && (shared & ~compiled.shared()) == 0) {
      return;
    }
    if (candidates.size() == MOST_CANDIDATES) {
      candidates.clear();
    }
    Sightings seen = candidates.computeIfAbsent(headers, _ -> new Sightings());
    seen.shared |= compiled == null ? shared : shared | compiled.shared();
    if (++seen.count == SIGHTINGS) {
      candidates.remove(headers);
      known.put(headers, new Formula(headers, seen.shared));
      code = new FormulaCode(List.copyOf(known.values()));
    }
  }

  private static List<Integer> read(long entries, int id) {
    List<Integer> formula = new ArrayList<>();
    int cut = LONGEST;
    for (int size = 0; size <= LONGEST; size++) {
      int kind = kind(entries, id - size);
      if (kind > STORE || (kind == STORE && size > 0)) {
        return formula;
      }
      cut = size > 0 && precedesLoads(entries, id - size) ? size : cut;
      formula.add(kind <= SCALED ? Addresses.getInt(entries, id - size) : kind);
    }
    return formula.subList(0, cut);
  }
}
