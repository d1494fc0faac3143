package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.ampi4j.kernel.Emitter.FRAME;
import static org.ampi4j.kernel.Emitter.SEGMENT;
import static org.ampi4j.kernel.Emitter.STAGE;
import static org.ampi4j.kernel.Emitter.describe;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;

/**
 * Emits loads and stores of single cells. Outside its array a load gives 0, and a store is skipped.
 */
final class ScalarCells {
  private static final ClassDesc LAYOUT = describe(ValueLayout.OfDouble.class);

  private final Emitter emitter;
  private final CodeBuilder code;
  private final ScalarValues values;
  private final Lanes lanes;

  /** The locals that hold elements of {@link Frame#geometry}. */
  private final Map<Integer, Integer> geometry = new HashMap<>();

  /** The locals that hold elements of {@link Frame#extents}. */
  private final Map<Integer, Integer> extents = new HashMap<>();

  ScalarCells(Emitter emitter, ScalarValues values, Lanes lanes) {
    this.emitter = emitter;
    this.code = emitter.code;
    this.values = values;
    this.lanes = lanes;
  }

  /** Fetches, before the loop, what a node needs to find and check its cell. */
  void prepare(Node node) {
    Lane lane = lanes.of(node);
    if (lane != null) {
      emitter.prepare(lane);
    } else if (node.op == Op.TOUCH) {
      prepareExtents(node.detail(Access.class).array, node.indices().size());
    } else if (node.isLoad() || node.isStore()) {
      prepareExtents(node.slot().array(), node.indices().size());
      int entry = Frame.ENTRY * lanes.entry(node.slot());
      for (int at = entry; at <= entry + node.indices().size(); at++) {
        if (!geometry.containsKey(at)) {
          emitter
              .frame()
              .getfield(FRAME, "geometry", CD_long.arrayType())
              .loadConstant(at)
              .laload();
          if (at == entry && isListed(node)) {
            emitter.maskAddress();
          }
          geometry.put(at, emitter.store(TypeKind.LONG));
        }
      }
    }
  }

  private void prepareExtents(int array, int axes) {
    for (int at = Affine.FREE * array; at < Affine.FREE * array + axes; at++) {
      if (!extents.containsKey(at)) {
        emitter.frame().getfield(FRAME, "extents", CD_int.arrayType()).loadConstant(at).iaload();
        extents.put(at, emitter.store(TypeKind.INT));
      }
    }
  }

  void pushExtent(int array, int axis) {
    code.iload(Objects.requireNonNull(extents.get(Affine.FREE * array + axis)));
  }

  /** Pushes the value of a load. */
  void load(Node node) {
    if (isSafe(node)) {
      get(() -> address(node));
    } else {
      values.choose(
          outside -> unlessInside(node, outside), () -> get(() -> address(node)), code::dconst_0);
    }
  }

  void store(Node node) {
    Label skip = code.newLabel();
    values.unless(node.input(0), skip);
    if (!isSafe(node)) {
      unlessInside(node, skip);
    }
    address(node);
    int address = emitter.store(TypeKind.LONG);
    set(
        () -> code.lload(address),
        () -> {
          values.push(node.input(1));
          if (node.op == Op.ADD) {
            get(() -> code.lload(address));
            code.dadd();
          }
        });
    code.labelBinding(skip);
  }

  /**
   * Whether the cell may be any of a packed array of one dimension. All of the array then exists,
   * so its address can be masked once, before the loop.
   */
  private boolean isListed(Node node) {
    return node.indices().size() == 1
        && lanes.isPacked(node.slot().array())
        && !lanes.isAffine(node);
  }

  private boolean isSafe(Node node) {
    return lanes.of(node) != null || lanes.isSafe(node);
  }

  private void unlessInside(Node node, Label target) {
    List<Node> indices = node.indices();
    for (int k = 0; k < indices.size(); k++) {
      int axis = k;
      values.unlessWithin(indices.get(axis), () -> pushExtent(node.slot().array(), axis), target);
    }
  }

  private void address(Node node) {
    Lane lane = lanes.of(node);
    if (lane != null) {
      emitter.address(lane);
      return;
    }
    int entry = Frame.ENTRY * lanes.entry(node.slot());
    List<Node> indices = node.indices();
    code.lload(Objects.requireNonNull(geometry.get(entry)));
    if (isListed(node)) {
      values.push(indices.getFirst());
      code.i2l().loadConstant(0xFFFF_FFFFL).land().iconst_3().lshl().ladd();
      return;
    }
    for (int axis = 0; axis < indices.size(); axis++) {
      values.push(indices.get(axis));
      code.i2l();
      if (axis == indices.size() - 1 && lanes.isPacked(node.slot().array())) {
        code.iconst_3().lshl().ladd();
      } else {
        code.lload(Objects.requireNonNull(geometry.get(entry + 1 + axis))).lmul().ladd();
      }
    }
    emitter.maskAddress();
  }

  void get(Runnable address) {
    memory();
    address.run();
    code.invokeinterface(SEGMENT, "get", MethodTypeDesc.of(CD_double, LAYOUT, CD_long));
  }

  void set(Runnable address, Runnable value) {
    memory();
    address.run();
    value.run();
    code.invokeinterface(SEGMENT, "set", MethodTypeDesc.of(CD_void, LAYOUT, CD_long, CD_double));
  }

  private void memory() {
    code.getstatic(STAGE, "MEMORY", SEGMENT)
        .getstatic(describe(ValueLayout.class), "JAVA_DOUBLE_UNALIGNED", LAYOUT);
  }
}
