package org.ampi4j.benchmarks;

import java.util.List;
import org.ampi4j.examples.cli.Menu;

/** The job that times one workload, started by {@link Bench}. To add one, add it to the list. */
public final class Workloads {
  static final Menu<Workload> MENU =
      new Menu<>(
          "ampi bench",
          List.of(
              Burgers::new, //
              ScalarBurgers::new,
              LongBurgers::new,
              Messages::new,
              TsunamiWorkload::new,
              Sparse::new,
              Transcendental::new,
              Growth::new));

  private Workloads() {}

  public static void main(String[] args) {
    System.exit(MENU.runJob(args));
  }
}
