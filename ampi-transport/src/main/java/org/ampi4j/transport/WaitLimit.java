package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ampi4j.types.AmpiException;

/**
 * Ends an MPI job in which one wait has lasted too long. The rank that runs out of time asks all
 * others, on a link of their own, to say what they wait for.
 */
final class WaitLimit {
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(1);

  private final Duration limit;
  private final Link alarm;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("MPI timer").daemon().factory());

  WaitLimit(Duration limit, Link alarm) {
    this.limit = limit;
    this.alarm = alarm;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** The limit that the user has set, if any. */
  static Optional<Duration> setting() {
    return JobLauncher.setting("ampi.timeout", "AMPI_TIMEOUT").flatMap(WaitLimit::parse);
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

  /** Runs a call that blocks inside MPI. No other thread may enter MPI, so the timer just exits. */
  void watch(Runnable call, Supplier<String> waitingFor) {
    Runnable giveUp =
        () -> {
          Abort.say(expired(waitingFor));
          Abort.process(TIME_TO_ANSWER);
        };
    Future<?> deadline = timer.schedule(giveUp, limit.toNanos(), TimeUnit.NANOSECONDS);
    try {
      call.run();
    } finally {
      deadline.cancel(false);
    }
  }

  private String expired(Supplier<String> waitingFor) {
    String seconds = BigDecimal.valueOf(limit.toNanos(), 9).stripTrailingZeros().toPlainString();
    return "rank %d: waits for %s, and has done so for the %s s that AMPI_TIMEOUT allows"
        .formatted(alarm.rank(), waitingFor.get(), seconds);
  }
}
