package org.ampi4j.benchmarks;

import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.ampi4j.benchmarks.Workload.Placement;
import org.ampi4j.examples.cli.Report;

/** One job's results, and those of its baselines. */
final class Measurement {
  final String name;
  final Workload workload;
  final Placement placement;
  final JsonObject results;
  final Map<String, JsonObject> baselines = new LinkedHashMap<>();
  final Map<String, String> skipped = new LinkedHashMap<>();

  Measurement(String name, Workload workload, Placement placement, JsonObject results) {
    this.name = name;
    this.workload = workload;
    this.placement = placement;
    this.results = results;
  }

  /**
   * Adds what a baseline printed.
   *
   * @throws IllegalStateException if it did not compute the same numbers
   */
  void add(String baseline, JsonObject printed) {
    for (String key : printed.keySet()) {
      double own = results.get(key).getAsDouble();
      double other = printed.get(key).getAsDouble();
      if (!isTime(key) && !(Math.abs(own - other) <= 1e-10 * Math.abs(other))) {
        throw new IllegalStateException(
            "%s: %s is %s, but %s in %s".formatted(name, key, own, other, baseline));
      }
    }
    baselines.put(baseline, printed);
  }

  private static boolean isTime(String key) {
    return key.endsWith("Ms") || key.endsWith("Us");
  }

  /** Our time over a baseline's; empty if it has none, or one below its clock's resolution. */
  Optional<Double> ratio(String key, String baseline) {
    return Optional.ofNullable(baselines.get(baseline))
        .filter(printed -> isTime(key) && printed.has(key) && printed.get(key).getAsDouble() > 0)
        .map(printed -> results.get(key).getAsDouble() / printed.get(key).getAsDouble())
        .map(Report::rounded);
  }

  /** The figure that a {@link Workload.Target} names; empty if it needs a skipped baseline. */
  Optional<Double> figure(String figure) {
    String[] parts = figure.split(" / ", -1);
    return parts.length == 1
        ? Optional.of(results.get(figure).getAsDouble())
        : ratio(parts[0], parts[1]);
  }

  String transport() {
    return placement.mpi() ? "mpi" : "threads";
  }

  /**
   * The results, with the baselines' under {@code baselines} and ours over theirs under {@code
   * ratios}.
   */
  JsonObject json() {
    JsonObject json = results.deepCopy();
    json.addProperty("workload", name);
    json.addProperty("ranks", placement.ranks());
    json.addProperty("transport", transport());
    var theirs = new JsonObject();
    var ratios = new JsonObject();
    baselines.forEach(
        (baseline, printed) -> {
          var column = new JsonObject();
          printed
              .keySet()
              .forEach(key -> ratio(key, baseline).ifPresent(r -> column.addProperty(key, r)));
          theirs.add(baseline, printed);
          ratios.add(baseline, column);
        });
    var reasons = new JsonObject();
    skipped.forEach(reasons::addProperty);
    json.add("baselines", theirs);
    json.add("ratios", ratios);
    json.add("skipped", reasons);
    return json;
  }
}
