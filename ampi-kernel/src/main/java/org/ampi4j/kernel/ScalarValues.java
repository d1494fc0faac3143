package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static org.ampi4j.kernel.Emitter.FRAME;
import static org.ampi4j.kernel.Emitter.describe;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.ampi4j.kernel.Node.Op;

/**
 * Emits pure scalar values, each into a local of its own. Operations are instructions and not
 * calls, since memory accesses use up the JIT's budget for inlining.
 */
final class ScalarValues {
  private static final Map<String, Opcode> OPCODES =
      Arrays.stream(Opcode.values())
          .filter(
              opcode ->
                  opcode.kind() == Opcode.Kind.OPERATOR || opcode.kind() == Opcode.Kind.CONVERT)
          .collect(
              Collectors.toUnmodifiableMap(
                  opcode -> opcode.name().toLowerCase(Locale.ROOT), opcode -> opcode));

  private static final Map<String, Class<?>> ARRAYS =
      Map.of(
          "daload",
          double[].class,
          "iaload",
          int[].class,
          "laload",
          long[].class,
          "aaload",
          Object[].class);

  private final Emitter emitter;
  private final CodeBuilder code;
  private final Set<Node> shared;
  private final Map<Node, Integer> locals = new HashMap<>();

  /** The {@code shared} values are kept in fields. */
  ScalarValues(Emitter emitter, Set<Node> shared) {
    this.emitter = emitter;
    this.code = emitter.code;
    this.shared = shared;
  }

  void push(Node node) {
    if (shared.contains(node)) {
      emitter.owner.access(code.aload(0), Opcode.GETFIELD, node);
    } else if (node.op != Op.CONSTANT) {
      code.loadLocal(node.type, Objects.requireNonNull(locals.get(node)));
    } else if (node.detail() instanceof Boolean truth) {
      code.loadConstant(truth ? 1 : 0);
    } else {
      code.loadConstant((ConstantDesc) node.detail());
    }
  }

  /** Pops the value of a node. */
  void pop(Node node) {
    int local = locals.computeIfAbsent(node, _ -> code.allocateLocal(node.type));
    code.storeLocal(node.type, local);
    if (shared.contains(node)) {
      emitter.owner.access(code.aload(0).loadLocal(node.type, local), Opcode.PUTFIELD, node);
    }
  }

  /** Pushes the result of a parameter, an index, a selection or a primitive. */
  void compute(Node node) {
    switch (node.op) {
      case PARAMETER -> parameter(node);
      case INDEX -> {
        if (node.number() == Node.INNER) {
          emitter.innerIndex();
        } else {
          emitter.frame().getfield(FRAME, node.number() == 0 ? "k" : "j", CD_int);
        }
      }
      case DECIDE, SELECT ->
          choose(
              otherwise -> unless(node.input(0), otherwise),
              () -> push(node.input(1)),
              () -> push(node.input(2)));
      default -> apply(node);
    }
  }

  /** Jumps if a condition is false. */
  void unless(Node condition, Label target) {
    if (!condition.isConstant(true)) {
      push(condition);
      code.ifeq(target);
    }
  }

  /** Emits {@code first}, or else {@code second} if {@code test} jumps to its label. */
  void choose(Consumer<Label> test, Runnable first, Runnable second) {
    Label otherwise = code.newLabel();
    Label done = code.newLabel();
    test.accept(otherwise);
    first.run();
    code.goto_(done).labelBinding(otherwise);
    second.run();
    code.labelBinding(done);
  }

  /** Jumps unless an index is at least 0 and less than what {@code length} pushes. */
  void unlessWithin(Node index, Runnable length, Label target) {
    // An intrinsic, which the JIT merges with equal comparisons and with its own check of an index.
    push(index);
    length.run();
    code.invokestatic(CD_Integer, "compareUnsigned", MethodTypeDesc.of(CD_int, CD_int, CD_int));
    code.ifge(target);
  }

  private void parameter(Node node) {
    emitter
        .frame()
        .getfield(FRAME, "values", CD_Object.arrayType())
        .loadConstant(node.number())
        .aaload();
    if (node.type != TypeKind.REFERENCE) {
      ClassDesc primitive = node.type.upperBound();
      ClassDesc box =
          describe(
              MethodType.fromMethodDescriptorString("()" + primitive.descriptorString(), null)
                  .wrap()
                  .returnType());
      code.checkcast(box)
          .invokevirtual(box, primitive.displayName() + "Value", MethodTypeDesc.of(primitive));
    }
  }

  private void apply(Node node) {
    String name = node.primitive().name();
    Class<?> array = ARRAYS.get(name);
    if (array != null) {
      element(node, describe(array));
    } else if (name.equals("ilength") || name.equals("dlength")) {
      push(node.input(0));
      code.checkcast(describe(name.equals("ilength") ? int[].class : double[].class)).arraylength();
    } else if (name.equals("scale")) {
      scale(node.input(0), node.input(1));
    } else if (node.type == TypeKind.BOOLEAN) {
      choose(otherwise -> compare(node, otherwise), code::iconst_1, code::iconst_0);
    } else {
      node.inputs.forEach(this::push);
      operate(node.primitive());
    }
  }

  private void operate(Primitive primitive) {
    Opcode opcode = OPCODES.get(primitive.name());
    Method method = primitive.method();
    if (opcode == Opcode.D2F) {
      code.d2f().f2d();
    } else if (opcode == null) {
      code.invokestatic(
          describe(method.getDeclaringClass()),
          method.getName(),
          MethodTypeDesc.ofDescriptor(Members.descriptor(method)));
    } else if (opcode.kind() == Opcode.Kind.CONVERT) {
      code.with(ConvertInstruction.of(opcode));
    } else {
      code.with(OperatorInstruction.of(opcode));
    }
  }

  private void compare(Node test, Label otherwise) {
    test.inputs.forEach(this::push);
    switch (test.primitive().name()) {
      case "ilt" -> code.if_icmpge(otherwise);
      case "ieq" -> code.if_icmpne(otherwise);
      case "llt" -> code.lcmp().ifge(otherwise);
      case "leq" -> code.lcmp().ifne(otherwise);
      case "dlt" -> code.dcmpg().ifge(otherwise);
      case "dle" -> code.dcmpg().ifgt(otherwise);
      default -> code.dcmpg().ifne(otherwise);
    }
  }

  private void scale(Node derivative, Node partial) {
    choose(
        zero -> {
          push(derivative);
          code.dconst_0().dcmpg().ifeq(zero);
        },
        () -> {
          push(derivative);
          push(partial);
          code.dmul();
        },
        () -> push(derivative));
  }

  /** An element of a Java array, or 0 if there is none. */
  private void element(Node node, ClassDesc type) {
    Runnable array =
        () -> {
          push(node.input(0));
          code.checkcast(type);
        };
    choose(
        missing -> {
          push(node.input(0));
          code.ifnull(missing);
          unlessWithin(
              node.input(1),
              () -> {
                array.run();
                code.arraylength();
              },
              missing);
        },
        () -> {
          array.run();
          push(node.input(1));
          code.arrayLoad(node.type);
        },
        () -> {
          switch (node.type) {
            case DOUBLE -> code.dconst_0();
            case LONG -> code.lconst_0();
            case INT -> code.iconst_0();
            default -> code.aconst_null();
          }
        });
  }
}
