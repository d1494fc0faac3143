package org.ampi4j.forward;

import static org.ampi4j.tape.wire.Encoding.plane;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.ReverseBuffer.Source;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.window.AccessRecorder;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** Records one-sided access. Only the target's update needs a record that messages do not have. */
record ForwardWindows(Recorder tape) implements AccessRecorder {
  @Override
  public void read(Communicator comm, Outcome message, List<Buffer> elements) {
    tape.record(new Call.SendStarted(comm, message, sent(elements, comm.owner().pool())));
  }

  @Override
  public void fetched(Communicator comm, Outcome message, Buffer result) {
    long actives = result.actives();
    Target target = Forward.recordable(result).received(actives);
    tape.record(new Call.ReceiveCompleted(comm, message, actives, target));
  }

  @Override
  public void update(
      Communicator comm,
      Outcome operand,
      Reduction op,
      @Nullable Operands at,
      Block holder,
      List<Buffer> elements,
      Runnable write) {
    Pool pool = comm.owner().pool();
    Source old = op.equals(Reduction.REPLACE) ? null : sent(elements, pool);
    write.run();
    if (at != null) {
      tape.keep(at.left().byteSize() + at.right().byteSize(), holder.retain()::release);
    }
    long actives = elements.stream().mapToLong(Buffer::actives).sum();
    tape.record(new Call.Updated(comm, operand, op, at, actives, old, received(elements, pool)));
  }

  private static Source sent(List<Buffer> parts, Pool pool) {
    List<Source> sources = parts.stream().map(part -> Forward.recordable(part).sent()).toList();
    if (sources.size() == 1) {
      return sources.getFirst();
    }
    long[] starts = starts(parts);
    return all -> {
      for (int k = 0; k < sources.size(); k++) {
        Block own = room(starts, k, all, pool);
        forEachLane(starts, k, all, own.memory(), (whole, part) -> part.copyFrom(whole));
        sources.get(k).add(own.memory());
        own.release();
      }
    };
  }

  private static Target received(List<Buffer> parts, Pool pool) {
    List<Target> targets =
        parts.stream().map(part -> Forward.recordable(part).received(part.actives())).toList();
    if (targets.size() == 1) {
      return targets.getFirst();
    }
    long[] starts = starts(parts);
    return all -> {
      for (int k = 0; k < targets.size(); k++) {
        Block own = room(starts, k, all, pool);
        targets.get(k).take(own.memory());
        forEachLane(starts, k, all, own.memory(), MemorySegment::copyFrom);
        own.release();
      }
    };
  }

  /** How many active numbers come before each part, and then how many there are. */
  private static long[] starts(List<Buffer> parts) {
    long[] starts = new long[parts.size() + 1];
    for (int k = 0; k < parts.size(); k++) {
      starts[k + 1] = starts[k] + parts.get(k).actives();
    }
    return starts;
  }

  private static Block room(long[] starts, int part, MemorySegment all, Pool pool) {
    long bytesPerNumber = all.byteSize() / starts[starts.length - 1];
    return pool.take((starts[part + 1] - starts[part]) * bytesPerNumber);
  }

  @FunctionalInterface
  private interface Copy {
    void between(MemorySegment inWhole, MemorySegment inPart);
  }

  private static void forEachLane(
      long[] starts, int part, MemorySegment all, MemorySegment own, Copy copy) {
    long total = starts[starts.length - 1];
    long count = starts[part + 1] - starts[part];
    for (int lane = 0; lane < all.byteSize() / Double.BYTES / total; lane++) {
      MemorySegment whole = plane(all, 0, total, lane);
      copy.between(
          whole.asSlice(starts[part] * Double.BYTES, count * Double.BYTES),
          plane(own, 0, count, lane));
    }
  }
}
