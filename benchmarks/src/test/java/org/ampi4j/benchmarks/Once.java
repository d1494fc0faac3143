package org.ampi4j.benchmarks;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.stream.Stream;
import org.ampi4j.Ampi;
import org.ampi4j.testing.Launch;

/** Runs a workload that has a {@link Timing} for its values: once, with no warm-up or baseline. */
final class Once {
  private Once() {}

  static JsonObject onThreads(int ranks, String... args) {
    String[] reports = new String[ranks];
    Ampi.run(
        ranks,
        world ->
            reports[world.rank()] = Workloads.MENU.choose(once(args)).program().run(world).json());
    return JsonParser.parseString(reports[0]).getAsJsonObject();
  }

  static JsonObject onMpi(int ranks, String... args) {
    Launch job = Launch.solver(ranks, Workloads.class, once(args));
    return JsonParser.parseString(job.run().assertSucceeded().out()).getAsJsonObject();
  }

  private static String[] once(String... args) {
    return Stream.concat(Stream.of(args), Stream.of("--json", "--repeats", "1", "--warm-up", "0"))
        .toArray(String[]::new);
  }
}
