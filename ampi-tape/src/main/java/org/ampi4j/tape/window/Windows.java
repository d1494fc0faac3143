package org.ampi4j.tape.window;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.wire.Claims;
import org.ampi4j.tape.wire.Rank;
import org.jspecify.annotations.Nullable;

/**
 * One rank's windows.
 *
 * <p>Other ranks reach its memory without its help, but leave a {@link Notice} of each visit.
 * Whenever the rank learns anything from another one, it first {@link #settle settles}: it puts the
 * visits that have ended on its own tape, in the order in which they happened. So its tape has a
 * visit before everything that can depend on it, and the reverse sweep needs no synchronisation
 * beyond that of messages.
 */
public final class Windows {
  /** The windows of an evaluation, which rest while one that is nested in it runs. */
  private record Level(List<Site> open, @Nullable Regime regime) {}

  private final Rank owner;
  private final ArrayDeque<Level> outer = new ArrayDeque<>();
  private final Claims exposed = new Claims();
  private List<Site> open = new ArrayList<>();
  private @Nullable Turnstiles turnstiles;
  private @Nullable Regime regime;
  private long heard;

  public Windows(Rank owner) {
    this.owner = owner;
  }

  /** The cells that windows expose. */
  public Claims exposed() {
    return exposed;
  }

  Turnstiles turnstiles() {
    if (turnstiles == null) {
      turnstiles = new Turnstiles(owner.pool());
    }
    return turnstiles;
  }

  @Nullable Regime regime() {
    return regime;
  }

  void add(Site window) {
    open.add(window);
  }

  boolean isCurrent(Site window) {
    return open.contains(window);
  }

  void remove(Site window) {
    open.remove(window);
  }

  /**
   * Names the last thing that this rank learnt from others. If that is the same collective on two
   * ranks, nothing orders what they do now.
   */
  long heard() {
    return heard;
  }

  void heardOf(long news) {
    heard = news;
  }

  /** To be called before anything that lets another rank know how far this one has got. */
  public void publish() {
    for (int k = 0; k < open.size(); k++) {
      open.get(k).memory.publish();
    }
  }

  /** To be called on learning anything from another rank, before that goes on the tape. */
  public void settle() {
    if (!open.isEmpty()) {
      settle(Conflicts.unique(owner));
    }
  }

  /** As {@link #settle()}, at the end of the {@code sequence}-th collective of a communicator. */
  public void settle(long comm, long sequence) {
    if (!open.isEmpty()) {
      settle(Conflicts.epoch(comm, Conflicts.COLLECTIVE, sequence));
    }
  }

  private void settle(long news) {
    heard = news;
    catchUp();
  }

  /** Enters the visits that have ended. */
  void catchUp() {
    open.forEach(window -> window.port.exposure.sync());
    // Two equal readings are a consistent cut: no visit in it depends on one that is not.
    int[] ended = endedVisits();
    for (int[] again = endedVisits(); !Arrays.equals(ended, again); again = endedVisits()) {
      ended = again;
    }
    List<Notice> notices = new ArrayList<>();
    for (int k = 0; k < ended.length; k++) {
      open.get(k).mailbox.collect(ended[k], notices);
    }
    if (notices.isEmpty()) {
      return;
    }
    int first = notices.getFirst().stamp();
    notices.sort((a, b) -> Integer.compare(a.stamp() - first, b.stamp() - first));
    open.forEach(window -> window.port.exposure.sync());
    try {
      notices.forEach(Notice::enter);
    } finally {
      notices.forEach(Notice::release);
      open.forEach(window -> window.memory.forgetBuffers());
    }
  }

  private int[] endedVisits() {
    int[] ended = new int[open.size()];
    Arrays.setAll(ended, k -> open.get(k).port.ended());
    return ended;
  }

  /** Whether no evaluation is under way, and no window would join the next one. */
  public boolean isIdle() {
    return regime == null && open.stream().noneMatch(Site::joinsEvaluations);
  }

  /** Whether windows that are made now are differentiated in this way. */
  @SuppressWarnings("ReferenceEquality") // two evaluations may be alike
  public boolean isUnder(Regime own) {
    return regime == own;
  }

  /** Starts an evaluation, together with the other members of its windows. */
  public void begin(Regime next) {
    if (open.stream().anyMatch(window -> window.regime() != null)) {
      throw new IllegalStateException(
          "an evaluation cannot start while a tool's window is open; free that first");
    }
    for (Site window : List.copyOf(open)) {
      if (window.isExpired() && next.covers(window.comm)) {
        window.dispose();
      }
    }
    open.forEach(window -> window.requireReadyFor(next));
    regime = next;
    open.forEach(window -> window.begin(next));
  }

  /**
   * Waits until the members of its active windows within {@code scope} have got to the same point
   * of the evaluation.
   */
  public void meet(Communicator scope, String purpose) {
    for (int k = 0; k < open.size(); k++) {
      if (open.get(k).regime() != null && scope.includes(open.get(k).comm)) {
        open.get(k).meet(purpose);
      }
    }
  }

  /** Words for an epoch that may not outlast an evaluation, or null. */
  public @Nullable String describeOpen() {
    for (Site window : open) {
      String epoch = window.describeOpen();
      if (epoch != null) {
        return epoch;
      }
    }
    return null;
  }

  /** Ends an evaluation. It does not wait for other ranks, since an error may have cut it short. */
  public void end() {
    regime = null;
    open.forEach(Site::end);
  }

  /** Starts a nested evaluation, in which the windows so far cannot be used. */
  public void enter(Mode mode) {
    outer.push(new Level(open, regime));
    open = new ArrayList<>();
    regime = Regime.of(regime == null ? null : regime.scope(), mode);
  }

  /** Ends a nested evaluation. */
  public void leave() {
    List<Site> inner = open;
    try {
      end();
    } finally {
      open = outer.getFirst().open;
      regime = outer.pop().regime;
      open.addAll(inner);
    }
  }

  /** Frees the windows that are left, at the end of the program. */
  public void close() {
    String epoch = describeOpen();
    if (epoch != null) {
      throw new IllegalStateException("the program ended with its %s open".formatted(epoch));
    }
    List.copyOf(open).forEach(Site::dispose);
  }
}
