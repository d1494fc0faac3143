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
  static Schedule reduce(
      int rank, int size, Buffer operand, @Nullable Buffer result, Reduction op, int root) {
    Schedule schedule = new Schedule(op);
    Slot total = tree(schedule, operand, rank, 0, size, root);
    if (result != null) {
      schedule.write(total, result);
    }
    return schedule;
  }

  /** One tree for each block, rooted at the rank that gets it. */
  static Schedule reduceScatter(int rank, Buffer[] blocks, Buffer result, Reduction op) {
    Schedule schedule = new Schedule(op);
    for (int root = 0; root < blocks.length; root++) {
      Slot total = tree(schedule, blocks[root], rank, 0, blocks.length, root);
      if (root == rank) {
        schedule.write(total, result);
      }
    }
    return schedule;
  }

  /**
   * Reduces the ranks {@code from} up to {@code to}; only at {@code root} is the result complete.
   */
  private static Slot tree(
      Schedule schedule, Buffer operand, int rank, int from, int to, int root) {
    if (to - from == 1) {
      return schedule.read(operand);
    }
    int middle = (from + to) >>> 1;
    int leftRoot = root < middle ? root : from;
    int rightRoot = root < middle ? middle : root;
    int other = root == leftRoot ? rightRoot : leftRoot;
    Slot half =
        rank < middle
            ? tree(schedule, operand, rank, from, middle, leftRoot)
            : tree(schedule, operand, rank, middle, to, rightRoot);
    if (rank == other) {
      schedule.send(half, root);
    }
    return rank == root ? join(schedule, half, operand, rank, other) : half;
  }

  /** Recursive doubling. The ranks beyond a power of two first fold into their neighbours. */
  public static Schedule allReduce(
      int rank, int size, Buffer operand, Buffer result, Reduction op) {
    Schedule schedule = new Schedule(op);
    int players = Integer.highestOneBit(size);
    int pairs = size - players;
    boolean paired = rank < 2 * pairs;
    Slot total = schedule.read(operand);
    if (paired && rank % 2 == 1) {
      schedule.send(total, rank - 1);
      schedule.write(schedule.receive(operand, rank - 1), result);
      return schedule;
    }
    if (paired) {
      total = join(schedule, total, operand, rank, rank + 1);
    }
    int player = paired ? rank / 2 : rank - pairs;
    for (int bit = 1; bit < players; bit *= 2) {
      int opponent = player ^ bit;
      int peer = opponent < pairs ? 2 * opponent : opponent + pairs;
      schedule.send(total, peer);
      total = join(schedule, total, operand, rank, peer);
    }
    if (paired) {
      schedule.send(total, rank + 1);
    }
    schedule.write(total, result);
    return schedule;
  }

  /**
   * After round k a rank holds the last 2^k operands. An exclusive scan then shifts by one rank.
   */
  static Schedule scan(
      int rank, int size, Buffer operand, Buffer result, Reduction op, boolean exclusive) {
    Schedule schedule = new Schedule(op);
    Slot prefix = schedule.read(operand);
    for (int distance = 1; distance < size; distance *= 2) {
      if (rank + distance < size) {
        schedule.send(prefix, rank + distance);
      }
      if (rank >= distance) {
        prefix = join(schedule, prefix, operand, rank, rank - distance);
      }
    }
    if (!exclusive) {
      schedule.write(prefix, result);
      return schedule;
    }
    if (rank + 1 < size) {
      schedule.send(prefix, rank + 1);
    }
    if (rank > 0) {
      schedule.write(schedule.receive(operand, rank - 1), result);
    }
    return schedule;
  }

  private static Slot join(Schedule schedule, Slot mine, Buffer shape, int rank, int peer) {
    Slot theirs = schedule.receive(shape, peer);
    return rank < peer ? schedule.combine(mine, theirs) : schedule.combine(theirs, mine);
  }
}
