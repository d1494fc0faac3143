package org.ampi4j.tape.window;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.tape.Access;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Claims;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.transport.Accumulation;
import org.ampi4j.transport.Exposure;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Primitive;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * An access at its origin, between its call and the flush that performs it. Its blocks hold values
 * and then lanes of tangents, as a bundled message does.
 */
final class Started {
  @FunctionalInterface
  private interface Move {
    void move(MemorySegment local, int target, long address);
  }

  final Item item;

  private final Access call;
  private final Communicator comm;
  private final Pool pool;
  private final Exposure exposure;
  private final @Nullable Regime regime;
  private final Encoding encoding;
  private final Datatype element;
  private final int target;

  /** What the op combines: the window's elements or, in a window of bytes, the buffer's. */
  private final Datatype type;

  private final long count;
  private final @Nullable Block operand;
  private final @Nullable Block compare;
  private final Claims.Claim claim;
  private @Nullable Block old;

  /** Reads the operand. */
  Started(Site window, Access call, Item item, Datatype element) {
    this.call = call;
    this.item = item;
    this.element = element;
    comm = window.comm;
    pool = comm.owner().pool();
    exposure = window.port.exposure;
    regime = element.actives() > 0 ? window.regime() : null;
    encoding = regime == null ? Encoding.VALUES : regime.encoding();
    target = call.target().rank();
    Buffer own = requireNonNull(item.writes() ? call.operand() : call.result());
    type = Spans.isBytes(element) ? own.type() : element;
    count = Spans.isBytes(element) ? own.count() : item.spans().count();
    operand = item.writes() ? pack(own) : null;
    compare = call.compare() == null ? null : pack(call.compare());
    if (regime != null && item.active() && item.writes()) {
      regime.read(comm, call.name(), item.operand(target, element), List.of(own));
    }
    claim = comm.owner().claims().claim(call.result() == null ? List.of() : List.of(call.result()));
  }

  private Block room() {
    return pool.take(encoding.length(type, count));
  }

  private Block pack(Buffer buffer) {
    Block block = item.active() ? room() : pool.zeros(encoding.length(type, count));
    buffer.pack(block.memory());
    if (item.active() && encoding.lanes() > 0) {
      TangentBuffer.of(buffer).packTangents(tangents(block));
    }
    return block;
  }

  private MemorySegment tangents(Block block) {
    long bytes = encoding.lanes() * count * type.actives() * Double.BYTES;
    return block.memory().asSlice(count * type.size(), bytes);
  }

  String describe() {
    return "%s on the window of rank %d".formatted(call.name(), target);
  }

  /** Its region in a directory that is up to date. */
  Directory.Entry find(Directory directory) {
    Directory.Entry region = directory.at(item.region());
    if (region == null
        || region.address() != item.region()
        || (encoding.lanes() > 0 && region.laneBytes() == 0)) {
      Spans.Span hull = item.spans().hull();
      throw new AmpiException(
          "%s: rank %d no longer exposes the %d elements from address 0x%x"
              .formatted(
                  comm.where(call.name()), target, hull.count(), item.region() + hull.first()));
    }
    return region;
  }

  /** Moves the data, during a visit. It is complete at the next flush. */
  void perform(Directory.Entry region) {
    if (call.kind() == Access.Kind.GET) {
      fetch(region);
    } else if (call.kind() == Access.Kind.PUT) {
      move(requireNonNull(operand), region, exposure::put);
    } else if (isNativeSum()) {
      move(
          requireNonNull(operand),
          region,
          (data, rank, address) ->
              exposure.accumulate(data, Primitive.DOUBLE, Accumulation.SUM, rank, address));
    } else {
      exposure.flush(target);
      modify(region);
    }
  }

  private boolean isNativeSum() {
    Primitive uniform = element.uniform();
    return item.op().equals(Reduction.SUM)
        && !item.fetches()
        && uniform != null
        && uniform.passive() == Primitive.DOUBLE;
  }

  private MemorySegment fetch(Directory.Entry region) {
    Block block = room();
    old = block;
    move(block, region, exposure::get);
    return block.memory();
  }

  /** No other rank is at the target, so a get and a put are atomic, with any op and its tangent. */
  private void modify(Directory.Entry region) {
    MemorySegment before = fetch(region);
    exposure.flush(target);
    if (operand == null || (compare != null && compare.memory().mismatch(before) >= 0)) {
      return;
    }
    Block after = room();
    encoding.combine(
        item.op(), new Operands(type, count, before, operand.memory()), after.memory());
    move(after, region, exposure::put);
    exposure.flush(target);
    after.release();
  }

  private void move(Block block, Directory.Entry region, Move move) {
    long at = move(block.memory(), 0, region.values(), element.size(), move);
    for (int lane = 0; lane < encoding.lanes(); lane++) {
      long plane = region.tangents() + lane * region.laneBytes();
      at = move(block.memory(), at, plane, element.actives() * Double.BYTES, move);
    }
  }

  private long move(MemorySegment local, long from, long address, long elementBytes, Move move) {
    long at = from;
    for (Spans.Span span : item.spans().list()) {
      long bytes = span.count() * elementBytes;
      move.move(local.asSlice(at, bytes), target, address + span.first() * elementBytes);
      at += bytes;
    }
    return at;
  }

  /** Adds what the target's tape needs to know of the numbers. */
  void addOperands(List<MemorySegment> to) {
    if (regime != null && regime.recorder() != null && item.isNonlinear()) {
      to.add(requireNonNull(old).memory());
      to.add(requireNonNull(operand).memory());
    }
  }

  /** Writes the result of an access that was performed. */
  void deliver() {
    Buffer result = call.result();
    if (result == null) {
      return;
    }
    Block fetched = requireNonNull(old);
    result.unpack(fetched.memory().asSlice(0, result.bytes()));
    if (regime != null && item.active()) {
      if (encoding.lanes() > 0) {
        TangentBuffer.of(result).unpackTangents(tangents(fetched), result.actives());
      }
      Outcome message = item.result(target, element);
      regime.arrived(comm, call.name(), message, result.actives());
      if (regime.recorder() != null) {
        regime.recorder().fetched(comm, message, result);
      }
    }
    call.delivered().run();
  }

  void release() {
    claim.release();
    release(operand);
    release(compare);
    release(old);
  }

  private static void release(@Nullable Block block) {
    if (block != null) {
      block.release();
    }
  }
}
