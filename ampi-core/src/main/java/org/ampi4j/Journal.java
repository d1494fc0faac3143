package org.ampi4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.Probe;
import org.ampi4j.tape.Probed;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.schedule.Collective;
import org.jspecify.annotations.Nullable;

/**
 * The calls of each step of a time loop. While a step first runs, it notes a mark for each call and
 * all that timing decided; when the step runs again, it holds the calls against the marks, and
 * decides as before.
 */
final class Journal {
  /** Stands before the number of fruitless polls in a row. Marks are not negative. */
  private static final int MISSES = -1;

  private record Seen(Communicator comm, int source, int tag) {}

  /** Is told what a step that runs again does differently, and gives the error to throw. */
  @FunctionalInterface
  interface Divergence {
    RuntimeException at(int step, String difference);
  }

  private final RankState state;

  /** Equal neighbours share their array. */
  private final List<int[]> steps = new ArrayList<>();

  private final Set<Seen> probed = new HashSet<>();
  private long[] balances = new long[16];
  private int step;
  private int[] words = new int[16];
  private int at;
  private int missesEnd;
  private int misses;
  private @Nullable Divergence replay;

  Journal(RankState state) {
    this.state = state;
  }

  /** Runs the next step for the first time, and says whether it received all that it probed. */
  boolean write(Runnable work) {
    step = steps.size();
    if (step == balances.length) {
      balances = Arrays.copyOf(balances, 2 * step);
    }
    run(work);
    boolean same =
        step > 0 && Arrays.equals(words, 0, at, steps.getLast(), 0, steps.getLast().length);
    steps.add(same ? steps.getLast() : Arrays.copyOf(words, at));
    return probed.isEmpty();
  }

  /** Runs a step again. */
  void replay(int step, Divergence divergence, Runnable work) {
    this.step = step;
    replay = divergence;
    words = steps.get(step);
    run(work);
    if (at < words.length || misses > 0) {
      throw divergence.at(step, "it now makes fewer calls");
    }
  }

  private void run(Runnable work) {
    at = 0;
    missesEnd = -1;
    misses = 0;
    state.journal = this;
    try {
      work.run();
    } finally {
      state.journal = null;
    }
  }

  /** For each step, a number whose sum over all ranks is 0 if no message left the step. */
  long[] balances() {
    return Arrays.copyOf(balances, steps.size());
  }

  Operation start(Send send) {
    mark(send.name(), send.destination(), send.tag(), send.buffer().bytes());
    Operation started = state.mode.start(send);
    return replay != null ? started : started.then(sent -> enter(send.comm(), sent, 1));
  }

  Operation start(Receive receive) {
    mark(receive.name(), receive.source(), receive.tag(), receive.buffer().bytes());
    boolean wild = receive.source() == Comm.ANY_SOURCE || receive.tag() == Comm.ANY_TAG;
    if (replay != null) {
      return state.mode.start(wild ? pinned(receive) : receive);
    }
    int match = at;
    int started = step;
    if (wild) {
      put(0, 0);
    }
    return state
        .mode
        .start(receive)
        .then(
            got -> {
              if (wild && step == started) {
                words[match] = got.peer();
                words[match + 1] = got.tag();
              }
              probed.remove(new Seen(receive.comm(), got.peer(), got.tag()));
              enter(receive.comm(), got, -1);
            });
  }

  private Receive pinned(Receive wild) {
    int source = words[at++];
    int tag = words[at++];
    return new Receive(
        wild.name(), wild.comm(), wild.buffer(), source, tag, wild.blocking(), wild.claimed());
  }

  void join(Collective call) {
    join(call.comm(), call.name(), call.signature());
  }

  /** Notes a call that all members of a communicator must make in this step. */
  void join(Communicator comm, String name, String signature) {
    mark(name, signature.hashCode(), comm.size(), 0);
    if (replay == null) {
      long weight = comm.rank() == 0 ? 1 - comm.size() : 1;
      balances[step] += weight * hash(comm.id(), signature.hashCode());
    }
  }

  private void enter(Communicator comm, Outcome message, int sign) {
    if (message.isMessage()) {
      int source = sign > 0 ? comm.rank() : message.peer();
      int destination = sign > 0 ? message.peer() : comm.rank();
      balances[step] +=
          sign * hash(comm.id(), source, destination, message.tag(), message.position());
    }
  }

  /** What a probe finds. */
  @Nullable Probed search(Probe probe, Supplier<@Nullable Probed> live) {
    if (replay != null) {
      if (missed()) {
        return null;
      }
      mark(probe.name(), probe.source(), probe.tag(), 0);
      int source = words[at++];
      int tag = words[at++];
      return new Probe(probe.name(), probe.comm(), source, tag, probe.claim()).await(state.mode);
    }
    Probed found = live.get();
    if (found == null) {
      miss();
      return null;
    }
    int source = found.envelope().source();
    mark(probe.name(), probe.source(), probe.tag(), 0);
    put(source, found.envelope().tag());
    if (source != Comm.PROC_NULL) {
      probed.add(new Seen(probe.comm(), source, found.envelope().tag()));
    }
    return found;
  }

  /** Which of so many requests a wait or test completes. */
  int[] choose(String call, int requests, Supplier<int[]> live) {
    if (replay != null) {
      if (missed()) {
        return new int[0];
      }
      mark(call, requests, 0, 0);
      int count = words[at++];
      at += count;
      return Arrays.copyOfRange(words, at - count, at);
    }
    int[] chosen = live.get();
    if (chosen.length == 0) {
      miss();
    } else {
      mark(call, requests, 0, 0);
      put(chosen.length);
      put(chosen);
    }
    return chosen;
  }

  /** Whether a test succeeds; where it did at first, {@code wait} now takes its place. */
  boolean test(String call, BooleanSupplier live, Runnable wait) {
    boolean done = choose(call, 1, () -> new int[live.getAsBoolean() ? 1 : 0]).length > 0;
    if (done && replay != null) {
      wait.run();
    }
    return done;
  }

  private void miss() {
    if (at != missesEnd || words[at - 1] == Integer.MAX_VALUE) {
      put(MISSES, 0);
      missesEnd = at;
    }
    words[at - 1]++;
  }

  private boolean missed() {
    if (misses == 0 && at < words.length && words[at] == MISSES) {
      misses = words[at + 1];
      at += 2;
    }
    return misses > 0 && misses-- > 0;
  }

  private void mark(String call, int peer, int tag, long bytes) {
    int mark = (int) hash(call.hashCode(), peer, tag, bytes) >>> 1;
    if (replay == null) {
      put(mark);
    } else if (misses > 0 || at == words.length || words[at++] != mark) {
      throw Objects.requireNonNull(replay)
          .at(step, "it now makes a call, %s, that it did not make there at first".formatted(call));
    }
  }

  private void put(int... more) {
    if (at + more.length > words.length) {
      words = Arrays.copyOf(words, 2 * (at + more.length));
    }
    System.arraycopy(more, 0, words, at, more.length);
    at += more.length;
  }

  private static long hash(long... parts) {
    long hash = 1;
    for (long part : parts) {
      hash = (hash + part) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return hash;
  }
}
