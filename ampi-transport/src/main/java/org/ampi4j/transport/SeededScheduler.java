package org.ampi4j.transport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one rank at a time and delays notices, both at random. Only the rank whose turn it is
 * touches the state, and handing over the turn publishes it.
 */
final class SeededScheduler implements Scheduler {
  private enum State {
    READY,
    BLOCKED,
    FINISHED
  }

  /** The notices on their way to one rank. */
  private static final class Inbox {
    final Map<Object, ArrayDeque<Notice>> byChannel = new HashMap<>();

    /** The same queues, in an order that does not depend on hash codes. */
    final List<ArrayDeque<Notice>> queues = new ArrayList<>();
  }

  private final ThreadJob job;
  private final SplittableRandom random;
  private final List<Inbox> inboxes;
  private final State[] states;

  /** Drawn for each run, since some faults need fine interleaving and others a rank far ahead. */
  private final int callsPerSwitch;

  private final int pollsPerDelivery;
  private volatile int turn;

  SeededScheduler(ThreadJob job, int size, long seed) {
    this.job = job;
    random = new SplittableRandom(seed);
    inboxes = Stream.generate(Inbox::new).limit(size).toList();
    states = new State[size];
    Arrays.fill(states, State.READY);
    callsPerSwitch = 4 << random.nextInt(6);
    pollsPerDelivery = 1 << random.nextInt(3);
    turn = random.nextInt(size);
  }

  @Override
  public void enter(int rank) {
    boolean interrupted = false;
    while (turn != rank) {
      interrupted |= job.park();
    }
    job.checkAlive();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void leave(int rank) {
    job.checkAlive();
    states[rank] = State.FINISHED;
    handOver(rank);
  }

  @Override
  public void post(int rank, Notice notice) {
    Inbox inbox = inboxes.get(rank);
    ArrayDeque<Notice> queue =
        inbox.byChannel.computeIfAbsent(notice.channel(), _ -> new ArrayDeque<>(1));
    if (queue.isEmpty()) {
      inbox.queues.add(queue);
    }
    queue.add(notice);
    if (states[rank] == State.BLOCKED) {
      states[rank] = State.READY;
    }
  }

  @Override
  public void pass(int rank) {
    switchOneTimeIn(callsPerSwitch, rank);
  }

  @Override
  public void missed(int rank) {
    switchOneTimeIn(4, rank);
  }

  private void switchOneTimeIn(int times, int rank) {
    if (random.nextInt(times) == 0) {
      handOver(rank);
      enter(rank);
    }
  }

  @Override
  public boolean deliver(int rank) {
    Inbox inbox = inboxes.get(rank);
    if (inbox.queues.isEmpty() || random.nextInt(pollsPerDelivery) != 0) {
      return false;
    }
    do {
      take(inbox).deliver();
    } while (!inbox.queues.isEmpty() && random.nextInt(4) != 0);
    return true;
  }

  private Notice take(Inbox inbox) {
    int index = random.nextInt(inbox.queues.size());
    ArrayDeque<Notice> queue = inbox.queues.get(index);
    Notice notice = queue.remove();
    if (queue.isEmpty()) {
      inbox.byChannel.remove(notice.channel());
      inbox.queues.set(index, inbox.queues.getLast());
      inbox.queues.removeLast();
    }
    return notice;
  }

  @Override
  public void idle(int rank) {
    if (inboxes.get(rank).queues.isEmpty()) {
      states[rank] = State.BLOCKED;
      switchOneTimeIn(1, rank);
    } else {
      pass(rank);
    }
  }

  private void handOver(int rank) {
    int[] ready = ranksIn(State.READY);
    if (ready.length == 0) {
      ready = ranksIn(State.BLOCKED);
      if (ready.length == 0) {
        return;
      }
      job.declareDeadlock();
      for (int blocked : ready) {
        states[blocked] = State.READY;
      }
    }
    int next = ready[random.nextInt(ready.length)];
    if (next != rank) {
      turn = next;
      job.unpark(next);
    }
  }

  private int[] ranksIn(State state) {
    return IntStream.range(0, states.length).filter(rank -> states[rank] == state).toArray();
  }

  @Override
  public boolean putsOff() {
    return random.nextBoolean();
  }
}
