package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/** Traces calls: finds the method or lambda that a call reaches, and what it means in a body. */
final class Calls {
  /** The method that a lambda stands for, and how the JVM calls it. */
  private record Target(Executable callee, int kind) {}

  private static final Set<String> JDK_QUERIES =
      Set.of(
          "List.get",
          "List.size",
          "List.isEmpty",
          "List.getFirst",
          "List.getLast",
          "Enum.ordinal",
          "Double.doubleValue",
          "Float.floatValue",
          "Integer.intValue",
          "Long.longValue",
          "Boolean.booleanValue");

  private final Tracer tracer;
  private final Graph graph;
  private final Uniforms uniforms;
  private final Vocabulary vocabulary;

  Calls(Tracer tracer, Vocabulary vocabulary) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.uniforms = tracer.uniforms;
    this.vocabulary = vocabulary;
  }

  /** A call that dispatches on its first argument. Returns null if there is no result. */
  @Nullable Node virtual(Method declared, List<Node> arguments, State state) {
    Node receiver = arguments.getFirst();
    List<Node> rest = arguments.subList(1, arguments.size());
    boolean open = Modifier.isAbstract(declared.getModifiers());
    if (receiver.op == Op.SELECT) {
      return tracer.split(
          receiver,
          state,
          (chosen, path) -> virtual(declared, concat(List.of(chosen), rest), path));
    } else if (receiver.op == Op.CLOSURE) {
      return open
          ? lambda(receiver.detail(Target.class), concat(receiver.inputs, rest), declared, state)
          : direct(declared, arguments, state);
    }
    Class<?> type = tracer.heap.dereference(receiver, state);
    if (type == null) {
      return null;
    } else if (JDK_QUERIES.contains(name(declared))
        && Members.isJdk(declared.getDeclaringClass())) {
      return query(declared, arguments);
    } else if (type.isHidden()) {
      return open
          ? captured(receiver, type, declared, rest, state)
          : direct(declared, arguments, state);
    }
    return direct(Members.override(type, declared), arguments, state);
  }

  /** A call whose method is known. */
  @Nullable Node direct(Executable callee, List<Node> arguments, State state) {
    if (Members.isJdk(callee.getDeclaringClass())) {
      return jdk(callee, arguments, state);
    }
    Vocabulary.Role role = vocabulary.role(callee);
    return switch (role) {
      case READ -> tracer.operands.read(arguments, state);
      case PUT, ADD -> {
        tracer.operands.write(role == Vocabulary.Role.PUT ? Op.PUT : Op.ADD, arguments, state);
        yield null;
      }
      case QUERY -> query((Method) callee, arguments);
      case FORBIDDEN ->
          throw new Refusal(
              "a call of " + name(callee),
              "A body computes with doubles: it reads with at, and writes with put or add.");
      case ORDINARY -> tracer.inline(callee, arguments, state);
    };
  }

  private @Nullable Node jdk(Executable callee, List<Node> arguments, State state) {
    if (callee.getDeclaringClass() == Math.class && callee instanceof Method function) {
      return tracer.arithmetic.math(function, arguments, state);
    }
    boolean isStatic = Modifier.isStatic(callee.getModifiers());
    String name = name(callee);
    return switch (name) {
      case "new Object", "new Record" -> null;
      case "Objects.requireNonNull" -> {
        if (arguments.getFirst().isUniform()) {
          tracer.heap.dereference(arguments.getFirst(), state);
        }
        yield arguments.getFirst();
      }
      case String _ when isStatic && name.matches("Double.is(NaN|Finite|Infinite)") ->
          tracer.arithmetic.classify(callee.getName(), arguments.getFirst());
      default ->
          throw new Refusal(
              "a call of " + name,
              "Of the JDK a body can call the functions of Math; do the rest before the kernel.");
    };
  }

  private Node query(Method method, List<Node> arguments) {
    if (!Uniforms.allUniform(arguments)) {
      throw new Refusal(
          "a call of " + name(method) + " that depends on a loop index",
          "Keep such data in arrays of primitives.");
    }
    Class<?> result = method.getReturnType();
    return uniforms.derive(
        method,
        Uniforms.held(result),
        arguments,
        a ->
            Uniforms.hold(
                result, Members.invoke(method, a[0], Arrays.copyOfRange(a, 1, a.length))));
  }

  /** A lambda that the body makes. */
  Node closure(InvokeDynamicInstruction site, State state, Class<?> caller) {
    if (!site.bootstrapMethod().owner().displayName().equals("LambdaMetafactory")) {
      throw new Refusal(
          site.name().equalsString("makeConcatWithConstants")
              ? "the joining of strings"
              : "the dynamic call " + site.name(),
          "Do that before the kernel.");
    }
    DirectMethodHandleDesc handle = (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
    Class<?> owner = Members.type(handle.owner(), caller);
    Executable callee = Members.executable(owner, handle.methodName(), handle.lookupDescriptor());
    return graph.unique(
        tracer.scope,
        Op.CLOSURE,
        TypeKind.REFERENCE,
        new Target(callee, handle.refKind()),
        state.pop(site.typeSymbol().parameterCount()));
  }

  /** A lambda from outside the body, which tells its method and captures if it is serializable. */
  private @Nullable Node captured(
      Node lambda, Class<?> type, Method declared, List<Node> arguments, State state) {
    Method replace;
    try {
      replace = Members.opened(type.getDeclaredMethod("writeReplace"));
    } catch (NoSuchMethodException e) {
      throw new Refusal(
          "a call of " + name(declared) + " on a lambda that is not Serializable",
          "Let its interface extend Serializable, or use a class or a static method.");
    }
    Node form =
        uniforms.derive(
            replace, TypeKind.REFERENCE, List.of(lambda), a -> Members.invoke(replace, a[0]));
    SerializedLambda sample = (SerializedLambda) Objects.requireNonNull(uniforms.sample(form));
    Class<?> owner = Members.type(ClassDesc.ofInternalName(sample.getImplClass()), type);
    Executable callee =
        Members.executable(owner, sample.getImplMethodName(), sample.getImplMethodSignature());
    Target target = new Target(callee, sample.getImplMethodKind());
    List<Class<?>> types = parameters(target);
    List<Node> captures = new ArrayList<>();
    for (int k = 0; k < sample.getCapturedArgCount(); k++) {
      int position = k;
      Class<?> kind = types.get(k);
      Uniforms.Recipe recipe =
          a ->
              Uniforms.hold(
                  kind, ((SerializedLambda) Objects.requireNonNull(a[0])).getCapturedArg(position));
      captures.add(uniforms.derive(position, Uniforms.held(kind), List.of(form), recipe));
    }
    return lambda(target, concat(captures, arguments), declared, state);
  }

  private @Nullable Node lambda(Target target, List<Node> arguments, Method declared, State state) {
    if (!(target.callee instanceof Method method)) {
      throw new Refusal("a reference to a constructor", "Write it as a lambda.");
    }
    List<Class<?>> types = parameters(target);
    List<Node> adapted = new ArrayList<>();
    for (int k = 0; k < arguments.size(); k++) {
      adapted.add(adapt(arguments.get(k), types.get(k)));
    }
    boolean dispatches =
        target.kind == MethodHandleInfo.REF_invokeVirtual
            || target.kind == MethodHandleInfo.REF_invokeInterface;
    Node result = dispatches ? virtual(method, adapted, state) : direct(method, adapted, state);
    Class<?> wanted = declared.getReturnType();
    return result == null || wanted == void.class ? null : adapt(result, wanted);
  }

  /** A method reference may widen what it passes and returns. */
  private Node adapt(Node value, Class<?> type) {
    return value.type == Uniforms.held(type)
        ? value
        : tracer.arithmetic.convert(value, TypeKind.from(type));
  }

  private static List<Class<?>> parameters(Target target) {
    List<Class<?>> types = new ArrayList<>(List.of(target.callee.getParameterTypes()));
    if (!Modifier.isStatic(target.callee.getModifiers())) {
      types.addFirst(Object.class);
    }
    return types;
  }

  private static List<Node> concat(List<Node> first, List<Node> second) {
    List<Node> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  private static String name(Executable callee) {
    String owner = callee.getDeclaringClass().getSimpleName();
    return callee instanceof Method ? owner + "." + callee.getName() : "new " + owner;
  }
}
