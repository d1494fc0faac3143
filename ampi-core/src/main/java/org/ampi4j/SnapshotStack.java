package org.ampi4j;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Snapshot;
import org.jspecify.annotations.Nullable;

/** The snapshots of one loop, oldest first. The old ones are read least, so they go to disk. */
final class SnapshotStack {
  private final List<Snapshot> stack = new ArrayList<>();
  private final Recording account;
  private final int inMemory;
  private final int onDisk;
  private final @Nullable Path folder;
  private int spilled;
  private @Nullable String failure;

  SnapshotStack(Recording account, int inMemory, int onDisk, @Nullable Path folder) {
    this.account = account;
    this.inMemory = inMemory;
    this.onDisk = onDisk;
    this.folder = folder;
  }

  int size() {
    return stack.size();
  }

  int free() {
    return inMemory + onDisk - stack.size();
  }

  /** Whether the room of every free snapshot is memory. */
  boolean isAllInMemory() {
    return onDisk == 0;
  }

  Snapshot top() {
    return stack.getLast();
  }

  /** Why a snapshot stayed in memory against the budget, or null. */
  @Nullable String failure() {
    return failure;
  }

  /** The first one stays in memory: it shares its blocks with the arrays as they were found. */
  void push(Snapshot snapshot) {
    if (folder != null && spilled < onDisk && !stack.isEmpty()) {
      try {
        snapshot.spill(folder);
        spilled++;
      } catch (IOException e) {
        failure = "a snapshot cannot be written to %s (%s)".formatted(folder, e);
      }
    }
    account.borrow(snapshot.bytes());
    stack.add(snapshot);
  }

  void pop() {
    drop(stack.removeLast());
  }

  /** Drops the snapshots whose step meets a condition. */
  void dropIf(IntPredicate step) {
    stack.stream().filter(snapshot -> step.test(snapshot.step())).forEach(this::drop);
    stack.removeIf(snapshot -> step.test(snapshot.step()));
  }

  private void drop(Snapshot snapshot) {
    spilled -= snapshot.isSpilled() ? 1 : 0;
    account.borrow(-snapshot.bytes());
    snapshot.release();
  }
}
