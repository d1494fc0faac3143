package org.ampi4j.tape.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Draft;
import org.ampi4j.tape.schedule.Movements;
import org.ampi4j.tape.schedule.Reductions;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * The library's own blocking collectives. They stand outside the program's sequence of collectives,
 * so they still work when that has gone wrong.
 */
public final class Housekeeping {
  private Housekeeping() {}

  /** Reduces {@code values} over all ranks, in place. */
  public static long[] allReduce(Communicator comm, String purpose, Reduction op, long... values) {
    Buffer buffer = buffer(values);
    run(comm, purpose, Reductions.allReduce(comm.rank(), comm.size(), buffer, buffer, op));
    return values;
  }

  /** As {@link #allReduce}, but it leaves no mark in the communicator's {@link History}. */
  static long[] unlisted(Communicator comm, String purpose, Reduction op, long... values) {
    Buffer buffer = buffer(values);
    Draft draft = Reductions.allReduce(comm.rank(), comm.size(), buffer, buffer, op);
    run(comm, purpose, draft, PrivateTags.housekeeping(purpose));
    return values;
  }

  /** The greatest of each of {@code values} over all ranks, in place; a NaN wins. */
  public static double[] max(Communicator comm, String purpose, double... values) {
    return reduce(comm, purpose, Reduction.MAX, values);
  }

  /** The sum of each of {@code values} over all ranks, in place. */
  public static double[] sum(Communicator comm, String purpose, double... values) {
    return reduce(comm, purpose, Reduction.SUM, values);
  }

  /** The finding of the lowest rank that has one, on all ranks; null if none has. */
  public static @Nullable String firstFinding(
      Communicator comm, String purpose, @Nullable String finding) {
    if (max(comm, purpose, finding == null ? 0 : 1)[0] == 0) {
      return null;
    }
    byte[][] copies = new byte[comm.size()][];
    Arrays.fill(copies, Objects.requireNonNullElse(finding, "").getBytes(UTF_8));
    return Arrays.stream(allToAll(comm, purpose, copies))
        .filter(bytes -> bytes.length > 0)
        .map(bytes -> new String(bytes, UTF_8))
        .findFirst()
        .orElseThrow();
  }

  private static double[] reduce(Communicator comm, String purpose, Reduction op, double[] values) {
    Buffer buffer =
        new MemoryBuffer(MemorySegment.ofArray(values), 0, values.length, Datatype.DOUBLE);
    run(comm, purpose, Reductions.allReduce(comm.rank(), comm.size(), buffer, buffer, op));
    return values;
  }

  /** Every rank's {@code mine}; they are equally long. */
  public static long[][] allGather(Communicator comm, String purpose, long[] mine) {
    long[][] all = new long[comm.size()][mine.length];
    Buffer[] slots = Arrays.stream(all).map(Housekeeping::buffer).toArray(Buffer[]::new);
    run(comm, purpose, Movements.allGather(comm.rank(), buffer(mine), slots));
    return all;
  }

  /** Sends {@code to[r]} to each rank r, and returns what each sent here. */
  public static byte[][] allToAll(Communicator comm, String purpose, byte[][] to) {
    long[][] lengths = new long[to.length][1];
    Buffer[] told =
        Arrays.stream(to).map(part -> buffer(new long[] {part.length})).toArray(Buffer[]::new);
    Buffer[] heard = Arrays.stream(lengths).map(Housekeeping::buffer).toArray(Buffer[]::new);
    run(comm, purpose, Movements.allToAll(comm.rank(), told, heard));
    byte[][] from = Arrays.stream(lengths).map(n -> new byte[(int) n[0]]).toArray(byte[][]::new);
    run(comm, purpose, Movements.allToAll(comm.rank(), buffers(to), buffers(from)));
    return from;
  }

  /** A barrier of some members, which checks that they list the same, and gives the greatest id. */
  public static long meet(Communicator comm, String call, int[] members, int tag, long id) {
    int me =
        IntStream.range(0, members.length)
            .filter(m -> members[m] == comm.rank())
            .findFirst()
            .orElseThrow(() -> new Arguments(comm, call).bad("this rank is not in the group"));
    long hash = Arrays.hashCode(members);
    long[] values = {id, hash, -hash};
    Buffer buffer = buffer(values);
    Draft draft = Reductions.allReduce(me, members.length, buffer, buffer, Reduction.MAX);
    run(comm, call, draft.among(members), tag);
    if (values[1] != -values[2]) {
      throw new AmpiException(comm.where(call) + ": the members do not all give the same group");
    }
    return values[0];
  }

  private static void run(Communicator comm, String purpose, Draft draft) {
    Collective call = draft.call(purpose, purpose, comm, true);
    comm.note(purpose, call.schedule());
    run(call, PrivateTags.housekeeping(purpose));
  }

  private static void run(Communicator comm, String purpose, Draft draft, int tag) {
    run(draft.call(purpose, purpose, comm, true), tag);
  }

  private static void run(Collective call, int tag) {
    Communicator comm = call.comm();
    ScheduleRun run = new ScheduleRun(call, Encoding.VALUES, false);
    comm.owner().windows().publish();
    run.start(tag);
    comm.owner().await(run::advance, run::describe);
    run.deliver();
    comm.owner().windows().settle();
  }

  private static Buffer buffer(long[] values) {
    return new MemoryBuffer(MemorySegment.ofArray(values), 0, values.length, Datatype.LONG);
  }

  private static Buffer[] buffers(byte[][] parts) {
    return Arrays.stream(parts)
        .map(part -> new MemoryBuffer(MemorySegment.ofArray(part), 0, part.length, Datatype.BYTE))
        .toArray(Buffer[]::new);
  }
}
