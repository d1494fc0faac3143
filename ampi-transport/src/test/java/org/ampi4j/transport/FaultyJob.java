package org.ampi4j.transport;

import static org.ampi4j.transport.Rank.longs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A job of three ranks in which something goes wrong, for {@link FaultsTest}. */
final class FaultyJob {
  enum Fault {
    EXCEPTION,
    EXIT,
    KILL,
    CTRL_C,
    DEADLOCK,
    MISSING_MEMBER,
    UNSERVED_ACCESS,
    SKIPPED_RUN,
    SLOW_EXIT
  }

  private FaultyJob() {}

  /** Takes the fault, a folder in which each process leaves its id, and the test's process id. */
  public static void main(String[] arguments) throws Exception {
    Fault fault = Fault.valueOf(arguments[0]);
    Files.createFile(Path.of(arguments[1], "" + ProcessHandle.current().pid()));
    int[] id = {-1};
    Rank.Body body =
        rank -> {
          id[0] = rank.id();
          rank.barrier();
          misbehave(fault, rank, Long.parseLong(arguments[2]));
        };
    if (!NativeMpi.launched()) {
      ThreadRanks.run(3, body.onWorld());
      return;
    }
    NativeMpi.run(body.onWorld());
    if (fault == Fault.SKIPPED_RUN && id[0] != 1) {
      NativeMpi.run(body.onWorld());
    } else if (fault == Fault.SLOW_EXIT && id[0] == 0) {
      Thread.sleep(Duration.ofSeconds(4));
    }
  }

  private static void misbehave(Fault fault, Rank rank, long test) throws Exception {
    switch (fault) {
      case SKIPPED_RUN, SLOW_EXIT -> {}
      case DEADLOCK -> {
        // Rank 1 starts to wait later, so it speaks because it is asked.
        Thread.sleep(Duration.ofMillis(1500L * rank.id() % 3000));
        if (rank.id() < 2) {
          rank.receive(1 - rank.id(), 7);
        }
      }
      case MISSING_MEMBER -> {
        if (rank.id() == 0) {
          rank.link().subset(new int[] {0, 2}, 0);
        }
      }
      case UNSERVED_ACCESS -> {
        Exposed window = Exposed.on(rank, longs(0));
        if (rank.id() == 1) {
          Thread.sleep(Duration.ofMinutes(5));
        }
        while (rank.id() == 0) {
          window.fetch(Accumulation.SUM, 1, 1, 0);
        }
      }
      default -> {
        if (rank.id() == 1) {
          strike(fault, test);
        }
        // Rank 0 is inside MPI when it happens, and rank 2 is not.
        if (rank.id() == 0) {
          rank.receive(1, 0);
        }
        computeForEver();
      }
    }
  }

  /** Like a long computation, it takes no notice of interrupts. */
  private static void computeForEver() {
    Abort.pause(Duration.ofMinutes(5));
  }

  private static void strike(Fault fault, long test) throws IOException, InterruptedException {
    Thread.sleep(Duration.ofMillis(200));
    ProcessHandle process = ProcessHandle.current();
    switch (fault) {
      case EXIT -> System.exit(0);
      case KILL -> signal("KILL", process);
      case CTRL_C -> {
        while (process.parent().orElseThrow().pid() != test) {
          process = process.parent().orElseThrow();
        }
        signal("INT", process);
      }
      default -> throw new ArithmeticException("the first cause");
    }
  }

  private static void signal(String name, ProcessHandle process) throws IOException {
    new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
  }
}
