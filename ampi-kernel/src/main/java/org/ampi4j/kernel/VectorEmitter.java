package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.ampi4j.kernel.Emitter.SEGMENT;
import static org.ampi4j.kernel.Emitter.STAGE;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;

/** Emits a stage on the Vector API: doubles are vectors, and conditions are masks. */
final class VectorEmitter {
  private static final ClassDesc DOUBLES = Vectors.type("DoubleVector");
  private static final ClassDesc VECTOR = Vectors.type("Vector");
  private static final ClassDesc MASK = Vectors.type("VectorMask");
  private static final ClassDesc SPECIES = Vectors.type("VectorSpecies");
  private static final ClassDesc ORDER = Emitter.describe(ByteOrder.class);
  private static final List<String> ARITIES = List.of("Unary", "Binary", "Ternary");

  private final Emitter emitter;
  private final CodeBuilder code;
  private final Section section;
  private final Lanes lanes;
  private final Map<Node, Integer> locals = new HashMap<>();

  /** For each derivative that is scaled, the mask of where it is 0. */
  private final Map<Node, Integer> vanishes = new HashMap<>();

  private final int zero;

  private VectorEmitter(Emitter emitter, Section section, Lanes lanes) {
    this.emitter = emitter;
    this.code = emitter.code;
    this.section = section;
    this.lanes = lanes;
    broadcast(code::dconst_0);
    zero = emitter.store(TypeKind.REFERENCE);
  }

  static Stage stage(Section section, Lanes lanes) {
    return Emitter.stage(
        "VectorStage", emitter -> new VectorEmitter(emitter, section, lanes).emitAll());
  }

  private void emitAll() {
    ScalarEmitter scalar = new ScalarEmitter(emitter, section, lanes, false);
    scalar.prologue();
    List<Node> varying = section.nodes.stream().filter(node -> node.varying).toList();
    for (Node node : varying) {
      for (Node input : section.imports.containsKey(node) ? List.<Node>of() : node.inputs) {
        boolean spread =
            input.type == TypeKind.DOUBLE
                || (input.type == TypeKind.BOOLEAN && input.op != Op.CONSTANT);
        if (spread && !input.varying && !locals.containsKey(input)) {
          spread(input, scalar.values);
        }
      }
    }
    emitter.loop(Vectors.WIDTH, () -> varying.forEach(this::emit));
  }

  private void spread(Node node, ScalarValues scalars) {
    if (node.isConstant(0.0)) {
      locals.put(node, zero);
      return;
    }
    broadcast(
        () -> {
          scalars.push(node);
          code.conversion(node.type.asLoadable(), TypeKind.DOUBLE);
        });
    define(node);
  }

  /** Pops the value of a node from a vector, in which a condition is 1 or 0. */
  private void define(Node node) {
    if (node.type == TypeKind.BOOLEAN) {
      compare("NE", () -> code.aload(zero));
    }
    locals.put(node, emitter.store(TypeKind.REFERENCE));
  }

  private void push(Node node) {
    code.aload(Objects.requireNonNull(locals.get(node)));
  }

  private void emit(Node node) {
    Lane source = section.imports.getOrDefault(node, lanes.of(node));
    if (node.isStore()) {
      store(node, Objects.requireNonNull(source));
    } else if (source != null) {
      load(source);
      define(node);
    } else {
      compute(node);
      locals.put(node, emitter.store(TypeKind.REFERENCE));
    }
    Lane exported = section.exports.get(node);
    if (exported != null) {
      push(node);
      storeTop(exported);
    }
  }

  private void compute(Node node) {
    if (node.op == Op.DECIDE) {
      decide(node.input(0), node.input(1), node.input(2));
    } else if (node.op == Op.SELECT) {
      push(node.input(2));
      push(node.input(1));
      push(node.input(0));
      blend();
    } else if (node.type == TypeKind.BOOLEAN) {
      push(node.input(0));
      compare(Vectors.operator(node.primitive().name()), () -> push(node.input(1)));
    } else {
      push(node.input(0));
      lanewise(Vectors.operator(node.primitive().name()), node.inputsFrom(1));
      if (node.applies("scale")) {
        code.aload(zero);
        vanishing(node.input(0));
        blend();
      }
    }
  }

  private void vanishing(Node derivative) {
    if (!vanishes.containsKey(derivative)) {
      push(derivative);
      compare("EQ", () -> code.aload(zero));
      vanishes.put(derivative, emitter.store(TypeKind.REFERENCE));
    }
    code.aload(vanishes.get(derivative));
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
    boolean masked = !taken.isConstant(true);
    if (masked || store.op == Op.ADD) {
      load(lane);
    }
    if (store.op == Op.PUT) {
      push(store.input(1));
    } else {
      if (masked) {
        code.dup();
      }
      lanewise("ADD", List.of(store.input(1)));
    }
    if (masked) {
      push(taken);
      blend();
    }
    storeTop(lane);
  }

  private void load(Lane lane) {
    code.getstatic(DOUBLES, "SPECIES_PREFERRED", SPECIES);
    place(lane);
    code.invokestatic(
        DOUBLES, "fromMemorySegment", MethodTypeDesc.of(DOUBLES, SPECIES, SEGMENT, CD_long, ORDER));
  }

  private void storeTop(Lane lane) {
    place(lane);
    code.invokevirtual(
        DOUBLES, "intoMemorySegment", MethodTypeDesc.of(CD_void, SEGMENT, CD_long, ORDER));
  }

  private void place(Lane lane) {
    code.getstatic(STAGE, "MEMORY", SEGMENT);
    emitter.address(lane);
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
