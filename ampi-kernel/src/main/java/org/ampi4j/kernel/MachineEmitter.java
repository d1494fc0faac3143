package org.ampi4j.kernel;

import static org.ampi4j.kernel.x86.Opcode.ADD;
import static org.ampi4j.kernel.x86.Opcode.AND;
import static org.ampi4j.kernel.x86.Opcode.GREATER;
import static org.ampi4j.kernel.x86.Opcode.LESSER;
import static org.ampi4j.kernel.x86.Opcode.MULTIPLY;
import static org.ampi4j.kernel.x86.Opcode.OR;
import static org.ampi4j.kernel.x86.Opcode.SHIFT_LEFT;
import static org.ampi4j.kernel.x86.Opcode.SHIFT_RIGHT;
import static org.ampi4j.kernel.x86.Opcode.SUBTRACT;
import static org.ampi4j.kernel.x86.Opcode.UNEQUAL;
import static org.ampi4j.kernel.x86.Opcode.UNORDERED;
import static org.ampi4j.kernel.x86.Opcode.XOR;

import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.ampi4j.kernel.x86.Address;
import org.ampi4j.kernel.x86.Opcode;
import org.ampi4j.kernel.x86.Routine;
import org.ampi4j.kernel.x86.Trip;
import org.ampi4j.kernel.x86.Value;

/** Chooses the instructions for one vector of a stage; conditions are masks. */
final class MachineEmitter {
  private static final long SIGN = Long.MIN_VALUE;

  private final Section section;
  private final Lanes lanes;
  private final Routine routine;
  private final boolean guarded;
  private final Map<Node, Address> carries;
  private final boolean atEdge;
  private final Trip trip;
  private final Map<Node, Value> values = new HashMap<>();
  private final Map<Value, Value> supports = new HashMap<>();

  /** Its {@link Witnesses}, until they have been checked. */
  private List<Node> unchecked;

  /**
   * @param carries for each {@code PREVIOUS}, where the trips leave its input
   * @param atEdge whether the vector may reach past the ends of the piece
   */
  MachineEmitter(
      Section section,
      Lanes lanes,
      boolean guarded,
      Routine routine,
      Map<Node, Address> carries,
      boolean atEdge) {
    this.section = section;
    this.lanes = lanes;
    this.guarded = guarded;
    this.routine = routine;
    this.carries = carries;
    this.atEdge = atEdge;
    trip = routine.trip();
    unchecked = guarded ? List.of() : Witnesses.of(section);
  }

  Trip trip() {
    for (Node node : section.nodes) {
      if (node.isStore()) {
        stopAtNaN();
      }
      emit(node);
    }
    stopAtNaN();
    for (Map.Entry<Node, Address> carry : carries.entrySet()) {
      trip.store(carry.getValue(), input(carry.getKey(), 0));
    }
    return trip;
  }

  private void emit(Node node) {
    if (node.isStore()) {
      store(node, address(Objects.requireNonNull(lanes.of(node))));
      return;
    }
    Value value = define(node);
    values.put(node, value);
    Lane exported = section.exports.get(node);
    if (exported != null) {
      trip.write(address(exported), value);
    }
  }

  private Value define(Node node) {
    Lane imported = section.imports.get(node);
    Lane source = lanes.of(node);
    if (imported != null) {
      return asHeld(node, trip.read(address(imported)));
    } else if (source != null) {
      return trip.load(address(source));
    } else if (node.op == Op.CONSTANT) {
      return node.type == TypeKind.BOOLEAN
          ? trip.truth(node.isConstant(true))
          : routine.constant(Double.doubleToRawLongBits(Lanes.number(node.detail())));
    } else if (!node.varying) {
      return asHeld(node, routine.uniform(lanes.uniforms.indexOf(node)));
    } else if (node.op == Op.INSIDE) {
      return inside(node.number());
    } else if (node.op == Op.CLIP) {
      return trip.select(inside(node.number()), input(node, 0), routine.constant(0));
    } else if (node.op == Op.PREVIOUS) {
      return previous(node);
    } else if (!guarded && section.guards(node)) {
      return trip.apply(MULTIPLY, input(node, 0), input(node, 1));
    }
    return compute(node);
  }

  /** In memory, a condition is 1 or 0. */
  private Value asHeld(Node node, Value stored) {
    return node.type == TypeKind.BOOLEAN ? support(stored) : stored;
  }

  private Value inside(int shift) {
    return atEdge ? support(trip.read(address(Lane.ONES.shifted(shift)))) : trip.truth(true);
  }

  /** Where a number is not 0. */
  private Value support(Value number) {
    if (!supports.containsKey(number)) {
      supports.put(number, with(UNEQUAL, number, 0));
    }
    return supports.get(number);
  }

  private Value previous(Node node) {
    if (!carries.containsKey(node)) {
      carries.put(node, routine.variable(SIGN));
    }
    return trip.straddle(trip.load(carries.get(node)), input(node, 0));
  }

  private Value compute(Node node) {
    Value a = input(node, 0);
    Value b = input(node, Math.min(1, node.inputs.size() - 1));
    Value c = input(node, node.inputs.size() - 1);
    return switch (Objects.requireNonNull(Lanewise.of(node))) {
      case ADD -> trip.apply(ADD, a, b);
      case SUBTRACT -> trip.apply(SUBTRACT, a, b);
      case MULTIPLY -> trip.apply(MULTIPLY, a, b);
      case DIVIDE -> trip.apply(Opcode.DIVIDE, a, b);
      case NEGATE -> with(XOR, a, SIGN);
      case ABS -> with(AND, a, ~SIGN);
      // The two orders differ for zeros of both signs, and for a NaN.
      case MIN -> trip.apply(OR, trip.apply(LESSER, a, b), trip.apply(LESSER, b, a));
      case MAX ->
          trip.select(
              trip.apply(UNORDERED, a, b),
              routine.constant(-1),
              trip.apply(AND, trip.apply(GREATER, a, b), trip.apply(GREATER, b, a)));
      case SQRT -> trip.apply(Opcode.SQRT, a);
      case FMA -> trip.apply(Opcode.FMA, a, b, c);
      case LESS -> trip.apply(Opcode.LESS, a, b);
      case AT_MOST -> trip.apply(Opcode.AT_MOST, a, b);
      case EQUAL -> trip.apply(Opcode.EQUAL, a, b);
      case SCALE -> trip.multiplyIf(a, b, support(a));
      case ADD_IF -> trip.addIf(a, b, c);
      case SUBTRACT_IF -> trip.subtractIf(a, b, c);
      case SIGNIFICAND -> with(OR, with(AND, a, Primitives.SIGN_AND_FRACTION), Primitives.ONE);
      case EXPONENT ->
          with(OR, with(SHIFT_RIGHT, a, Primitives.FRACTION_BITS), Primitives.INTEGERS);
      case TWO_TO -> with(SHIFT_LEFT, a, Primitives.FRACTION_BITS);
      case SELECT -> node.type == TypeKind.BOOLEAN ? trip.decide(a, b, c) : trip.select(a, b, c);
    };
  }

  private Value with(Opcode opcode, Value value, long bits) {
    return trip.apply(opcode, value, routine.constant(bits));
  }

  private void store(Node store, Address cells) {
    Value taken = input(store, 0);
    Value value = input(store, 1);
    if (store.op == Op.ADD) {
      trip.store(cells, trip.addIf(trip.load(cells), value, taken));
    } else {
      trip.storeIf(cells, value, taken);
    }
  }

  /** By the sum that the other tiers take, so that all stop at the same vector. */
  private void stopAtNaN() {
    Value sum = null;
    for (Node witness : unchecked) {
      sum = sum == null ? value(witness) : trip.apply(ADD, sum, value(witness));
    }
    if (sum != null) {
      trip.stopAtNaN(sum);
    }
    unchecked = List.of();
  }

  private Value value(Node node) {
    return Objects.requireNonNull(values.get(node));
  }

  private Value input(Node node, int position) {
    return value(node.input(position));
  }

  private Address address(Lane lane) {
    return new Address(lane.base(), Math.toIntExact(lane.shifted(-lanes.lead).bytes()));
  }
}
