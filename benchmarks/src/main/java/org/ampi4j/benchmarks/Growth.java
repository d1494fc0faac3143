package org.ampi4j.benchmarks;

import static org.ampi4j.examples.cli.Report.rounded;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Each ratio is the cost of a gradient with ten times as much of one thing, over that without. */
@Command(
    name = "growth",
    description = "The cost of ten times the cells, steps, calls or open requests, as a ratio.")
final class Growth implements Workload {
  /** A gradient that notes its memory. */
  private static final class Metered implements Runnable {
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final Comm world;
    private final Problem problem;
    private final double[] gradient;
    private long tape;
    private long heap = Long.MAX_VALUE;

    Metered(Comm world, Problem problem) {
      this.world = world;
      this.problem = problem;
      gradient = new double[problem.x().length];
    }

    @Override
    public void run() {
      long before = threads.getCurrentThreadAllocatedBytes();
      tape = Derivatives.gradient(world, problem.f(), problem.x(), gradient).statistics().bytes();
      heap = Math.min(heap, threads.getCurrentThreadAllocatedBytes() - before);
    }

    double tapeBytes() {
      return (double) world.allReduce(tape, Op.SUM);
    }

    /** Waiting for another rank allocates too, so this counts the run that waited least. */
    double heapBytes() {
      return (double) world.allReduce(heap, Op.MIN);
    }
  }

  /** Starts the calls that fill cell k of {@code out} from that of {@code in}. */
  private interface Opening {
    List<Request> start(RealArray in, RealArray out, int k);
  }

  @Option(
      names = "--scale",
      paramLabel = "S",
      description = "Shrinks all sizes. At 1 they take about 6 GB.")
  double scale = 1;

  @Mixin Timing timing = new Timing(7);

  @Override
  public Report run(Comm world) {
    BadInput.require(scale >= 0.001 && scale <= 1, "--scale must be from 0.001 to 1");
    var report = new Report();
    resident(world, report); // First, while no large block lies in a pool to hide a leak.

    int next = (world.rank() + 1) % world.size();
    int previous = (world.rank() + world.size() - 1) % world.size();
    Opening ownTags =
        (in, out, k) -> List.of(world.iRecv(out, previous, k), world.iSend(in, next, k));
    Opening wildcards =
        (in, out, _) -> List.of(world.iRecv(out, Comm.ANY_SOURCE, 0), world.iSend(in, next, 0));
    Opening collectives = (in, out, _) -> List.of(world.iAllReduce(in, out, Op.SUM));
    compare(world, report, "requests", open(500, ownTags), open(5000, ownTags));
    compare(world, report, "wildcards", open(500, wildcards), open(5000, wildcards));
    compare(world, report, "collectives", open(1000, collectives), open(10_000, collectives));
    compare(world, report, "manyRequests", open(5000, ownTags), open(50_000, ownTags));
    compare(world, report, "manyWildcards", open(5000, wildcards), open(50_000, wildcards));
    compare(
        world, report, "calls", calls(100_000, next, previous), calls(1_000_000, next, previous));
    compare(world, report, "steps", burgers(world, 360_000, 32), burgers(world, 360_000, 320));
    compare(world, report, "cells", burgers(world, 1_500_000, 4), burgers(world, 15_000_000, 4));
    return report;
  }

  private int scaled(int count) {
    return (int) Math.ceil(scale * count);
  }

  private Problem burgers(Comm world, int cells, int steps) {
    var burgers = new Burgers();
    burgers.size = 2 + Math.max(world.size(), (int) Math.round(Math.sqrt(scaled(cells))));
    burgers.steps = steps;
    return burgers.problem(world);
  }

  private Problem calls(int count, int next, int previous) {
    int calls = scaled(count);
    Objective f =
        (comm, in) -> {
          RealArray out = RealArray.zeros(1);
          for (int k = 0; k < calls; k++) {
            comm.sendRecv(in, next, 0, out, previous, 0);
          }
          return comm.sum(out);
        };
    return new Problem(f, new double[] {1});
  }

  /** Opens all requests, and then waits for them from the last to the first. */
  private Problem open(int count, Opening opening) {
    int cells = scaled(count);
    Objective f =
        (comm, in) -> {
          RealArray out = RealArray.zeros(cells);
          IntStream.range(0, cells)
              .mapToObj(k -> opening.start(in.slice(k, k + 1), out.slice(k, k + 1), k))
              .flatMap(List::stream)
              .toList()
              .reversed()
              .forEach(Request::waitFor);
          return comm.sum(out);
        };
    return new Problem(f, new double[cells]);
  }

  private void compare(Comm world, Report report, String name, Problem one, Problem ten) {
    if (world.rank() == 0) {
      System.err.println("growth: " + name);
    }
    var small = new Metered(world, one);
    var large = new Metered(world, ten);
    Timing.Turns times = timing.turns(world, small, large);
    report
        .add(name + "Ms", List.of(rounded(times.smallMs()), rounded(times.largeMs())))
        .add(name + "TimeRatio", rounded(times.ratio()))
        .add(name + "TapeRatio", rounded(large.tapeBytes() / small.tapeBytes()))
        .add(name + "HeapRatio", rounded(large.heapBytes() / small.heapBytes()));
  }

  /**
   * Resident memory in two thousands of gradients. Before them the JIT, which takes memory of its
   * own, has to compile what runs once in a gradient, and the heap has to settle to the size that
   * the collections of the readings give it.
   */
  private void resident(Comm world, Report report) {
    var once = new Metered(world, burgers(world, 10_000, 16));
    repeat(20_000, once);
    var _ = residentInThousand(world, once);
    long first = residentInThousand(world, once);
    long second = residentInThousand(world, once);
    report
        .add("residentBytes", List.of(first, second))
        .add("residentRatio", rounded((double) second / first));
  }

  /** The collector resizes the heap as it likes, so this is the least of five readings. */
  private long residentInThousand(Comm world, Runnable gradient) {
    long least = Long.MAX_VALUE;
    for (int reading = 0; reading < 5; reading++) {
      repeat(200, gradient);
      least = Math.min(least, world.allReduce(residentBytes(), Op.MAX));
    }
    return least;
  }

  private void repeat(int times, Runnable work) {
    for (int k = 0; k < scaled(times); k++) {
      work.run();
    }
  }

  /** Without garbage, which the collector returns to the system in the background. Needs Linux. */
  private long residentBytes() {
    System.gc();
    LockSupport.parkNanos((long) (5e8 * scale));
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
      String line = lines.filter(text -> text.startsWith("VmRSS:")).findFirst().orElseThrow();
      return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<Target> targets() {
    Stream<String> linear =
        Stream.concat(
            Stream.of("cells", "steps", "calls")
                .flatMap(name -> Stream.of(name + "Time", name + "Tape")),
            Stream.of("requests", "wildcards", "collectives", "manyRequests", "manyWildcards")
                .map(name -> name + "Time"));
    return Stream.concat(
            linear.map(name -> new Target(name + "Ratio", 12)),
            Stream.of(new Target("cellsHeapRatio", 1.5), new Target("residentRatio", 1.1)))
        .toList();
  }
}
