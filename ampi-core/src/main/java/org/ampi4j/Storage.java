package org.ampi4j;

import org.ampi4j.core.Contents;
import org.jspecify.annotations.Nullable;

/** What an array and all its views share: its current contents, and its lifetime. */
final class Storage {
  final RankState owner;
  private @Nullable Contents contents;

  /** Made during an evaluation, it is released with it. */
  Storage(RankState owner, int cells, boolean zeroed) {
    this.owner = owner;
    contents = new Contents(owner.rank.pool(), cells, zeroed);
    if (owner.evaluation != null) {
      owner.evaluation.adopt(this);
    }
  }

  /** The contents, once it is sure that this thread may use them. */
  Contents contents() {
    Contents current = contents;
    if (current == null || Thread.currentThread() != owner.thread) {
      owner.rank.requireThread("RealArray");
      throw new IllegalStateException(
          "this array has been released; one that is made during an evaluation ends with it, unless you call keep()");
    }
    return current;
  }

  void swap(Storage other) {
    Contents mine = idle("swap");
    contents = other.idle("swap");
    other.contents = mine;
  }

  void keep() {
    var _ = contents();
    if (owner.evaluation != null) {
      owner.evaluation.disown(this);
    }
  }

  void release() {
    Contents last = idle("release");
    if (owner.evaluation != null) {
      owner.evaluation.disown(this);
      owner.evaluation.retire(last);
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
    return current;
  }
}
