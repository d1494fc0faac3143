package org.ampi4j.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.RealArray;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The time of a whole gradient of many equal calls, divided by their number. */
@Command(
    name = "messages",
    description = "One recorded call and its reverse, beside the plain C call. Always on 2 ranks.")
final class Messages implements Workload {
  private record Batch(int count, int calls, double mostOverC) {
    String key(String call) {
      return call + count + "Us";
    }

    Target target(String call) {
      return new Target(key(call) + " / C", mostOverC);
    }
  }

  private static final List<Batch> BATCHES =
      List.of(new Batch(1, 20_000, 6), new Batch(1024, 2000, 4), new Batch(131_072, 50, 4));

  @Mixin Timing timing = new Timing(15);

  @Override
  public Report run(Comm world) {
    int peer = 1 - world.rank();
    List<Case> cases = new ArrayList<>();
    BATCHES.forEach(
        batch ->
            cases.add(
                new Case(
                    world,
                    batch,
                    "sendRecv",
                    (in, out) -> world.sendRecv(in, peer, 0, out, peer, 0))));
    BATCHES.forEach(
        batch ->
            cases.add(
                new Case(
                    world, batch, "allReduce", (in, out) -> world.allReduce(in, out, Op.SUM))));
    double[] ms = timing.mediansMs(world, List.copyOf(cases));
    var report = new Report();
    for (int k = 0; k < ms.length; k++) {
      report.add(cases.get(k).key, Report.rounded(1e3 * ms[k] / cases.get(k).batch.calls()));
    }
    return report;
  }

  /** The gradient of a batch of one call. */
  private static final class Case implements Runnable {
    final String key;
    final Batch batch;
    private final Comm world;
    private final BiConsumer<RealArray, RealArray> call;
    private final double[] x;
    private final double[] gradient;

    Case(Comm world, Batch batch, String name, BiConsumer<RealArray, RealArray> call) {
      this.world = world;
      this.batch = batch;
      this.call = call;
      key = batch.key(name);
      x = IntStream.range(0, batch.count()).asDoubleStream().toArray();
      gradient = new double[x.length];
    }

    @Override
    public void run() {
      Objective f =
          (comm, in) -> {
            RealArray out = RealArray.zeros(batch.count());
            for (int k = 0; k < batch.calls(); k++) {
              call.accept(in, out);
            }
            return comm.allReduce(out.get(0), Op.SUM);
          };
      Derivatives.gradient(world, f, x, gradient);
    }
  }

  @Override
  public int ranks(int asked) {
    return 2;
  }

  @Override
  public List<Baseline> baselines() {
    return List.of(new Baseline.C("messages.c", List.of("-O2"), List.of()));
  }

  @Override
  public List<Target> targets() {
    return Stream.of("sendRecv", "allReduce")
        .flatMap(name -> BATCHES.stream().map(batch -> batch.target(name)))
        .toList();
  }
}
