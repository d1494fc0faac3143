package org.ampi4j;

import java.util.function.Supplier;
import org.ampi4j.core.Contents;
import org.jspecify.annotations.Nullable;

/** What an array and all its views share: its current contents, and its lifetime. */
final class Storage {
  final RankState owner;
  final long serial;
  private @Nullable Contents contents;

  /** The enclosure whose contents it shows. */
  private @Nullable Enclosure enclosure;

  /** Made during an evaluation, it is released with it. */
  Storage(RankState owner, int cells, boolean zeroed) {
    this.owner = owner;
    serial = owner.storages++;
    enclosure = owner.enclosure;
    contents = new Contents(owner.rank.pool(), cells, zeroed);
    if (owner.evaluation != null) {
      owner.evaluation.adopt(this);
    }
  }

  /** The contents, once it is sure that this thread may use them. */
  Contents contents() {
    Contents current = contents;
    return current == null || Thread.currentThread() != owner.thread || enclosure != owner.enclosure
        ? entered()
        : current;
  }

  /**
   * The contents, if a cell takes no more than an entry on a tape that this thread is writing. Such
   * contents are this thread's, and have entered the evaluation.
   */
  @Nullable Contents plainlyOn(Origin plain) {
    Contents current = contents;
    return current != null && current.isPlainlyOn(plain) ? current : null;
  }

  private Contents entered() {
    owner.rank.requireThread("RealArray");
    Enclosure inner = owner.enclosure;
    if (inner != null && enclosure != inner) {
      inner.enter(this);
    }
    enclosure = inner;
    if (contents == null) {
      throw new IllegalStateException(
          "this array has been released; one that is made during an evaluation, or a step of a TimeLoop, ends with it; make it earlier, or keep() it as a constant");
    }
    return contents;
  }

  /** Shows other contents, until the result is asked for those that it shows by then. */
  Supplier<@Nullable Contents> cover(Contents overlay) {
    Contents beneath = contents;
    Enclosure outer = enclosure;
    contents = overlay;
    return () -> {
      Contents last = contents;
      contents = beneath;
      enclosure = outer;
      return last;
    };
  }

  void swap(Storage other) {
    Contents mine = idle("swap");
    contents = other.idle("swap");
    other.contents = mine;
  }

  void keep() {
    var _ = contents();
    if (owner.evaluation != null) {
      owner.evaluation.keep(this);
    }
  }

  boolean hasDerivatives() {
    return contents != null && contents.isActive();
  }

  void release() {
    Contents last = idle("release");
    if (owner.evaluation != null) {
      owner.evaluation.disown(this);
      owner.evaluation.retire(last);
    }
    free();
  }

  /** Frees it at the end of a step of {@code maker}. */
  void expire(Evaluation maker) {
    if (contents != null) {
      maker.retire(contents);
    }
    free();
  }

  void free() {
    if (contents != null) {
      contents.values().release();
      contents = null;
    }
  }

  private Contents idle(String call) {
    Contents current = contents();
    if (owner.rank.claims().touches(this)) {
      throw new IllegalStateException(
          call + ": an open request receives into this array; wait for it first");
    }
    if (owner.rank.windows().exposed().touches(this) || current.isWatched()) {
      throw new IllegalStateException(
          call + ": a window exposes this array; free or detach it first");
    }
    return current;
  }
}
