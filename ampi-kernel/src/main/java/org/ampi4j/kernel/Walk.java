package org.ampi4j.kernel;

import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows every path through one call of a method. Paths wait at their targets and the earliest
 * goes on, so the arms of a branch join before the code after them is traced.
 */
final class Walk {
  private static final int MOST_UNROLLED_TRIPS = 32;
  private static final int MOST_UNROLLED_NODES = 1500;

  private final Tracer tracer;
  private final Graph graph;
  final MethodCode code;
  private int at;

  Walk(Tracer tracer, MethodCode code) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.code = code;
  }

  String site() {
    return code.site(at);
  }

  /** The state on return, or null if every path throws. */
  @Nullable State run(State entry) {
    if (code.catches) {
      throw new Refusal("a method with try or synchronized", "Test with if instead.");
    }
    int end = code.instructions.size();
    return region(0, end - 1, entry, false, null).get(end);
  }

  /**
   * Traces the instructions from {@code first} to {@code last} once, and returns the paths that
   * leave them, by target. A path back to the start of a loop's trip counts as leaving.
   */
  NavigableMap<Integer, State> region(
      int first, int last, State entry, boolean trip, @Nullable RolledLoop rolled) {
    NavigableMap<Integer, State> waiting = new TreeMap<>(Map.of(first, entry));
    NavigableMap<Integer, State> leaving = new TreeMap<>();
    while (!waiting.isEmpty()) {
      Map.Entry<Integer, State> earliest = waiting.pollFirstEntry();
      at = earliest.getKey();
      boolean loops = code.loopEnd(at) >= 0 && !(trip && at == first);
      NavigableMap<Integer, State> next =
          loops ? loop(at, earliest.getValue()) : step(earliest.getValue());
      if (rolled != null && waiting.isEmpty() && leaving.isEmpty()) {
        rolled.adoptTest(next);
      }
      next.forEach(
          (target, state) ->
              join(target > first && target <= last ? waiting : leaving, target, state));
    }
    return leaving;
  }

  void join(Map<Integer, State> paths, int target, State state) {
    if (!state.taken.is(graph.never)) {
      paths.merge(target, state, (a, b) -> a.join(b, graph));
    }
  }

  /** Unrolls a short loop. A longer one starts the trace again, to stay a loop. */
  private NavigableMap<Integer, State> loop(int header, State entry) {
    String name = tracer.site() + "@" + header;
    if (tracer.rolled.contains(name)) {
      return new RolledLoop(tracer, this, header).trace(entry);
    }
    NavigableMap<Integer, State> exits = new TreeMap<>();
    int size = graph.size();
    State state = entry;
    for (int trips = 0; state != null; trips++) {
      if (trips > MOST_UNROLLED_TRIPS || (trips > 1 && graph.size() - size > MOST_UNROLLED_NODES)) {
        throw new Tracer.Roll(name);
      }
      NavigableMap<Integer, State> leaving =
          region(header, code.loopEnd(header), state, true, null);
      state = leaving.remove(header);
      leaving.forEach((target, exit) -> join(exits, target, exit));
    }
    return exits;
  }

  private NavigableMap<Integer, State> step(State state) {
    NavigableMap<Integer, State> next = new TreeMap<>();
    Instruction instruction = code.instructions.get(at);
    switch (instruction) {
      case BranchInstruction branch -> {
        Opcode opcode = branch.opcode();
        boolean always = opcode == Opcode.GOTO || opcode == Opcode.GOTO_W;
        Node jumps = always ? graph.always : tracer.arithmetic.condition(opcode, state);
        divert(state, jumps, branch.target(), next);
        join(next, at + 1, state);
      }
      case TableSwitchInstruction table ->
          dispatch(state, table.cases(), table.defaultTarget(), next);
      case LookupSwitchInstruction lookup ->
          dispatch(state, lookup.cases(), lookup.defaultTarget(), next);
      case ReturnInstruction exit -> {
        state.locals[code.resultSlot] = exit.typeKind() == TypeKind.VOID ? null : state.pop();
        state.stack.clear();
        join(next, code.instructions.size(), state);
      }
      default -> {
        tracer.instructions.execute(instruction, state, code.owner);
        join(next, at + 1, state);
      }
    }
    return next;
  }

  private void dispatch(
      State state, List<SwitchCase> cases, Label otherwise, Map<Integer, State> next) {
    Node key = state.pop();
    for (SwitchCase option : cases) {
      Node matches = tracer.arithmetic.equal(key, graph.constant(option.caseValue()));
      divert(state, matches, option.target(), next);
    }
    divert(state, graph.always, otherwise, next);
  }

  /** Sends the iterations that meet a condition to a target, and leaves the rest in the state. */
  private void divert(State state, Node condition, Label target, Map<Integer, State> next) {
    join(next, code.position(target), state.fork(graph.logic.and(state.taken, condition)));
    state.taken = graph.logic.and(state.taken, graph.logic.not(condition));
  }
}
