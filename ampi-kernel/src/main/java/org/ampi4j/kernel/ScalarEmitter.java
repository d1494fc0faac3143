package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.ampi4j.kernel.Emitter.FRAME;
import static org.ampi4j.kernel.Emitter.STAGE;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/** Emits a stage that takes one iteration at a time. */
final class ScalarEmitter {
  private static final ClassDesc EXCEPTION = Emitter.describe(RuntimeException.class);

  /** How many trips of an inner loop share one jump back, and with it one poll for a safepoint. */
  private static final int TRIPS = 4;

  private final ScalarValues values;
  private final Emitter emitter;
  private final CodeBuilder code;
  private final ScalarCells cells;
  private final Section section;
  private final Lanes lanes;
  private final boolean inspects;
  private final Parts parts;
  private final List<Node> keeps;

  /**
   * The local with a 0 that the JIT cannot see. Added to counters, it keeps the JIT from splitting
   * an inner loop in three, which costs more than it gains for the few trips of a row or a cell.
   */
  private int zero;

  private ScalarEmitter(
      Emitter emitter, Section section, Lanes lanes, boolean inspects, Parts parts) {
    this.emitter = emitter;
    this.code = emitter.code;
    this.values = new ScalarValues(emitter, parts.shared);
    this.cells = new ScalarCells(emitter, values, lanes);
    this.section = section;
    this.lanes = lanes;
    this.inspects = inspects;
    this.parts = parts;
    this.keeps = section.schedule.all().stream().filter(node -> node.op == Op.KEEP).toList();
  }

  /** The stage of a section; if it {@code inspects}, it reports each access to the frame. */
  static Stage stage(Section section, Lanes lanes, boolean inspects) {
    Parts parts = new Parts(section, List.of());
    return define(
        "ScalarStage",
        parts,
        emitter -> new ScalarEmitter(emitter, section, lanes, inspects, parts),
        run -> run.emitter.loop(1, 0, () -> run.emitOrCall(section.varying())));
  }

  /** The stage that sets those {@link Piece#uniforms} that are no parameters, if there are any. */
  static @Nullable Stage uniforms(Schedule schedule, Lanes lanes) {
    Section section = new Section(schedule, List.of(), false);
    List<Node> computed = lanes.uniforms.stream().filter(node -> node.op != Op.PARAMETER).toList();
    computed.forEach(section::addWithInputs);
    if (computed.isEmpty()) {
      return null;
    }
    Parts parts = new Parts(section, computed);
    return define(
        "UniformStage",
        parts,
        emitter -> new ScalarEmitter(emitter, section, lanes, false, parts),
        run -> run.setUniforms(computed));
  }

  private static Stage define(
      String name,
      Parts parts,
      Function<Emitter, ScalarEmitter> method,
      Consumer<ScalarEmitter> afterPrologue) {
    List<Consumer<Emitter>> bodies = new ArrayList<>();
    parts.all.forEach(nodes -> bodies.add(emitter -> method.apply(emitter).part(nodes)));
    return StageClass.define(
        name,
        emitter -> afterPrologue.accept(method.apply(emitter).prologue()),
        bodies,
        parts.shared);
  }

  private void setUniforms(List<Node> computed) {
    for (Node node : computed) {
      emitter.uniform(lanes.uniforms.indexOf(node));
      values.push(node);
      code.conversion(node.type.asLoadable(), TypeKind.DOUBLE).dastore();
    }
    code.return_();
  }

  /** Emits all that is the same throughout a piece. */
  private ScalarEmitter prologue() {
    emitter.frame().getfield(Emitter.FRAME, "zero", CD_int);
    zero = emitter.store(TypeKind.INT);
    if (parts.all.isEmpty()) {
      prepare(section.nodes);
    }
    emitOrCall(section.fixed());
    return this;
  }

  private void part(List<Node> nodes) {
    prepare(nodes);
    nodes.forEach(this::emit);
    code.return_();
  }

  private void prepare(Collection<Node> nodes) {
    for (Node node : nodes) {
      if (node.op == Op.LOOP) {
        prepare(section.schedule.block(node.loop()));
      } else if (section.imports.containsKey(node)) {
        emitter.prepare(section.imports.get(node));
      } else {
        cells.prepare(node);
      }
      if (section.exports.containsKey(node)) {
        emitter.prepare(section.exports.get(node));
      }
    }
  }

  private void emitOrCall(List<Node> nodes) {
    for (Node node : nodes) {
      int part = parts.numberOf(node);
      if (part == Parts.NONE) {
        emit(node);
      } else if (node.is(parts.all.get(part).getFirst())) {
        emitter.call(part);
      }
    }
  }

  private void emit(Node node) {
    Lane imported = section.imports.get(node);
    if (imported != null) {
      cells.get(() -> emitter.address(imported));
      code.conversion(TypeKind.DOUBLE, node.type.asLoadable());
      values.pop(node);
    } else if (node.type == TypeKind.VOID) {
      statement(node);
    } else if (node.op != Op.CONSTANT && node.op != Op.CARRIED) {
      value(node);
      values.pop(node);
    }
    Lane exported = section.exports.get(node);
    if (exported != null) {
      cells.set(
          () -> emitter.address(exported),
          () -> {
            values.push(node);
            code.conversion(node.type.asLoadable(), TypeKind.DOUBLE);
          });
    }
  }

  private void value(Node node) {
    switch (node.op) {
      case LOAD, RELOAD -> cells.load(node);
      case FINAL -> values.push(node.detail(Node.class));
      case KEPT -> kept(node);
      case CLIP -> values.push(node.input(0));
      default -> values.compute(node);
    }
  }

  private void statement(Node node) {
    switch (node.op) {
      case PUT, ADD -> cells.store(node);
      case LOOP -> loop(node.loop());
      case KEEP -> keep(node);
      case PIN -> {}
      default -> {
        Label skip = code.newLabel();
        values.unless(node.input(0), skip);
        check(node);
        code.labelBinding(skip);
      }
    }
  }

  private void check(Node node) {
    switch (node.op) {
      case TOUCH -> touch(node.detail(Access.class), node.indices());
      case CHECK ->
          requireWithin(node.detail(String.class), node.input(1), () -> values.push(node.input(2)));
      default -> {
        emitter.owner.faults.add(node.detail(Fault.class));
        // The JVM has no place for the code after a throw that nothing jumps over.
        Label never = code.newLabel();
        code.iconst_0().ifne(never).aload(0).loadConstant(emitter.owner.faults.size() - 1);
        code.invokevirtual(STAGE, "fault", MethodTypeDesc.of(EXCEPTION, CD_int))
            .athrow()
            .labelBinding(never);
      }
    }
  }

  private void touch(Access access, List<Node> indices) {
    for (int k = 0; k < indices.size() && !lanes.isSafe(access); k++) {
      int axis = k;
      requireWithin(access.site, indices.get(axis), () -> cells.pushExtent(access.array, axis));
    }
    if (inspects) {
      emitter.frame().loadConstant(access.number);
      emitter.innerIndex();
      indices.forEach(values::push);
      for (int spare = indices.size(); spare < Affine.FREE; spare++) {
        code.iconst_0();
      }
      code.invokevirtual(
          FRAME, "touch", MethodTypeDesc.of(CD_void, CD_int, CD_int, CD_int, CD_int, CD_int));
    }
  }

  private void requireWithin(String site, Node index, Runnable length) {
    Label outside = code.newLabel();
    Label inside = code.newLabel();
    values.unlessWithin(index, length, outside);
    code.goto_(inside).labelBinding(outside).loadConstant(site);
    values.push(index);
    length.run();
    code.invokestatic(STAGE, "outside", MethodTypeDesc.of(EXCEPTION, CD_String, CD_int, CD_int));
    code.athrow().labelBinding(inside);
  }

  private void loop(Loop loop) {
    List<Node> carried = section.schedule.carried(loop);
    for (Node variable : carried) {
      values.push(loop.initial(variable));
      values.pop(variable);
    }
    boolean unrolls =
        TRIPS * parts.weight <= Parts.CAPACITY
            && section.schedule.block(loop).stream().noneMatch(node -> node.op == Op.LOOP);
    Label done = code.newLabel();
    Label top = code.newBoundLabel();
    for (int left = unrolls ? TRIPS : 1; left > 0; left--) {
      emitOrCall(section.schedule.header(loop));
      values.push(loop.condition);
      code.ifeq(done);
      emitOrCall(section.schedule.body(loop));
      for (Node variable : carried) {
        values.push(loop.next(variable));
        if (variable.type == TypeKind.INT && left == 1) {
          code.iload(zero).iadd();
        }
      }
      carried.reversed().forEach(values::pop);
    }
    code.goto_(top).labelBinding(done);
  }

  private void keep(Node keep) {
    emitter.frame().loadConstant(keeps.indexOf(keep));
    keep.inputs.forEach(values::push);
    if (keep.input(1).type == TypeKind.DOUBLE) {
      code.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
    } else {
      code.conversion(keep.input(1).type.asLoadable(), TypeKind.LONG);
    }
    code.invokevirtual(FRAME, "keep", MethodTypeDesc.of(CD_void, CD_int, CD_int, CD_long));
  }

  private void kept(Node node) {
    emitter.frame().loadConstant(keeps.indexOf(node.detail(Node.class)));
    values.push(node.input(1));
    code.invokevirtual(FRAME, "kept", MethodTypeDesc.of(CD_long, CD_int, CD_int));
    if (node.type == TypeKind.DOUBLE) {
      code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
    } else {
      code.conversion(TypeKind.LONG, node.type.asLoadable());
    }
  }
}
