package org.ampi4j.tape.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.tape.Communicator;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Finds ranks that make different collective calls. A rank that has waited for a second shows its
 * {@link History} to the peers of its last collectives, and compares those that it is shown. A
 * difference is proof, so no slow rank is ever taken for a faulty one. At the end of the program
 * one reduction finds the differences that made nobody wait.
 */
public final class Watchdog {
  private static final long PATIENCE_NANOS = 1_000_000_000;
  private static final String END = "the others, as it has finished";

  private record Sender(int rank, long comm) {}

  private record Report(History collectives, History sweeps) {}

  private record Moving(int peer, Transfer transfer, Block block) {}

  private final Rank owner;
  private final Communicator world;
  private final Map<Long, Long> shown = new HashMap<>();
  private final Map<Sender, Report> reports = new HashMap<>();
  private final List<Moving> leaving = new ArrayList<>();
  private final List<Moving> arriving = new ArrayList<>();

  /** Reports sent less reports received. */
  private long inTransit;

  /** Of the communicators that were freed. Its sum over all ranks is 0 if their calls agreed. */
  private long balance;

  private long lastWait = -1;
  private long waitStart;
  private boolean excused;
  private boolean ended;

  Watchdog(Communicator world) {
    this.world = world;
    owner = world.owner();
  }

  /** The program has been told that its calls do not match, and need not be told again. */
  public void excuse() {
    excused = true;
  }

  /** To be called now and then during the wait with this number. */
  void look(long wait) {
    if (wait != lastWait) {
      lastWait = wait;
      waitStart = System.nanoTime();
    } else if (!excused && System.nanoTime() - waitStart > PATIENCE_NANOS) {
      for (Communicator comm : owner.communicators()) {
        Long count = comm.history().count() + comm.sweeps().count();
        if (!count.equals(shown.put(comm.id(), count)) && !ended) {
          comm.lastPeers().forEach(peer -> show(comm, peer));
        }
      }
      String finding = compare();
      if (finding != null) {
        throw mismatch(finding);
      }
    }
  }

  private void show(Communicator comm, int peer) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeLong(comm.id());
      comm.history().write(out);
      comm.sweeps().write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Block block = owner.pool().take(bytes.size());
    block.memory().copyFrom(MemorySegment.ofArray(bytes.toByteArray()));
    int to = comm.worldRank(peer);
    leaving.add(
        new Moving(
            to, world.hidden().send(block.memory(), to, PrivateTags.WATCHDOG, false), block));
    inTransit++;
  }

  private void takeIn() {
    for (Matched found = claim(); found != null; found = claim()) {
      Block block = owner.pool().take(found.envelope().bytes());
      arriving.add(new Moving(found.envelope().source(), found.receive(block.memory()), block));
    }
    for (Moving report : List.copyOf(arriving)) {
      if (report.transfer.test() && arriving.remove(report)) {
        read(report);
      }
    }
    for (Moving report : List.copyOf(leaving)) {
      if (report.transfer.test() && leaving.remove(report)) {
        report.block.release();
      }
    }
  }

  private @Nullable Matched claim() {
    return world.hidden().claim(Link.ANY_SOURCE, PrivateTags.WATCHDOG);
  }

  private void read(Moving message) {
    byte[] bytes = message.block.memory().toArray(JAVA_BYTE);
    message.block.release();
    inTransit--;
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      reports.put(
          new Sender(message.peer, in.readLong()), new Report(History.read(in), History.read(in)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable String compare() {
    takeIn();
    int rank = world.rank();
    for (Communicator comm : owner.communicators()) {
      for (Map.Entry<Sender, Report> entry : reports.entrySet()) {
        int other = entry.getKey().rank;
        if (entry.getKey().comm == comm.id()) {
          String sweep = comm.sweeps().difference(rank, false, entry.getValue().sweeps, other);
          String finding =
              sweep != null
                  ? sweep
                  : comm.history().difference(rank, ended, entry.getValue().collectives, other);
          if (finding != null) {
            return finding;
          }
        }
      }
    }
    return null;
  }

  private static AmpiException mismatch(String finding) {
    return new AmpiException(
        finding
            + "; all members of a communicator must make its collective calls, gradients and sweeps in one order");
  }

  /** Keeps account of a communicator that this rank will not use again. */
  void freed(Communicator comm) {
    balance += share(comm);
    shown.remove(comm.id());
    reports.keySet().removeIf(sender -> sender.comm == comm.id());
  }

  private static long share(Communicator comm) {
    return (comm.rank() == 0 ? 1 - comm.size() : 1) * comm.history().hash() * (2 * comm.id() + 1);
  }

  /** Waits until all ranks have finished, and throws on all if their collectives differed. */
  void end() {
    ended = true;
    long all = balance + owner.communicators().stream().mapToLong(Watchdog::share).sum();
    long[] sums = meet(all, excused ? 1 : 0);
    boolean differ = sums[0] != 0 && sums[1] == 0;
    excused = true;
    if (differ) {
      owner.communicators().forEach(comm -> show(comm, (comm.rank() + 1) % comm.size()));
    }
    for (long left = differ ? 1 : sums[2]; left != 0; left = meet(0, 0)[2]) {
      takeIn();
    }
    owner.await(
        () -> {
          takeIn();
          return leaving.isEmpty();
        },
        () -> END);
    if (differ) {
      String finding = Housekeeping.firstFinding(world, END, compare());
      throw mismatch(
          Objects.requireNonNullElse(
              finding, "ranks made different calls on a communicator that they have freed"));
    }
  }

  private long[] meet(long balance, long excuses) {
    return Housekeeping.unlisted(world, END, Reduction.SUM, balance, excuses, inTransit);
  }
}
