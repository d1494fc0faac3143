package org.ampi4j.benchmarks;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.ampi4j.benchmarks.Workload.Placement;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Menu;
import org.ampi4j.examples.cli.Menu.Choice;

/**
 * {@code ampi bench}. Each workload and each baseline is a job of its own, one after the other: a
 * first gradient is then really the first, and no waiting rank takes a core from the baseline.
 */
public final class Bench {
  private Bench() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Choice<Workload> choice;
    try {
      choice = Workloads.MENU.choose(args);
    } catch (BadInput e) {
      System.exit(Menu.complain(e, System.err));
      return;
    }
    int ranks = Integer.getInteger("ampi.ranks", 2);
    if (choice.help() != null) {
      System.out.println(choice.help());
    } else if (choice.program() == null) {
      System.exit(
          all(
              new Placement(ranks, !System.getProperty("bench.mpirun", "").isEmpty()),
              choice.json()));
    } else {
      var placement = new Placement(ranks, Boolean.getBoolean("bench.mpi"));
      Optional<Measurement> job = measure(placement, args);
      job.ifPresent(done -> System.out.println(choice.json() ? done.json() : Tables.results(done)));
      System.exit(job.isPresent() ? 0 : 1);
    }
  }

  /** Runs every workload, and returns the exit status. One that fails does not cost the others. */
  private static int all(Placement usual, boolean json) throws IOException, InterruptedException {
    List<Measurement> jobs = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    for (String name : Workloads.MENU.descriptions().keySet()) {
      Workload workload = Objects.requireNonNull(Workloads.MENU.choose(name).program());
      for (Placement placement : new LinkedHashSet<>(workload.placements(usual))) {
        measure(placement, name).ifPresentOrElse(jobs::add, () -> failed.add(name));
      }
    }
    var runs = new JsonArray();
    jobs.forEach(job -> runs.add(job.json()));
    var all = new JsonObject();
    all.add("runs", runs);
    System.out.println(json ? all : Tables.targets(jobs));
    failed.forEach(name -> System.err.println("ampi: " + name + " failed, and is left out"));
    return failed.isEmpty() ? 0 : 1;
  }

  /** Empty if the job fails; it has then said why. */
  private static Optional<Measurement> measure(Placement asked, String... args)
      throws IOException, InterruptedException {
    Choice<Workload> choice = Workloads.MENU.choose(args);
    Workload workload = Objects.requireNonNull(choice.program());
    var placement = new Placement(workload.ranks(asked.ranks()), asked.mpi());
    List<String> options = new ArrayList<>(List.of("-n", "" + placement.ranks()));
    if (placement.mpi()) {
      options.add("--mpi");
    }
    System.err.printf("%s: timing with %s%n", choice.name(), String.join(" ", options));

    List<String> command = new ArrayList<>(List.of(System.getProperty("bench.launcher"), "run"));
    command.addAll(options);
    command.addAll(List.of(Workloads.class.getName(), "--json"));
    List.of(args).stream().filter(arg -> !arg.equals("--json")).forEach(command::add);
    Job job = Job.run(command);
    if (job.status() != 0) {
      return Optional.empty();
    }

    var measurement = new Measurement(choice.name(), workload, placement, parse(job.output()));
    for (Baseline baseline : workload.baselines()) {
      try {
        measurement.add(baseline.name(), parse(baseline.run(placement.ranks())));
      } catch (IOException e) {
        System.err.printf("%s: skipped %s: %s%n", choice.name(), baseline.name(), e.getMessage());
        measurement.skipped.put(baseline.name(), String.valueOf(e.getMessage()));
      }
    }
    return Optional.of(measurement);
  }

  private static JsonObject parse(String json) {
    return JsonParser.parseString(json).getAsJsonObject();
  }
}
