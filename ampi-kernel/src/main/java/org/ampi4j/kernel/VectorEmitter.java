package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.kernel.Emitter.SEGMENT;
import static org.ampi4j.kernel.Emitter.STAGE;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import org.ampi4j.kernel.Node.Op;

/** Emits a stage on the Vector API: doubles are vectors, and conditions are masks. */
final class VectorEmitter {
  private static final ClassDesc DOUBLES = Vectors.type("DoubleVector");
  private static final ClassDesc LONGS = Vectors.type("LongVector");
  private static final ClassDesc VECTOR = Vectors.type("Vector");
  private static final ClassDesc MASK = Vectors.type("VectorMask");
  private static final ClassDesc SHUFFLE = Vectors.type("VectorShuffle");
  private static final ClassDesc SPECIES = Vectors.type("VectorSpecies");
  private static final ClassDesc BINARY = Vectors.type("VectorOperators$Binary");
  private static final ClassDesc ORDER = Emitter.describe(ByteOrder.class);
  private static final List<String> ARITIES = List.of("Unary", "Binary", "Ternary");

  private static final int MANY_USES = 4;

  /** Generated code reads it, as a constant. */
  static final Object ROTATION = Vectors.rotation();

  /** The address of a one that zeros follow. */
  private static final long FIRST = constants(Vectors.WIDTH, lane -> lane == 0 ? 1 : 0);

  /** The address of the indices that pick one vector's last lane, and then the next one's lanes. */
  private static final long SHIFT = constants(Vectors.WIDTH, lane -> Vectors.WIDTH - 1 + lane);

  private final Emitter emitter;
  private final CodeBuilder code;
  private final Section section;
  private final Lanes lanes;
  private final Map<Node, Integer> locals = new HashMap<>();

  /** For each derivative that is scaled, the mask of where it is not 0. */
  private final Map<Node, Integer> supports = new HashMap<>();

  /** For each {@code PREVIOUS}, its input in the last trip, rotated unless pairs are permuted. */
  private final Map<Node, Integer> carries = new HashMap<>();

  private final boolean guarded;

  private final int margin;

  /** Its {@link Witnesses}, until they have been checked. */
  private List<Node> unchecked;

  private int zero;

  /** The local with the indices that shift two vectors, or else with the mask of the first lane. */
  private int shift = -1;

  private VectorEmitter(Emitter emitter, Section section, Lanes lanes, boolean guarded) {
    this.emitter = emitter;
    this.code = emitter.code;
    this.section = section;
    this.lanes = lanes;
    this.guarded = guarded;
    unchecked = guarded ? List.of() : Witnesses.of(section);
    margin = section.margin(lanes);
  }

  private static long constants(int count, IntToDoubleFunction number) {
    double[] numbers = new double[count];
    Arrays.setAll(numbers, number);
    return Arena.global().allocateFrom(JAVA_DOUBLE, numbers).address();
  }

  static Stage stage(Section section, Lanes lanes, boolean guarded) {
    return StageClass.define(
        "VectorStage", emitter -> new VectorEmitter(emitter, section, lanes, guarded).emitAll());
  }

  private void emitAll() {
    emitter.returnIfEmpty();
    broadcast(code::dconst_0);
    zero = emitter.store(TypeKind.REFERENCE);
    emitter.prepare(Lane.ONES);
    section.exports.values().forEach(emitter::prepare);
    section.nodes.forEach(this::prepare);
    emitter.loop(
        Vectors.WIDTH,
        lanes.lead + lanes.overhang,
        () -> {
          section.varying().forEach(this::emit);
          stopAtNaN();
        });
  }

  private void prepare(Node node) {
    Lane source = section.imports.getOrDefault(node, lanes.of(node));
    if (source != null) {
      emitter.prepare(source);
    } else if (node.op == Op.PREVIOUS) {
      broadcast(() -> code.loadConstant(-0.0));
      carries.put(node, emitter.store(TypeKind.REFERENCE));
      if (shift < 0) {
        prepareShift();
      }
    } else if (node.isConstant(0.0)) {
      locals.put(node, zero);
    } else if (node.op == Op.CONSTANT && node.type == TypeKind.DOUBLE) {
      constant(node);
      define(node);
    } else if (!node.varying && node.op != Op.CONSTANT) {
      broadcast(() -> emitter.uniform(lanes.uniforms.indexOf(node)).daload());
      define(node);
    }
  }

  /** In a crowded loop the JIT broadcasts a literal anew for each use, but keeps what is loaded. */
  private void constant(Node node) {
    double number = node.detail(Double.class);
    long uses = section.nodes.stream().filter(user -> user.inputs.contains(node)).count();
    if (!guarded && uses >= MANY_USES) {
      load(() -> code.loadConstant(constants(Vectors.WIDTH, _ -> number)));
    } else {
      broadcast(() -> code.loadConstant(number));
    }
  }

  private void prepareShift() {
    if (Vectors.PERMUTES_PAIRS) {
      load(() -> code.loadConstant(SHIFT));
    } else {
      load(() -> code.loadConstant(FIRST));
      compare("NE", () -> code.aload(zero));
    }
    shift = emitter.store(TypeKind.REFERENCE);
  }

  /** Pops the value of a node from a vector, in which a condition is 1 or 0. */
  private void define(Node node) {
    if (node.type == TypeKind.BOOLEAN) {
      compare("NE", () -> code.aload(zero));
    }
    locals.put(node, emitter.store(TypeKind.REFERENCE));
  }

  private void push(Node node) {
    if (node.op == Op.INSIDE && !locals.containsKey(node)) {
      inside(node.number());
      locals.put(node, emitter.store(TypeKind.REFERENCE));
    }
    code.aload(Objects.requireNonNull(locals.get(node)));
  }

  private void inside(int shift) {
    load(() -> address(Lane.ONES.shifted(shift)));
    compare("NE", () -> code.aload(zero));
  }

  /** Replaces the lanes outside the piece by those of another vector, in a branch of its own. */
  private void clip(int shift, Runnable other) {
    if (!guarded) {
      return;
    }
    emitter.ifAtEdge(
        Vectors.WIDTH,
        margin,
        () -> {
          other.run();
          code.swap();
          inside(shift);
          blend();
        });
  }

  private void address(Lane lane) {
    emitter.address(lane.shifted(-lanes.lead));
  }

  /** A sum is NaN if a term is. */
  private void stopAtNaN() {
    if (unchecked.isEmpty()) {
      return;
    }
    push(unchecked.getFirst());
    unchecked.stream().skip(1).forEach(result -> lanewise("ADD", List.of(result)));
    int sum = emitter.store(TypeKind.REFERENCE);
    code.aload(sum);
    compare("NE", () -> code.aload(sum));
    code.invokevirtual(MASK, "trueCount", MethodTypeDesc.of(CD_int));
    emitter.stopIfTooMany();
    unchecked = List.of();
  }

  private void emit(Node node) {
    Lane source = section.imports.getOrDefault(node, lanes.of(node));
    if (node.isStore()) {
      stopAtNaN();
      store(node, Objects.requireNonNull(source));
    } else if (source != null) {
      load(() -> address(source));
      define(node);
    } else if (node.op != Op.INSIDE) {
      if (node.op == Op.CLIP) {
        push(node.input(0));
        clip(node.number(), () -> code.aload(zero));
      } else if (node.op == Op.PREVIOUS) {
        previous(node);
      } else if (!guarded && section.guards(node)) {
        compute(node, Lanewise.MULTIPLY);
      } else {
        compute(node, Objects.requireNonNull(Lanewise.of(node)));
      }
      locals.put(node, emitter.store(TypeKind.REFERENCE));
    }
    Lane exported = section.exports.get(node);
    if (exported != null) {
      push(node);
      storeTop(exported);
    }
  }

  private void previous(Node node) {
    int carry = Objects.requireNonNull(carries.get(node));
    if (Vectors.PERMUTES_PAIRS) {
      code.aload(shift).aload(carry);
      push(node.input(0));
      code.dup().astore(carry);
      code.invokevirtual(DOUBLES, "selectFrom", MethodTypeDesc.of(DOUBLES, VECTOR, VECTOR));
      return;
    }
    push(node.input(0));
    code.getstatic(Emitter.describe(VectorEmitter.class), "ROTATION", CD_Object).checkcast(SHUFFLE);
    code.invokevirtual(DOUBLES, "rearrange", MethodTypeDesc.of(DOUBLES, SHUFFLE));
    int rotated = emitter.store(TypeKind.REFERENCE);
    code.aload(rotated).aload(carry).aload(shift);
    blend();
    code.aload(rotated).astore(carry);
  }

  private void compute(Node node, Lanewise operation) {
    if (node.op == Op.DECIDE) {
      decide(node.input(0), node.input(1), node.input(2));
      return;
    }
    push(operation == Lanewise.SELECT ? node.input(2) : node.input(0));
    switch (operation) {
      case SELECT -> {
        push(node.input(1));
        push(node.input(0));
        blend();
      }
      case LESS, AT_MOST, EQUAL -> compare(operation.operator, () -> push(node.input(1)));
      case SCALE -> masked(operation.operator, node.input(1), () -> support(node.input(0)));
      case ADD_IF, SUBTRACT_IF ->
          masked(operation.operator, node.input(1), () -> push(node.input(2)));
      case SIGNIFICAND ->
          bitwise(List.of("AND", "OR"), Primitives.SIGN_AND_FRACTION, Primitives.ONE);
      case EXPONENT ->
          bitwise(List.of("LSHR", "OR"), Primitives.FRACTION_BITS, Primitives.INTEGERS);
      case TWO_TO -> bitwise(List.of("LSHL"), Primitives.FRACTION_BITS);
      default -> lanewise(operation.operator, node.inputsFrom(1));
    }
  }

  private void support(Node derivative) {
    if (!supports.containsKey(derivative)) {
      push(derivative);
      compare("NE", () -> code.aload(zero));
      supports.put(derivative, emitter.store(TypeKind.REFERENCE));
    }
    code.aload(supports.get(derivative));
  }

  /** (test and ifTrue) or (not test and ifFalse), without the parts that constants settle. */
  private void decide(Node test, Node ifTrue, Node ifFalse) {
    push(test);
    if (ifTrue.isConstant(true) || ifFalse.isConstant(false)) {
      combine(ifTrue.isConstant(true) ? "or" : "and", ifTrue.isConstant(true) ? ifFalse : ifTrue);
      return;
    }
    code.invokevirtual(MASK, "not", MethodTypeDesc.of(MASK));
    if (ifFalse.isConstant(true)) {
      combine("or", ifTrue);
      return;
    }
    combine("and", ifFalse);
    if (!ifTrue.isConstant(false)) {
      push(test);
      combine("and", ifTrue);
      code.invokevirtual(MASK, "or", MethodTypeDesc.of(MASK, MASK));
    }
  }

  /** A constant operand is the one that changes nothing. */
  private void combine(String operation, Node operand) {
    if (operand.op != Op.CONSTANT) {
      push(operand);
      code.invokevirtual(MASK, operation, MethodTypeDesc.of(MASK, MASK));
    }
  }

  /** Where a store is not taken, the cell gets back what it held. */
  private void store(Node store, Lane lane) {
    Node taken = store.input(0);
    Node value = store.input(1);
    if (store.op == Op.ADD) {
      load(() -> address(lane));
      if (taken.isConstant(true)) {
        lanewise("ADD", List.of(value));
      } else {
        masked("ADD", value, () -> push(taken));
      }
    } else if (taken.op == Op.INSIDE) {
      push(value);
      clip(taken.number(), () -> load(() -> address(lane)));
    } else if (taken.isConstant(true)) {
      push(value);
    } else {
      load(() -> address(lane));
      push(value);
      push(taken);
      blend();
    }
    storeTop(lane);
  }

  private void load(Runnable address) {
    code.getstatic(DOUBLES, "SPECIES_PREFERRED", SPECIES);
    place(address);
    code.invokestatic(
        DOUBLES, "fromMemorySegment", MethodTypeDesc.of(DOUBLES, SPECIES, SEGMENT, CD_long, ORDER));
  }

  private void storeTop(Lane lane) {
    place(() -> address(lane));
    code.invokevirtual(
        DOUBLES, "intoMemorySegment", MethodTypeDesc.of(CD_void, SEGMENT, CD_long, ORDER));
  }

  private void place(Runnable address) {
    code.getstatic(STAGE, "MEMORY", SEGMENT);
    address.run();
    code.getstatic(ORDER, ByteOrder.nativeOrder().toString(), ORDER);
  }

  private void broadcast(Runnable value) {
    code.getstatic(DOUBLES, "SPECIES_PREFERRED", SPECIES);
    value.run();
    code.invokestatic(DOUBLES, "broadcast", MethodTypeDesc.of(DOUBLES, SPECIES, CD_double));
  }

  private void lanewise(String operator, List<Node> others) {
    operator(operator);
    others.forEach(this::push);
    MethodTypeDesc type =
        MethodTypeDesc.of(DOUBLES, Collections.nCopies(others.size(), VECTOR))
            .insertParameterTypes(0, Vectors.type("VectorOperators$" + ARITIES.get(others.size())));
    code.invokevirtual(DOUBLES, "lanewise", type);
  }

  /** Outside the mask, the vector on the stack stays as it is. */
  private void masked(String operator, Node other, Runnable mask) {
    operator(operator);
    push(other);
    mask.run();
    code.invokevirtual(DOUBLES, "lanewise", MethodTypeDesc.of(DOUBLES, BINARY, VECTOR, MASK));
  }

  private void bitwise(List<String> operators, long... operands) {
    code.invokevirtual(DOUBLES, "reinterpretAsLongs", MethodTypeDesc.of(LONGS));
    for (int k = 0; k < operands.length; k++) {
      operator(operators.get(k));
      code.loadConstant(operands[k]);
      code.invokevirtual(LONGS, "lanewise", MethodTypeDesc.of(LONGS, BINARY, CD_long));
    }
    code.invokevirtual(LONGS, "reinterpretAsDoubles", MethodTypeDesc.of(DOUBLES));
  }

  private void compare(String operator, Runnable other) {
    operator(operator);
    other.run();
    code.invokevirtual(
        DOUBLES,
        "compare",
        MethodTypeDesc.of(MASK, Vectors.type("VectorOperators$Comparison"), VECTOR));
  }

  private void operator(String name) {
    code.getstatic(Vectors.type("VectorOperators"), name, Vectors.operatorType(name));
  }

  private void blend() {
    code.invokevirtual(DOUBLES, "blend", MethodTypeDesc.of(DOUBLES, VECTOR, MASK));
  }
}
