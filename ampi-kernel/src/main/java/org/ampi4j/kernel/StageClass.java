package org.ampi4j.kernel;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Writes and defines the hidden class of one stage. */
final class StageClass {
  /** {@code run} takes the length of the piece, and a part the position in it. */
  private static final MethodTypeDesc METHOD = MethodTypeDesc.of(CD_void, Emitter.PIECE, CD_int);

  final List<Fault> faults = new ArrayList<>();
  private final ClassDesc self;

  private StageClass(String name) {
    self = ClassDesc.of(Stage.class.getPackageName(), name);
  }

  /** A stage of one method. */
  static Stage define(String name, Consumer<Emitter> run) {
    return define(name, run, List.of(), List.of());
  }

  /** A stage with {@link Parts}, and with a field for each value that they share. */
  static Stage define(
      String name, Consumer<Emitter> run, List<Consumer<Emitter>> parts, Collection<Node> shared) {
    StageClass writer = new StageClass(name);
    byte[] bytes;
    try {
      bytes = ClassFile.of().build(writer.self, type -> writer.write(type, run, parts, shared));
    } catch (IllegalArgumentException e) {
      throw new UnsupportedOperationException(
          "A kernel cannot compile a body this large that has an inner loop. Split it into several kernels.",
          e);
    }
    Class<?> type;
    try {
      type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    if (shared.isEmpty()) {
      return writer.instance(type);
    }
    // Threads share a stage, so each run needs fields of its own.
    return new Stage() {
      @Override
      void run(Piece piece, int length) {
        ((Frame) piece).stages.computeIfAbsent(type, writer::instance).run(piece, length);
      }
    };
  }

  private void write(
      ClassBuilder type,
      Consumer<Emitter> run,
      List<Consumer<Emitter>> parts,
      Collection<Node> shared) {
    type.withSuperclass(Emitter.STAGE).withFlags(ClassFile.ACC_FINAL);
    type.withMethodBody(
        INIT_NAME,
        MTD_void,
        0,
        code -> code.aload(0).invokespecial(Emitter.STAGE, INIT_NAME, MTD_void).return_());
    type.withMethodBody("run", METHOD, 0, code -> run.accept(Emitter.ofRun(this, code)));
    for (int number = 0; number < parts.size(); number++) {
      Consumer<Emitter> part = parts.get(number);
      type.withMethodBody(
          "part" + number, METHOD, 0, code -> part.accept(Emitter.ofPart(this, code)));
    }
    shared.forEach(value -> type.withField("value" + value.id, typeOf(value), 0));
  }

  private static ClassDesc typeOf(Node value) {
    return value.type.asLoadable().upperBound();
  }

  /** Gets or puts the field of a shared value, with the stage on the stack. */
  void access(CodeBuilder code, Opcode opcode, Node value) {
    code.fieldAccess(opcode, self, "value" + value.id, typeOf(value));
  }

  /** Calls a part, with the stage and the arguments on the stack. */
  void invoke(CodeBuilder code, int part) {
    code.invokevirtual(self, "part" + part, METHOD);
  }

  private Stage instance(Class<?> type) {
    try {
      Stage stage = (Stage) type.getDeclaredConstructor().newInstance();
      stage.faults = faults;
      return stage;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
