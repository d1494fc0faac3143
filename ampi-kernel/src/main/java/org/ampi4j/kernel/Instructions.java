package org.ampi4j.kernel;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.NopInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/** Executes the instructions that do not jump, on nodes instead of numbers. */
final class Instructions {
  private final Tracer tracer;
  private final Graph graph;
  private final Heap heap;

  Instructions(Tracer tracer) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.heap = tracer.heap;
  }

  void execute(Instruction instruction, State state, Class<?> owner) {
    Node result = result(instruction, state, owner);
    if (result != null) {
      state.push(result);
    }
  }

  private @Nullable Node result(Instruction instruction, State state, Class<?> owner) {
    return switch (instruction) {
      case ConstantInstruction constant -> constant(constant);
      case LoadInstruction load -> local(state, load.slot());
      case OperatorInstruction operator ->
          operator.opcode() == Opcode.ARRAYLENGTH
              ? heap.length(state.pop(), state)
              : tracer.arithmetic.operate(operator.opcode(), state);
      case ConvertInstruction convert -> tracer.arithmetic.convert(state.pop(), convert.toType());
      case FieldInstruction access -> field(access, state, owner);
      case ArrayLoadInstruction load -> {
        Node index = state.pop();
        yield heap.readElement(load.typeKind(), state.pop(), index, state);
      }
      case InvokeInstruction call -> invoke(call, state, owner);
      case InvokeDynamicInstruction site -> tracer.calls.closure(site, state, owner);
      case NewObjectInstruction made ->
          allocate(Members.type(made.className().asSymbol(), owner), state);
      case NewPrimitiveArrayInstruction made ->
          heap.allocateArray(made.typeKind(), state.pop(), state);
      case NewReferenceArrayInstruction _ ->
          heap.allocateArray(TypeKind.REFERENCE, state.pop(), state);
      case TypeCheckInstruction check ->
          check.opcode() == Opcode.CHECKCAST
              ? state.pop()
              : isInstance(state.pop(), Members.type(check.type().asSymbol(), owner));
      default -> {
        change(instruction, state);
        yield null;
      }
    };
  }

  private void change(Instruction instruction, State state) {
    switch (instruction) {
      case StoreInstruction store -> state.locals[store.slot()] = state.pop();
      case IncrementInstruction add ->
          state.locals[add.slot()] =
              tracer.uniforms.apply(
                  "iadd", local(state, add.slot()), graph.constant(add.constant()));
      case ArrayStoreInstruction _ -> {
        List<Node> operands = state.pop(3);
        heap.writeElement(operands.get(0), operands.get(1), operands.get(2), state);
      }
      case StackInstruction shuffle -> shuffle(shuffle.opcode(), state);
      case NopInstruction _ -> {}
      default ->
          throw new Refusal(
              "the instruction " + instruction.opcode().name().toLowerCase(Locale.ROOT),
              "Do that before the kernel.");
    }
  }

  private Node constant(ConstantInstruction constant) {
    if (constant.opcode() == Opcode.ACONST_NULL) {
      return graph.initial(TypeKind.REFERENCE);
    }
    return switch (constant.constantValue()) {
      case Float single -> graph.constant(single.doubleValue());
      case String text -> graph.constant(text.intern());
      case Number number -> graph.constant(number);
      default -> throw new Refusal("a class literal", "Use it before the kernel.");
    };
  }

  private static Node local(State state, int slot) {
    Node value = state.locals[slot];
    if (value == null) {
      throw new Refusal(
          "a variable that holds an object and changes in a long loop",
          "Let only numbers change from trip to trip.");
    }
    return value;
  }

  private static void shuffle(Opcode opcode, State state) {
    // A float takes one word but is held as a double, so what moves one word moves one value.
    boolean wide = opcode == Opcode.POP2 || opcode.name().startsWith("DUP2");
    List<Node> top = wide ? state.popWords(2) : state.pop(1);
    List<Node> under =
        switch (opcode) {
          case DUP_X1, DUP2_X1, SWAP -> state.pop(1);
          case DUP_X2, DUP2_X2 -> state.popWords(2);
          default -> List.of();
        };
    if (opcode != Opcode.POP && opcode != Opcode.POP2) {
      state.stack.addAll(top);
      state.stack.addAll(under);
      if (opcode != Opcode.SWAP) {
        state.stack.addAll(top);
      }
    }
  }

  private @Nullable Node field(FieldInstruction access, State state, Class<?> owner) {
    Field field =
        Members.field(Members.type(access.owner().asSymbol(), owner), access.name().stringValue());
    return switch (access.opcode()) {
      case GETSTATIC -> heap.readStatic(field);
      case GETFIELD -> heap.read(field, state.pop(), state);
      default -> {
        Node value = state.pop();
        boolean isStatic = access.opcode() == Opcode.PUTSTATIC;
        heap.write(field, isStatic ? graph.initial(TypeKind.REFERENCE) : state.pop(), value, state);
        yield null;
      }
    };
  }

  private @Nullable Node invoke(InvokeInstruction call, State state, Class<?> owner) {
    Executable callee =
        Members.executable(
            Members.type(call.owner().asSymbol(), owner),
            call.name().stringValue(),
            call.type().stringValue());
    boolean isStatic = call.opcode() == Opcode.INVOKESTATIC;
    List<Node> arguments = state.pop(callee.getParameterCount() + (isStatic ? 0 : 1));
    return isStatic || call.opcode() == Opcode.INVOKESPECIAL
        ? tracer.calls.direct(callee, arguments, state)
        : tracer.calls.virtual((Method) callee, arguments, state);
  }

  private @Nullable Node allocate(Class<?> type, State state) {
    if (Throwable.class.isAssignableFrom(type)) {
      tracer.end(state, type, "throws " + type.getSimpleName());
      return null;
    }
    return heap.allocate(type, state);
  }

  private Node isInstance(Node object, Class<?> type) {
    if (object.op == Op.SELECT) {
      return graph.select(
          object.input(0), isInstance(object.input(1), type), isInstance(object.input(2), type));
    } else if (object.op == Op.FRESH && object.inputs.isEmpty()) {
      return graph.constant(type.isAssignableFrom(object.detail(Class.class)) ? 1 : 0);
    } else if (!object.isUniform()) {
      throw Heap.chosenByIndex();
    }
    Class<?> actual = tracer.uniforms.classOf(object);
    return graph.constant(actual != null && type.isAssignableFrom(actual) ? 1 : 0);
  }
}
