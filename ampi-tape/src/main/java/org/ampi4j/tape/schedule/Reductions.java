package org.ampi4j.tape.schedule;

import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Schedules for reductions. Each takes a logarithmic number of rounds and combines only
 * neighbouring spans of ranks, lower on the left, so an op need not commute and results do not
 * depend on timing.
 */
public final class Reductions {
  private Reductions() {}

  /** {@code result} is null but at the root. */
  static Draft reduce(
      int rank, int size, Buffer operand, @Nullable Buffer result, Reduction op, int root) {
    Draft draft = new Draft(op);
    Slot total = tree(draft, operand, rank, 0, size, root);
    if (result != null) {
      draft.write(total, result);
    }
    return draft;
  }

  /** One tree for each block, rooted at the rank that gets it. */
  static Draft reduceScatter(int rank, Buffer[] blocks, Buffer result, Reduction op) {
    Draft draft = new Draft(op);
    for (int root = 0; root < blocks.length; root++) {
      Slot total = tree(draft, blocks[root], rank, 0, blocks.length, root);
      if (root == rank) {
        draft.write(total, result);
      }
    }
    return draft;
  }

  /**
   * Reduces the ranks {@code from} up to {@code to}; only at {@code root} is the result complete.
   */
  private static Slot tree(Draft draft, Buffer operand, int rank, int from, int to, int root) {
    if (to - from == 1) {
      return draft.read(operand);
    }
    int middle = (from + to) >>> 1;
    int leftRoot = root < middle ? root : from;
    int rightRoot = root < middle ? middle : root;
    int other = root == leftRoot ? rightRoot : leftRoot;
    Slot half =
        rank < middle
            ? tree(draft, operand, rank, from, middle, leftRoot)
            : tree(draft, operand, rank, middle, to, rightRoot);
    if (rank == other) {
      draft.send(half, root);
    }
    return rank == root ? join(draft, half, operand, rank, other) : half;
  }

  /** Recursive doubling. The ranks beyond a power of two first fold into their neighbours. */
  public static Draft allReduce(int rank, int size, Buffer operand, Buffer result, Reduction op) {
    Draft draft = new Draft(op);
    int players = Integer.highestOneBit(size);
    int pairs = size - players;
    boolean paired = rank < 2 * pairs;
    Slot total = draft.read(operand);
    if (paired && rank % 2 == 1) {
      draft.send(total, rank - 1);
      draft.write(draft.receive(operand, rank - 1), result);
      return draft;
    }
    if (paired) {
      total = join(draft, total, operand, rank, rank + 1);
    }
    int player = paired ? rank / 2 : rank - pairs;
    for (int bit = 1; bit < players; bit *= 2) {
      int opponent = player ^ bit;
      int peer = opponent < pairs ? 2 * opponent : opponent + pairs;
      draft.send(total, peer);
      total = join(draft, total, operand, rank, peer);
    }
    if (paired) {
      draft.send(total, rank + 1);
    }
    draft.write(total, result);
    return draft;
  }

  /**
   * After round k a rank holds the last 2^k operands. An exclusive scan then shifts by one rank.
   */
  static Draft scan(
      int rank, int size, Buffer operand, Buffer result, Reduction op, boolean exclusive) {
    Draft draft = new Draft(op);
    Slot prefix = draft.read(operand);
    for (int distance = 1; distance < size; distance *= 2) {
      if (rank + distance < size) {
        draft.send(prefix, rank + distance);
      }
      if (rank >= distance) {
        prefix = join(draft, prefix, operand, rank, rank - distance);
      }
    }
    if (!exclusive) {
      draft.write(prefix, result);
      return draft;
    }
    if (rank + 1 < size) {
      draft.send(prefix, rank + 1);
    }
    if (rank > 0) {
      draft.write(draft.receive(operand, rank - 1), result);
    }
    return draft;
  }

  private static Slot join(Draft draft, Slot mine, Buffer shape, int rank, int peer) {
    Slot theirs = draft.receive(shape, peer);
    return rank < peer ? draft.combine(mine, theirs) : draft.combine(theirs, mine);
  }
}
