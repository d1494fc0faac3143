package org.ampi4j.tape.window;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.types.Operands;
import org.jspecify.annotations.Nullable;

/**
 * What a visitor tells the owner of a window. It is a message of words, which list the accesses and
 * signals, and then the operands of nonlinear ops.
 */
final class Notice {
  /**
   * @param stamp orders the visits to all windows of the owner
   * @param evaluation which of the window's evaluations the visitor was in, or 0
   */
  record Header(int ticket, int stamp, long evaluation) {}

  private final Site window;
  private final int origin;
  private final Block block;
  private final LongBuffer words;
  private final Header header;
  private long nextOperand;

  /** Takes over the block of a message that has arrived. */
  Notice(Site window, int origin, Block block) {
    this.window = window;
    this.origin = origin;
    this.block = block;
    nextOperand = (1 + block.memory().get(JAVA_LONG, 0)) * Long.BYTES;
    words =
        LongBuffer.wrap(
            block.memory().asSlice(Long.BYTES, nextOperand - Long.BYTES).toArray(JAVA_LONG));
    header = new Header((int) words.get(), (int) words.get(), words.get());
  }

  static Block write(
      Header header, List<Item> items, long[] signal, List<MemorySegment> operands, Pool pool) {
    LongStream.Builder builder = LongStream.builder();
    builder.add(header.ticket).add(header.stamp).add(header.evaluation).add(items.size());
    items.forEach(item -> item.write(builder));
    LongStream.of(signal).forEach(builder);
    long[] words = builder.build().toArray();
    long at = (1L + words.length) * Long.BYTES;
    Block block = pool.take(at + operands.stream().mapToLong(MemorySegment::byteSize).sum());
    block.memory().set(JAVA_LONG, 0, words.length);
    MemorySegment.copy(words, 0, block.memory(), JAVA_LONG, Long.BYTES, words.length);
    for (MemorySegment operand : operands) {
      block.memory().asSlice(at).copyFrom(operand);
      at += operand.byteSize();
    }
    return block;
  }

  int ticket() {
    return header.ticket;
  }

  int stamp() {
    return header.stamp;
  }

  /** Makes the visit part of the owner's own history. */
  void enter() {
    Regime regime = window.regimeOf(header.evaluation);
    for (long left = words.get(); left > 0; left--) {
      Item item = Item.read(words);
      Exposed region = window.memory.at(item.region());
      // A region is gone only if its evaluation has ended, and with it all need of this notice.
      if (region != null) {
        enter(item, region, region.element.actives() > 0 ? regime : null);
      }
    }
    if (words.hasRemaining()) {
      window.signals().put((int) words.get(), (int) words.get());
    }
  }

  private void enter(Item item, Exposed region, @Nullable Regime regime) {
    long epoch = item.epoch() == Item.POSTED ? window.epochs.posted() : item.epoch();
    Conflicts.Use use = new Conflicts.Use(origin, header.ticket, item.kind(), item.op());
    item.spans().list().forEach(span -> region.requireNoRace(epoch, span.first(), span.end(), use));

    AccessRecorder recorder = regime == null ? null : regime.recorder();
    List<Buffer> parts = region.parts(item.spans());
    Outcome operand = Outcome.NO_MESSAGE;
    if (regime != null && item.active()) {
      long actives = item.spans().count() * region.element.actives();
      if (item.fetches()) {
        regime.read(window.comm, "window", item.result(origin, region.element), parts);
      }
      if (item.writes()) {
        operand = item.operand(origin, region.element);
        regime.arrived(window.comm, "window", operand, actives);
      }
    }
    if (item.writes()) {
      Runnable write = () -> region.takeIn(item.spans(), parts);
      if (recorder == null) {
        write.run();
      } else {
        Operands at = item.isNonlinear() ? operands(item, region) : null;
        recorder.update(window.comm, operand, item.op(), at, block, parts, write);
      }
      region.written();
    }
  }

  private Operands operands(Item item, Exposed region) {
    long count = item.spans().count();
    long bytes = window.encoding().length(region.element, count);
    MemorySegment both = block.memory().asSlice(nextOperand, 2 * bytes);
    nextOperand += 2 * bytes;
    return new Operands(region.element, count, both.asSlice(0, bytes), both.asSlice(bytes));
  }

  void release() {
    block.release();
  }
}
