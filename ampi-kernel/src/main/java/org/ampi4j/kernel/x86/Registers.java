package org.ampi4j.kernel.x86;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Bank.State;
import org.jspecify.annotations.Nullable;

/**
 * Gives the values of a trip their registers, and writes its code. A load waits for its first use,
 * and is repeated if need be. When registers run out, the value that is needed last goes.
 */
final class Registers {
  /** So many are not given to values that could stay in memory. */
  private static final int SPARE = 2;

  private final Width width;
  private final Places places;
  private final Assembler code;
  private final Bank vectors;
  private final Bank masks =
      new Bank(Assembler.NO_MASK + 1, 8, Opcode.LOAD_MASK, Opcode.STORE_MASK);
  private final Map<Value, State> states = new HashMap<>();

  /** The ordered loads since the last ordered store. */
  private final List<State> loads = new ArrayList<>();

  /** The inputs of the present instruction, which must keep their registers. */
  private final List<State> inputs = new ArrayList<>();

  private Registers(Width width, Places places, Assembler code) {
    this.width = width;
    this.places = places;
    this.code = code;
    vectors = new Bank(0, width.registers, Opcode.LOAD, Opcode.STORE);
  }

  /**
   * @param residents what the last registers hold throughout the loop, from the very last down
   * @param stop where a stop jumps
   */
  static void emit(
      Width width,
      List<Value> trip,
      List<Value> residents,
      Places places,
      Assembler code,
      Label stop) {
    Registers registers = new Registers(width, places, code);
    for (int k = 0; k < residents.size(); k++) {
      State state = registers.state(residents.get(k));
      state.resident = true;
      state.assign(width.registers - 1 - k);
    }
    for (int position = 0; position < trip.size(); position++) {
      for (Value input : trip.get(position).inputs) {
        registers.state(input).uses.add(position);
      }
    }
    for (Value value : trip) {
      registers.emit(value, stop);
    }
  }

  private State state(Value value) {
    State state = states.get(value);
    if (state == null) {
      state = new State(width == Width.WIDE && value.opcode.givesMask() ? masks : vectors);
      state.home = value.isLoad() ? value.address : null;
      states.put(value, state);
    }
    return state;
  }

  private void emit(Value value, Label stop) {
    inputs.clear();
    for (Value input : value.inputs) {
      State state = state(input);
      state.uses.pop();
      inputs.add(state);
    }
    switch (value.opcode) {
      case LOAD, LOAD_MASK -> {
        if (value.ordered) {
          loads.add(state(value));
        }
      }
      case STORE -> store(value);
      case TEST -> {
        int mask = register(inputs.getFirst());
        code.vector(Opcode.TEST, mask, 0, Operand.register(mask));
        code.jumpIf(Assembler.UNEQUAL, stop);
        releaseInputs();
      }
      case FMA -> fuse(state(value));
      case BLEND, PICK -> compute(value.opcode, state(value));
      default -> {
        if (inputs.size() > 2) {
          update(value.opcode, state(value));
        } else {
          compute(value.opcode, state(value));
        }
      }
    }
  }

  private void store(Value store) {
    int register = register(inputs.getFirst());
    int mask = mask(1);
    if (store.ordered) {
      finishLoads();
    }
    code.vector(width, Opcode.STORE, register, 0, operand(store.address), mask);
    releaseInputs();
  }

  /** Takes what is still needed out of memory that is about to change. */
  private void finishLoads() {
    for (State load : loads) {
      if (!load.uses.isEmpty()) {
        var _ = register(load);
        load.home = null;
      }
    }
    loads.clear();
  }

  private void compute(Opcode opcode, State result) {
    if (opcode.commutes() && inputs.getFirst().register < 0) {
      inputs.add(inputs.removeFirst());
    }
    int first = inputs.size() > 1 ? register(inputs.getFirst()) : 0;
    int mask = mask(2);
    State last = inputs.get(Math.min(1, inputs.size() - 1));
    keepIfWanted(last);
    Operand second = place(last);
    releaseInputs();
    result.assign(vacant(result.bank));
    code.vector(width, opcode, result.register, first, second, mask);
    releaseIfDead(result);
  }

  /** Arithmetic under a mask, whose other lanes keep the first input. */
  private void update(Opcode opcode, State result) {
    int mask = mask(2);
    keepIfWanted(inputs.get(1));
    keepIfWanted(inputs.getFirst());
    int target = replaced();
    code.vector(width, opcode, target, target, place(inputs.get(1)), mask);
    finish(result, target);
  }

  private void fuse(State result) {
    if (!inputs.getFirst().isDying()) {
      inputs.addFirst(inputs.remove(1));
    }
    int factor = register(inputs.get(1));
    int target = replaced();
    code.vector(width, Opcode.FMA, target, factor, place(inputs.getLast()));
    finish(result, target);
  }

  /** A register with the first input, which the instruction may overwrite. */
  private int replaced() {
    State first = inputs.getFirst();
    if (first.isDying()) {
      return first.register;
    }
    int copy = vacant(vectors);
    code.vector(width, Opcode.LOAD, copy, 0, place(first));
    return copy;
  }

  private void finish(State result, int register) {
    releaseInputs();
    result.assign(register);
    releaseIfDead(result);
  }

  /** The register of the mask among the inputs, if they go so far. */
  private int mask(int position) {
    return position < inputs.size() ? register(inputs.get(position)) : Assembler.NO_MASK;
  }

  /** A vector may stay in memory, unless it is needed again and there is room. */
  private void keepIfWanted(State input) {
    if (input.bank.equals(masks) || (!input.uses.isEmpty() && vectors.freeCount() > SPARE)) {
      var _ = register(input);
    }
  }

  private Operand place(State state) {
    return state.register >= 0 ? Operand.register(state.register) : operand(state.home);
  }

  private Operand operand(@Nullable Address address) {
    return places.operand(Objects.requireNonNull(address), code);
  }

  private int register(State state) {
    if (state.register < 0) {
      state.assign(vacant(state.bank));
      code.vector(width, state.bank.load, state.register, 0, operand(state.home));
    }
    return state.register;
  }

  private int vacant(Bank bank) {
    if (bank.free() < 0) {
      State evicted = bank.leastUrgent(inputs);
      if (evicted.home == null) {
        evicted.home = places.slot();
        code.vector(width, bank.store, evicted.register, 0, operand(evicted.home));
      }
      evicted.release();
    }
    return bank.free();
  }

  private void releaseInputs() {
    for (State input : inputs) {
      releaseIfDead(input);
    }
  }

  private static void releaseIfDead(State state) {
    if (state.isDying()) {
      state.release();
    }
  }
}
