package org.ampi4j.check.program;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;

/**
 * Proves core on numbered random programs: {@code Batch mpi|threads COUNT [FIRST]}. With {@code
 * mpi} each program runs on the first processes of the job that started it. Otherwise it runs on
 * thread ranks, under a seeded schedule with eager sends and under another with synchronous ones.
 */
public final class Batch {
  private static final int MOST_RANKS = 6;

  private Batch() {}

  /**
   * Prints one line when all programs have passed; a failure names its program and ends the job.
   */
  public static void main(String[] args) {
    if (args.length < 2 || !List.of("mpi", "threads").contains(args[0])) {
      throw new IllegalArgumentException("usage: Batch mpi|threads COUNT [FIRST]");
    }
    int count = Integer.parseInt(args[1]);
    long first = args.length > 2 ? Long.parseLong(args[2]) : 0;
    if (args[0].equals("mpi")) {
      Ampi.run(
          world -> {
            onProcesses(world, first, count);
            if (world.rank() == 0) {
              IO.println(
                  "%d programs passed on up to %d ranks of the job"
                      .formatted(count, Math.min(world.size(), MOST_RANKS)));
            }
          });
    } else {
      LongStream.range(first, first + count)
          .forEach(
              number -> onThreads(Program.numbered(number, MOST_RANKS, Program.KINDS), number));
      IO.println(count + " programs passed on thread ranks");
    }
  }

  /** Proves programs on as many ranks of {@code world} as each needs. All ranks call it. */
  public static void onProcesses(Comm world, long first, int count) {
    for (long number = first; number < first + count; number++) {
      Program program = Program.numbered(number, Math.min(world.size(), MOST_RANKS), Program.KINDS);
      Comm comm = world.create(world.group().incl(IntStream.range(0, program.ranks()).toArray()));
      long variant = number;
      if (comm != null) {
        naming(program + ", under MPI", () -> check(comm, program, variant));
        comm.free();
      }
    }
    world.barrier();
  }

  /** Proves a program under two seeded schedules. */
  public static void onThreads(Program program, long schedule) {
    for (boolean synchronous : new boolean[] {false, true}) {
      naming(
          "%s, under schedule %d with %s sends"
              .formatted(program, schedule, synchronous ? "synchronous" : "eager"),
          () ->
              Ampi.runSeeded(
                  program.ranks(),
                  schedule,
                  synchronous,
                  comm -> check(comm, program, schedule ^ (synchronous ? 1 : 0))));
    }
  }

  private static void check(Comm comm, Program program, long variant) {
    boolean asObjects = (variant & 1) == 1;
    int lanes = (variant & 2) == 0 ? 1 : Program.LANES;
    CoreProof.check(comm, program, CoreProof.straight(asObjects), lanes);
    CoreProof.checkCheckpointed(comm, program, asObjects, (variant & 4) == 0 ? 1 : 2, lanes);
  }

  private static void naming(String what, Runnable proof) {
    try {
      proof.run();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(what + ": " + e.getMessage(), e);
    }
  }
}
