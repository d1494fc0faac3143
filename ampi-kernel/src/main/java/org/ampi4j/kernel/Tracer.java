package org.ampi4j.kernel;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.TypeKind;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Executes a body's bytecode symbolically, into the statements of one iteration: helpers inlined,
 * branches turned into selections, and whatever came from outside turned into parameters.
 */
final class Tracer {
  /** Starts the trace again, with one more loop that is not unrolled. */
  static final class Roll extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String loop;

    Roll(String loop) {
      super(loop, null, false, false);
      this.loop = loop;
    }
  }

  /** Something traced once for each object that a selection may give. */
  interface Arm {
    @Nullable Node trace(Node object, State path);
  }

  private static final int DEEPEST_CALL = 40;
  private static final int MOST_NODES = 50_000;

  final Graph graph = new Graph();
  final Uniforms uniforms;
  final Arithmetic arithmetic;
  final Heap heap;
  final Operands operands;
  final Calls calls;
  final Instructions instructions;
  final Set<String> rolled;
  @Nullable Loop scope;

  private final Map<Class<?>, ClassModel> classes = new HashMap<>();
  private final Map<Executable, MethodCode> methods = new HashMap<>();
  private final Deque<Walk> walks = new ArrayDeque<>();
  private List<Node> statements = new ArrayList<>();

  private Tracer(Vocabulary vocabulary, Object body, @Nullable Object total, Set<String> rolled) {
    this.rolled = rolled;
    uniforms = new Uniforms(graph, body, total);
    arithmetic = new Arithmetic(this);
    heap = new Heap(this);
    operands = new Operands(this, vocabulary);
    calls = new Calls(this, vocabulary);
    instructions = new Instructions(this);
  }

  /** Traces {@code entry} on {@code body}; what it returns is added to {@code total}. */
  static Trace trace(Vocabulary vocabulary, Object body, Method entry, @Nullable Object total) {
    Set<String> rolled = new HashSet<>();
    while (true) {
      Tracer tracer = new Tracer(vocabulary, body, total, rolled);
      try {
        return tracer.run(entry);
      } catch (Roll roll) {
        rolled.add(roll.loop);
      } catch (Refusal refusal) {
        throw refusal.at(tracer.site());
      }
    }
  }

  private Trace run(Method entry) {
    List<Node> arguments = new ArrayList<>(List.of(uniforms.body));
    for (int axis = 3 - entry.getParameterCount(); axis < 3; axis++) {
      arguments.add(graph.index(axis));
    }
    State state = new State(graph.always, 0, new HashMap<>());
    Node term = calls.virtual(entry, arguments, state);
    if (term != null) {
      operands.write(Op.ADD, List.of(uniforms.total, term), state);
    }
    Trace trace = new Trace(graph, uniforms, operands, statements, entry.getParameterCount());
    uniforms.forgetSamples();
    return trace;
  }

  @Nullable Node inline(Executable callee, List<Node> arguments, State caller) {
    if (walks.size() >= DEEPEST_CALL) {
      throw new Refusal("the recursion of " + callee.getName(), "Write it as a loop.");
    } else if (graph.size() > MOST_NODES) {
      throw new Refusal("a body this large", "Split it into several kernels.");
    }
    MethodCode code =
        methods.computeIfAbsent(
            callee,
            _ ->
                new MethodCode(
                    callee, classes.computeIfAbsent(callee.getDeclaringClass(), this::read)));
    State entry = new State(caller.taken, code.resultSlot + 1, caller.heap);
    int receivers = Modifier.isStatic(callee.getModifiers()) ? 0 : 1;
    for (int k = 0, slot = 0; k < arguments.size(); k++) {
      entry.locals[slot] = arguments.get(k);
      Class<?> type = k < receivers ? Object.class : callee.getParameterTypes()[k - receivers];
      slot += type == double.class || type == long.class ? 2 : 1;
    }
    walks.push(new Walk(this, code));
    State exit = walks.element().run(entry);
    if (exit != null && returns(callee) && exit.locals[code.resultSlot] == null) {
      throw new Refusal("returning an object from inside a long loop", "Return a number.");
    }
    walks.pop();
    if (exit == null) {
      caller.taken = graph.never;
      return null;
    }
    // Iterations that threw are gone, so the caller's simpler condition still serves.
    caller.heap = exit.heap;
    return exit.locals[code.resultSlot];
  }

  /** JShell redefines its classes in place, so a trace holds only while their code is the same. */
  private ClassModel read(Class<?> type) {
    if (type.getPackageName().equals("REPL")) {
      uniforms.assume(
          uniforms.derive(
              type,
              TypeKind.REFERENCE,
              List.of(),
              _ -> ByteBuffer.wrap(MethodCode.classFile(type))));
    }
    return ClassFile.of().parse(MethodCode.classFile(type));
  }

  private static boolean returns(Executable callee) {
    return callee instanceof Method method && method.getReturnType() != void.class;
  }

  /** Traces something on each of the two objects that {@code selection} may give. */
  @Nullable Node split(Node selection, State state, Arm arm) {
    Node condition = selection.input(0);
    State joined = null;
    for (int side = 1; side <= 2; side++) {
      Node here = side == 1 ? condition : graph.logic.not(condition);
      State path = new State(graph.logic.and(state.taken, here), 1, new HashMap<>(state.heap));
      if (!path.taken.is(graph.never)) {
        path.locals[0] = arm.trace(selection.input(side), path);
      }
      if (!path.taken.is(graph.never)) {
        joined = joined == null ? path : joined.join(path, graph);
      }
    }
    if (joined == null) {
      state.taken = graph.never;
      return null;
    }
    state.heap = joined.heap;
    return joined.locals[0];
  }

  /** Sends further statements to a block of {@code loop}, and returns the block they went to. */
  List<Node> enter(@Nullable Loop loop, List<Node> block) {
    List<Node> previous = statements;
    scope = loop;
    statements = block;
    return previous;
  }

  void emit(Op op, @Nullable Object detail, List<Node> inputs) {
    if (!inputs.getFirst().is(graph.never)) {
      statements.add(graph.statement(scope, op, detail, inputs));
    }
  }

  void fail(Node when, Class<?> kind, String deed) {
    if (!when.is(graph.never)) {
      emit(Op.FAIL, new Fault(kind, "A kernel " + deed + ", at " + site()), List.of(when));
    }
  }

  /** Ends a path with an exception. */
  void end(State state, Class<?> kind, String deed) {
    fail(state.taken, kind, deed);
    state.taken = graph.never;
  }

  /** The file and line being traced, and those of the calls that led there. */
  String site() {
    StringJoiner site = new StringJoiner(", called from ").setEmptyValue("its start");
    for (Walk walk : walks) {
      site.add(walk.site());
    }
    return site.toString();
  }
}
