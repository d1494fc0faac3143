package org.ampi4j.kernel.x86;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The registers for vectors or those for masks, and what they hold at one point of a trip. */
final class Bank {
  /** Where a value is. */
  static final class State {
    final Bank bank;

    /** The positions of the instructions that are still to read it. */
    final Deque<Integer> uses = new ArrayDeque<>();

    int register = -1;

    /** Memory that holds it. */
    @Nullable Address home;

    /** Whether its register is its own in all trips. */
    boolean resident;

    State(Bank bank) {
      this.bank = bank;
    }

    boolean isDying() {
      return register >= 0 && uses.isEmpty() && !resident;
    }

    void assign(int number) {
      register = number;
      bank.holders[number] = this;
    }

    void release() {
      bank.holders[register] = null;
      register = -1;
    }
  }

  final Opcode load;
  final Opcode store;
  private final int first;
  private final @Nullable State[] holders;

  /** The registers from {@code first} up to {@code end}, and how they reach memory. */
  Bank(int first, int end, Opcode load, Opcode store) {
    this.first = first;
    this.load = load;
    this.store = store;
    holders = new State[end];
  }

  int freeCount() {
    int count = 0;
    for (int register = first; register < holders.length; register++) {
      count += holders[register] == null ? 1 : 0;
    }
    return count;
  }

  /** A register that holds nothing, or -1. */
  int free() {
    for (int register = first; register < holders.length; register++) {
      if (holders[register] == null) {
        return register;
      }
    }
    return -1;
  }

  /** The value that is needed last, of those that may lose their register. */
  State leastUrgent(List<State> kept) {
    State last = null;
    for (State holder : holders) {
      if (holder != null
          && !holder.resident
          && !kept.contains(holder)
          && (last == null || holder.uses.getFirst() > last.uses.getFirst())) {
        last = holder;
      }
    }
    return Objects.requireNonNull(last);
  }
}
