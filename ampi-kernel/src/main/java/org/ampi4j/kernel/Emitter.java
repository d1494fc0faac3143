package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The frame of a stage's code: one loop over a piece. Addresses and the position in the piece are
 * masked to ranges from which the JIT can tell that no access leaves {@link Stage#MEMORY}.
 */
final class Emitter {
  static final ClassDesc STAGE = describe(Stage.class);
  static final ClassDesc FRAME = describe(Frame.class);
  static final ClassDesc SEGMENT = describe(MemorySegment.class);

  private static final int FRAME_SLOT = 1;
  private static final int FROM_SLOT = 2;
  private static final int TO_SLOT = 3;
  private static final long ADDRESS_MASK = (1L << 62) - 1;
  private static final long POSITION_MASK = (1L << 20) - 1;

  final CodeBuilder code;
  final List<Fault> faults;

  private final Map<Integer, Integer> bases = new HashMap<>();

  /** The local that holds the distance in bytes from the start of the piece. */
  private final int position;

  private Emitter(CodeBuilder code, List<Fault> faults) {
    this.code = code;
    this.faults = faults;
    this.position = code.allocateLocal(TypeKind.LONG);
  }

  static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  /** Defines a stage whose {@code run} is written by {@code body}. */
  static Stage stage(String name, Consumer<Emitter> body) {
    List<Fault> faults = new ArrayList<>();
    byte[] bytes;
    try {
      bytes =
          ClassFile.of()
              .build(
                  ClassDesc.of(Stage.class.getPackageName(), name),
                  type ->
                      type.withSuperclass(STAGE)
                          .withFlags(ClassFile.ACC_FINAL)
                          .withMethodBody(
                              INIT_NAME,
                              MTD_void,
                              0,
                              code ->
                                  code.aload(0).invokespecial(STAGE, INIT_NAME, MTD_void).return_())
                          .withMethodBody(
                              "run",
                              MethodTypeDesc.of(CD_void, FRAME, CD_int, CD_int),
                              0,
                              code -> body.accept(new Emitter(code, faults))));
    } catch (IllegalArgumentException e) {
      throw new UnsupportedOperationException(
          "A kernel cannot compile a body this large that has an inner loop. Split it into several kernels.",
          e);
    }
    try {
      Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      Stage stage = (Stage) type.getDeclaredConstructor().newInstance();
      stage.faults = faults;
      return stage;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** Pushes the frame. */
  CodeBuilder frame() {
    return code.aload(FRAME_SLOT);
  }

  /** Fetches the base of a lane, before the loop. */
  void prepare(Lane lane) {
    if (!bases.containsKey(lane.base())) {
      frame().getfield(FRAME, "bases", CD_long.arrayType()).loadConstant(lane.base()).laload();
      maskAddress();
      bases.put(lane.base(), store(TypeKind.LONG));
    }
  }

  void maskAddress() {
    code.loadConstant(ADDRESS_MASK).land();
  }

  /** Pushes the address of the iteration's cell of a lane. */
  void address(Lane lane) {
    code.lload(Objects.requireNonNull(bases.get(lane.base()))).lload(position).ladd();
    if (lane.offset() != 0) {
      code.loadConstant(lane.bytes()).ladd();
    }
  }

  /** Pushes the iteration's innermost index. */
  void innerIndex() {
    frame().getfield(FRAME, "i", CD_int).lload(position).iconst_3().lushr().l2i().iadd();
  }

  /** Pops a value into a new local. */
  int store(TypeKind type) {
    int local = code.allocateLocal(type);
    code.storeLocal(type, local);
    return local;
  }

  /** Writes the loop, which takes {@code width} iterations at a time, and the return. */
  void loop(int width, Runnable iteration) {
    code.iload(TO_SLOT).i2l().iconst_3().lshl();
    int end = store(TypeKind.LONG);
    code.iload(FROM_SLOT)
        .i2l()
        .iconst_3()
        .lshl()
        .loadConstant(POSITION_MASK)
        .land()
        .lstore(position);
    Label top = code.newBoundLabel();
    iteration.run();
    code.lload(position)
        .loadConstant((long) width * Double.BYTES)
        .ladd()
        .loadConstant(POSITION_MASK)
        .land();
    code.dup2().lstore(position).lload(end).lcmp().iflt(top).return_();
  }
}
