package org.ampi4j.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The instructions of one method, numbered from 0, with its lines and loops. */
final class MethodCode {
  final Class<?> owner;
  final List<Instruction> instructions = new ArrayList<>();
  final boolean catches;

  /** One past the method's locals: a return stores there and jumps past the last instruction. */
  final int resultSlot;

  private final String file;
  private final List<Integer> lines = new ArrayList<>();
  private final Map<Label, Integer> positions = new HashMap<>();
  private final NavigableMap<Integer, Integer> loopEnds = new TreeMap<>();

  MethodCode(Executable method, ClassModel model) {
    owner = method.getDeclaringClass();
    file =
        model
            .findAttribute(Attributes.sourceFile())
            .map(source -> source.sourceFile().stringValue())
            .orElse(owner.getName());
    CodeAttribute code = code(method, model);
    catches = !code.exceptionHandlers().isEmpty();
    resultSlot = code.maxLocals();
    int line = 0;
    for (CodeElement element : code) {
      if (element instanceof LineNumber number) {
        line = number.line();
      } else if (element instanceof LabelTarget target) {
        positions.put(target.label(), instructions.size());
      } else if (element instanceof Instruction instruction) {
        instructions.add(instruction);
        lines.add(line);
      }
    }
    findLoops();
  }

  static byte[] classFile(Class<?> type) {
    String resource = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(resource)) {
      if (in == null) {
        throw new Refusal(
            "the class " + type.getName() + ", whose loader does not give out its class file",
            "Put the body in a class on the class path.");
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CodeAttribute code(Executable method, ClassModel model) {
    String name = method instanceof Method ? method.getName() : "<init>";
    String descriptor = Members.descriptor(method);
    for (MethodModel candidate : model.methods()) {
      if (candidate.methodName().equalsString(name)
          && candidate.methodType().equalsString(descriptor)
          && candidate.code().orElse(null) instanceof CodeAttribute code) {
        return code;
      }
    }
    throw new Refusal("the method " + name + ", which has no bytecode", "Write it in Java.");
  }

  private void findLoops() {
    for (int at = 0; at < instructions.size(); at++) {
      for (Label label : targets(instructions.get(at))) {
        if (position(label) <= at) {
          loopEnds.put(position(label), at);
        }
      }
    }
    // An inner loop's exit can be the outer loop's only jump back, from before the inner's end.
    for (int header : List.copyOf(loopEnds.descendingKeySet())) {
      for (int end : List.copyOf(loopEnds.subMap(header, false, loopEnd(header), true).values())) {
        loopEnds.merge(header, end, Math::max);
      }
    }
  }

  private static List<Label> targets(Instruction instruction) {
    return switch (instruction) {
      case BranchInstruction branch -> List.of(branch.target());
      case TableSwitchInstruction table -> targets(table.cases(), table.defaultTarget());
      case LookupSwitchInstruction lookup -> targets(lookup.cases(), lookup.defaultTarget());
      default -> List.of();
    };
  }

  private static List<Label> targets(List<SwitchCase> cases, Label otherwise) {
    List<Label> targets = new ArrayList<>(List.of(otherwise));
    cases.forEach(option -> targets.add(option.target()));
    return targets;
  }

  int position(Label label) {
    return Objects.requireNonNull(positions.get(label));
  }

  /** The last instruction of the loop that starts at {@code header}, or -1 if none does. */
  int loopEnd(int header) {
    return loopEnds.getOrDefault(header, -1);
  }

  /** The locals that the loop at {@code header} assigns. */
  BitSet assignedIn(int header) {
    BitSet slots = new BitSet();
    for (Instruction instruction : instructions.subList(header, loopEnd(header) + 1)) {
      if (instruction instanceof StoreInstruction store) {
        slots.set(store.slot());
      } else if (instruction instanceof IncrementInstruction increment) {
        slots.set(increment.slot());
      }
    }
    slots.set(resultSlot);
    return slots;
  }

  String site(int at) {
    return file + ":" + lines.get(at);
  }
}
