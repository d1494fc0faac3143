package org.ampi4j.benchmarks;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ampi4j.benchmarks.Workload.Target;

/** Measurements as Markdown tables. */
final class Tables {
  private Tables() {}

  /** Every result of one job, beside those of its baselines. */
  static String results(Measurement job) {
    List<String> header = new ArrayList<>(List.of(job.name + " on " + where(job), "ampi4j"));
    job.baselines.keySet().forEach(name -> header.addAll(List.of(name, "ampi4j / " + name)));
    List<List<String>> rows = new ArrayList<>(List.of(header));
    for (String key : job.results.keySet()) {
      var value = job.results.get(key);
      List<String> row =
          new ArrayList<>(List.of(key, value.isJsonPrimitive() ? value.getAsString() : "" + value));
      job.baselines.forEach(
          (name, printed) -> {
            row.add(printed.has(key) ? printed.get(key).getAsString() : "");
            row.add(job.ratio(key, name).map(Tables::plain).orElse(""));
          });
      rows.add(row);
    }
    return markdown(rows);
  }

  /** Every target with its figure, and the ratio to JAX where there is one. */
  static String targets(List<Measurement> jobs) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("workload", "ranks", "figure", "measured", "at most", "met"));
    for (Measurement job : jobs) {
      for (Target target : job.workload.targets()) {
        Optional<Double> figure = job.figure(target.figure());
        rows.add(
            List.of(
                job.name,
                where(job),
                target.figure(),
                figure.map(Tables::plain).orElse("no baseline"),
                plain(target.atMost()),
                figure.map(value -> value <= target.atMost() ? "yes" : "NO").orElse("")));
      }
      job.ratio("gradientMs", "JAX")
          .ifPresent(
              r -> rows.add(List.of(job.name, where(job), "gradientMs / JAX", plain(r), "", "")));
    }
    return markdown(rows);
  }

  private static String where(Measurement job) {
    int ranks = job.placement.ranks();
    return ranks + (job.placement.mpi() ? " MPI" : " thread") + (ranks == 1 ? " rank" : " ranks");
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  /** The first row is the header. */
  private static String markdown(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.getFirst().size())
            .map(c -> rows.stream().mapToInt(row -> row.get(c).length()).max().orElseThrow())
            .toArray();
    List<List<String>> ruled = new ArrayList<>(rows);
    ruled.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
    return ruled.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(c -> row.get(c) + " ".repeat(widths[c] - row.get(c).length()))
                    .collect(Collectors.joining(" | ", "| ", " |")))
        .collect(Collectors.joining("\n"));
  }
}
