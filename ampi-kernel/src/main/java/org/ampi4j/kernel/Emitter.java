package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The frame of a stage's code: one loop over a piece. Addresses and the position in the piece are
 * masked to ranges from which the JIT can tell that no access leaves {@link Stage#MEMORY}.
 */
final class Emitter {
  static final ClassDesc STAGE = describe(Stage.class);
  static final ClassDesc FRAME = describe(Frame.class);
  static final ClassDesc SEGMENT = describe(MemorySegment.class);
  static final ClassDesc PIECE = describe(Piece.class);

  private static final int PIECE_SLOT = 1;
  private static final int LENGTH_SLOT = 2;
  private static final long ADDRESS_MASK = (1L << 62) - 1;
  private static final int POSITION_MASK = (1 << 20) - 1;

  /** How far before a base its local points, so that no offset is negative. */
  private static final long BEFORE = (long) Lane.MARGIN * Double.BYTES;

  final CodeBuilder code;
  final StageClass owner;

  private final Map<Integer, Integer> bases = new HashMap<>();

  /** The local that holds the distance in bytes from the start of the piece. */
  private final int position;

  private Emitter(StageClass owner, CodeBuilder code, int position) {
    this.owner = owner;
    this.code = code;
    this.position = position;
  }

  static Emitter ofRun(StageClass owner, CodeBuilder code) {
    int position = code.allocateLocal(TypeKind.INT);
    return new Emitter(owner, code.iconst_0().istore(position), position);
  }

  /** For one of the {@link Parts}, which is passed the position in place of the length. */
  static Emitter ofPart(StageClass owner, CodeBuilder code) {
    return new Emitter(owner, code, LENGTH_SLOT);
  }

  static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  void call(int part) {
    owner.invoke(code.aload(0).aload(PIECE_SLOT).iload(position), part);
  }

  /** Pushes the frame. */
  CodeBuilder frame() {
    return code.aload(PIECE_SLOT).checkcast(FRAME);
  }

  /** Pushes {@link Piece#uniforms} and an index into them. */
  CodeBuilder uniform(int index) {
    return code.aload(PIECE_SLOT)
        .getfield(PIECE, "uniforms", CD_double.arrayType())
        .loadConstant(index);
  }

  void returnIfEmpty() {
    code.iload(LENGTH_SLOT).ifThen(Opcode.IFEQ, CodeBuilder::return_);
  }

  /** Fetches the base of a lane, before the loop. */
  void prepare(Lane lane) {
    if (!bases.containsKey(lane.base())) {
      code.aload(PIECE_SLOT).getfield(PIECE, "bases", CD_long.arrayType());
      code.loadConstant(lane.base()).laload().loadConstant(BEFORE).lsub();
      maskAddress();
      bases.put(lane.base(), store(TypeKind.LONG));
    }
  }

  void maskAddress() {
    code.loadConstant(ADDRESS_MASK).land();
  }

  /** Pushes the address of the iteration's cell of a lane. */
  void address(Lane lane) {
    code.lload(Objects.requireNonNull(bases.get(lane.base()))).iload(position).i2l().ladd();
    code.loadConstant(BEFORE + lane.bytes()).ladd();
  }

  /** Pushes the iteration's innermost index. */
  void innerIndex() {
    frame().getfield(FRAME, "i", CD_int).iload(position).iconst_3().iushr().iadd();
  }

  /** Pops a value into a new local. */
  int store(TypeKind type) {
    int local = code.allocateLocal(type);
    code.storeLocal(type, local);
    return local;
  }

  /**
   * Writes the loop and the return. It takes {@code width} iterations at a time, and goes on for at
   * least {@code extra} more than the piece has.
   */
  void loop(int width, int extra, Runnable iteration) {
    code.iload(LENGTH_SLOT).loadConstant(extra).iadd();
    field("limit")
        .invokestatic(describe(Math.class), "min", MethodTypeDesc.of(CD_int, CD_int, CD_int));
    code.iconst_3().ishl();
    int end = store(TypeKind.INT);
    field("start").iconst_3().ishl().loadConstant(POSITION_MASK).iand().istore(position);
    Label top = code.newBoundLabel();
    iteration.run();
    code.iload(position)
        .loadConstant(width * Double.BYTES)
        .iadd()
        .loadConstant(POSITION_MASK)
        .iand();
    code.dup().istore(position).iload(end).if_icmplt(top).return_();
  }

  /**
   * Writes code that only the vectors run which are among the first iterations, or past the end.
   */
  void ifAtEdge(int width, int first, Runnable block) {
    Label within = code.newLabel();
    code.iload(position)
        .loadConstant(first * Double.BYTES)
        .isub()
        .loadConstant(POSITION_MASK)
        .iand();
    code.iload(LENGTH_SLOT).loadConstant(width + first).isub().iconst_3().ishl();
    code.if_icmple(within);
    block.run();
    code.labelBinding(within);
  }

  /** Pops a number of lanes, and ends the stage here if it exceeds {@link Piece#tolerance}. */
  void stopIfTooMany() {
    field("tolerance")
        .ifThen(
            Opcode.IF_ICMPGT,
            stop ->
                stop.aload(PIECE_SLOT)
                    .iload(position)
                    .iconst_3()
                    .iushr()
                    .putfield(PIECE, "limit", CD_int)
                    .return_());
  }

  private CodeBuilder field(String name) {
    return code.aload(PIECE_SLOT).getfield(PIECE, name, CD_int);
  }
}
