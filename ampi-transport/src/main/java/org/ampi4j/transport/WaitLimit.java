package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * Ends an MPI job in which one wait has lasted too long. The rank that runs out of time asks all
 * others, on a link of their own, to say what they wait for.
 */
final class WaitLimit {
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(1);
  private static final Duration WATCH_PERIOD = Duration.ofMillis(100);

  private record Call(long startNanos, Supplier<String> waitingFor) {}

  private final Duration limit;
  private final Link alarm;

  /** The call of MPI that the rank is in, if that may block. */
  private volatile @Nullable Call current;

  private volatile boolean stopped;

  WaitLimit(Duration limit, Link alarm) {
    this.limit = limit;
    this.alarm = alarm;
    Thread.ofPlatform().name("MPI timeout").daemon().start(this::keepWatch);
  }

  /** The limit that the user has set, if any. */
  static Optional<Duration> setting() {
    return Settings.get("ampi.timeout").flatMap(WaitLimit::parse);
  }

  static Optional<Duration> parse(String seconds) {
    if (!seconds.strip().matches("[0-9]{1,9}(\\.[0-9]+)?")) {
      throw new AmpiException(
          "ampi.timeout or AMPI_TIMEOUT is \"%s\": give seconds, such as 60 or 2.5, or 0 for no limit"
              .formatted(seconds));
    }
    long nanos = new BigDecimal(seconds.strip()).movePointRight(9).longValue();
    return nanos == 0 ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
  }

  /** Returns only if neither this wait nor another rank's has passed the limit. */
  void check(long waitedNanos, Supplier<String> waitingFor) {
    if (waitedNanos > limit.toNanos()) {
      Abort.say(expired(waitingFor));
      askOthers();
      Abort.job();
    } else if (alarm.probe(Link.ANY_SOURCE, 0) != null) {
      Abort.say("rank " + alarm.rank() + ": waits for " + waitingFor.get());
      Abort.pause(TIME_TO_ANSWER);
      Abort.job();
    }
  }

  private void askOthers() {
    List<Transfer> questions =
        IntStream.range(0, alarm.size())
            .filter(rank -> rank != alarm.rank())
            .mapToObj(rank -> alarm.send(MemorySegment.NULL, rank, 0, false))
            .toList();
    for (long millis = 0; millis < TIME_TO_ANSWER.toMillis(); millis += 10) {
      questions.forEach(Transfer::test);
      Abort.pause(Duration.ofMillis(10));
    }
  }

  /** Runs a call that may block inside MPI. */
  void watch(Runnable call, Supplier<String> waitingFor) {
    current = new Call(System.nanoTime(), waitingFor);
    try {
      call.run();
    } finally {
      current = null;
    }
  }

  /** Ends the thread that keeps watch. */
  void stop() {
    stopped = true;
  }

  /** No second thread may enter MPI to ask the others or to abort, so this one just exits. */
  private void keepWatch() {
    while (!stopped) {
      Abort.pause(WATCH_PERIOD);
      long now = System.nanoTime();
      Call call = current;
      if (call != null && now - call.startNanos > limit.toNanos()) {
        Abort.say(expired(call.waitingFor));
        Abort.process(TIME_TO_ANSWER);
      }
    }
  }

  private String expired(Supplier<String> waitingFor) {
    String seconds = BigDecimal.valueOf(limit.toNanos(), 9).stripTrailingZeros().toPlainString();
    return "rank %d: waits for %s, and has done so for the %s s that AMPI_TIMEOUT allows"
        .formatted(alarm.rank(), waitingFor.get(), seconds);
  }
}
