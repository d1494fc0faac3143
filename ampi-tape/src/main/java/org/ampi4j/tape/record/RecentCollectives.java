package org.ampi4j.tape.record;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the records, all of one class, of collectives that repeat share their objects. Their own
 * would be most of what they hold on the heap, and the reverse sweep would find none of it in the
 * cache.
 */
final class RecentCollectives {
  private static final int KEPT = 8;

  private final Call.@Nullable OfCollective[] recent = new Call.OfCollective[KEPT];
  private int next;

  /** A record that differs from {@code call} in nothing but its sequence number. */
  Call.OfCollective like(Call.OfCollective call) {
    Call.Ran ran = null;
    for (int age = 1; age <= KEPT; age++) {
      Call.OfCollective known = recent[(next - age) & (KEPT - 1)];
      if (known != null && known.ran().equals(call.ran())) {
        if (areSame(known.cells(), call.cells()) && areSame(known.operands(), call.operands())) {
          return known;
        }
        ran = known.ran();
      }
    }
    Call.OfCollective fresh = ran == null ? call : call.as(ran, call.sequence());
    recent[next] = fresh;
    next = (next + 1) & (KEPT - 1);
    return fresh;
  }

  @SuppressWarnings("ReferenceEquality") // what equality means to a tool is not known
  private static boolean areSame(
      List<? extends @Nullable Object> ours, List<? extends @Nullable Object> theirs) {
    boolean same = ours.size() == theirs.size();
    for (int k = 0; same && k < ours.size(); k++) {
      same = ours.get(k) == theirs.get(k);
    }
    return same;
  }

  void clear() {
    Arrays.fill(recent, null);
  }
}
