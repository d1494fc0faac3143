package org.ampi4j.kernel.x86;

import static org.ampi4j.kernel.x86.Assembler.R8;
import static org.ampi4j.kernel.x86.Assembler.R9;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RBP;
import static org.ampi4j.kernel.x86.Assembler.RBX;
import static org.ampi4j.kernel.x86.Assembler.RSP;
import static org.ampi4j.kernel.x86.Places.POSITION;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.jspecify.annotations.Nullable;

/**
 * A loop over vectors in the making. Its arguments are the addresses, the uniforms, the first
 * position, the end, and the last position at which a trip is no edge. It makes at least one trip,
 * and gives the position at which it ended.
 */
public final class Routine {
  // The last two arguments.
  private static final int END = R8;
  private static final int LAST_INNER = R9;

  private static final List<Integer> SAVED = List.of(RBX, 12, 13, 14, 15, RBP);

  /** The JVM leaves 80 kB of stack to native code. */
  private static final int MOST_STACK = 48 << 10;

  private static final int PREFETCH_BYTES = 512;

  /** A trip with fewer instructions for each base loses more by a prefetch than it may gain. */
  private static final int PREFETCH_WORTH = 12;

  private final Width width;
  private final Places places;
  private final Map<Long, Value> constants = new LinkedHashMap<>();
  private final Map<Integer, Value> uniforms = new LinkedHashMap<>();

  /** Each variable, with its first value. */
  private final Map<Value, Value> variables = new LinkedHashMap<>();

  public Routine(Width width) {
    this.width = width;
    places = new Places(width);
  }

  public Trip trip() {
    return width == Width.WIDE ? new WideTrip(this) : new NarrowTrip(this);
  }

  /** These bits in every lane. */
  public Value constant(long bits) {
    if (!constants.containsKey(bits)) {
      constants.put(bits, invariant(new Address(Address.POOL, constants.size() * width.bytes)));
    }
    return constants.get(bits);
  }

  /** One of the caller's numbers in every lane. */
  public Value uniform(int index) {
    if (!uniforms.containsKey(index)) {
      uniforms.put(index, invariant(places.slot()));
    }
    return uniforms.get(index);
  }

  /** Memory that lasts from trip to trip, and starts with a constant. */
  public Address variable(long bits) {
    Address slot = places.slot();
    variables.put(invariant(slot), constant(bits));
    return slot;
  }

  private static Value invariant(Address address) {
    return new Value(Opcode.LOAD, List.of(), address, false);
  }

  /**
   * The code, or null if it would need too much stack.
   *
   * @param edge what runs in place of {@code inner} before {@code firstInner}, and after the
   *     position that the caller gives; all positions are in bytes
   */
  public @Nullable Executable assemble(Trip inner, @Nullable Trip edge, int firstInner) {
    List<Value> ordered = Ordering.of(inner.values, width);
    List<Value> residents = residents(ordered);
    for (Value value : inner.values) {
      if (value.address != null) {
        places.hold(value.address);
      }
    }
    Assembler code = new Assembler();
    Label start = new Label();
    Label top = new Label();
    Label outer = new Label();
    Label done = new Label();

    // The entry comes last, when the size of the frame is known.
    code.jump(start);
    code.bind(top);
    if (edge != null) {
      code.apply(Assembler.COMPARE, POSITION, firstInner);
      code.jumpIf(Assembler.LESS, outer);
      code.combine(Assembler.COMPARE, POSITION, LAST_INNER);
      code.jumpIf(Assembler.GREATER, outer);
    }
    prefetch(ordered, code);
    Registers.emit(width, ordered, residents, places, code, done);
    advance(code, top);
    if (edge != null) {
      code.jump(done);
      code.bind(outer);
      Registers.emit(width, edge.values, residents, places, code, done);
      advance(code, top);
    }
    code.bind(done);
    leave(code);
    code.bind(start);
    enter(code, residents);
    code.jump(top);
    return places.stackBytes() > MOST_STACK ? null : new Executable(pool(), code);
  }

  /** The most used constants and uniforms, which stay in registers. */
  private List<Value> residents(List<Value> trip) {
    Map<Value, Integer> uses = new HashMap<>();
    for (Value value : trip) {
      for (Value input : value.inputs) {
        uses.put(input, uses.getOrDefault(input, 0) + 1);
      }
    }
    List<Value> candidates = new ArrayList<>(constants.values());
    candidates.addAll(uniforms.values());
    candidates.retainAll(uses.keySet());
    candidates.sort((a, b) -> uses.getOrDefault(b, 0) - uses.getOrDefault(a, 0));
    return candidates.subList(0, Math.min(width.residents, candidates.size()));
  }

  /** Asks ahead for the furthest cells of each base; a stencil's other rows have been seen. */
  private void prefetch(List<Value> trip, Assembler code) {
    Map<Integer, Integer> furthest = new LinkedHashMap<>();
    for (Value value : trip) {
      Address address = value.address;
      if (address != null && address.base() >= 0 && value.ordered) {
        int known = furthest.getOrDefault(address.base(), Integer.MIN_VALUE);
        furthest.put(address.base(), Math.max(known, address.bytes()));
      }
    }
    if (trip.size() >= PREFETCH_WORTH * furthest.size()) {
      for (Map.Entry<Integer, Integer> stream : furthest.entrySet()) {
        Address ahead = new Address(stream.getKey(), stream.getValue() + PREFETCH_BYTES);
        code.prefetch(places.operand(ahead, code));
      }
    }
  }

  private void advance(Assembler code, Label top) {
    code.apply(Assembler.ADD, POSITION, width.bytes);
    code.combine(Assembler.COMPARE, POSITION, END);
    code.jumpIf(Assembler.LESS, top);
  }

  private void enter(Assembler code, List<Value> residents) {
    for (int register : SAVED) {
      code.push(register);
    }
    code.move(RBP, Operand.register(RSP));
    code.apply(Assembler.SUBTRACT, RSP, places.stackBytes());
    code.apply(Assembler.AND, RSP, -width.bytes);
    for (Map.Entry<Integer, Value> uniform : uniforms.entrySet()) {
      Operand number = Operand.memory(Places.UNIFORMS, uniform.getKey() * Double.BYTES);
      code.vector(width, Opcode.BROADCAST, 0, 0, number);
      code.vector(width, Opcode.STORE, 0, 0, place(uniform.getValue(), code));
    }
    for (Map.Entry<Value, Value> variable : variables.entrySet()) {
      code.vector(width, Opcode.LOAD, 0, 0, place(variable.getValue(), code));
      code.vector(width, Opcode.STORE, 0, 0, place(variable.getKey(), code));
    }
    for (int k = 0; k < residents.size(); k++) {
      code.vector(width, Opcode.LOAD, width.registers - 1 - k, 0, place(residents.get(k), code));
    }
    places.fetchBases(code);
  }

  private Operand place(Value invariant, Assembler code) {
    return places.operand(Objects.requireNonNull(invariant.address), code);
  }

  private static void leave(Assembler code) {
    code.move(RAX, Operand.register(POSITION));
    code.move(RSP, Operand.register(RBP));
    for (int register : SAVED.reversed()) {
      code.pop(register);
    }
    code.clearUpperHalves();
    code.leave();
  }

  private long[] pool() {
    long[] pool = new long[constants.size() * width.lanes];
    int size = 0;
    for (long bits : constants.keySet()) {
      for (int lane = 0; lane < width.lanes; lane++) {
        pool[size++] = bits;
      }
    }
    return pool;
  }
}
