package org.ampi4j.benchmarks;

import static java.lang.Math.exp;
import static java.lang.Math.log;
import static java.lang.Math.pow;
import static java.lang.Math.sin;
import static org.ampi4j.examples.cli.Report.rounded;

import com.google.gson.JsonParser;
import java.util.List;
import org.ampi4j.Comm;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A sum of {@link #term} over pairs of inputs. A rank's input is all its a, then all its b. */
@Command(name = "math", description = "A kernel of exp, log, sin and pow, beside plain Java.")
final class Transcendental implements Workload {
  private static final int MAX_CELLS = 100_000_000;

  @Option(names = "--cells", paramLabel = "N", description = "Number of terms.")
  int cells = 2_000_000;

  @Mixin Timing timing = new Timing(15);

  static double term(double a, double b) {
    return exp(-a * b) * sin(3 * a) + log(1 + a * a) * pow(b, 1.7) + pow(a, b);
  }

  @Override
  public Report run(Comm world) {
    BadInput.require(cells >= 1 && cells <= MAX_CELLS, "--cells must be from 1 to " + MAX_CELLS);
    int first = (int) ((long) world.rank() * cells / world.size());
    int n = (int) ((world.rank() + 1L) * cells / world.size()) - first;
    double[] input = new double[2 * n];
    for (int i = 0; i < n; i++) {
      input[i] = 1.5 + sin(first + i);
      input[n + i] = 1.5 + sin(0.7 * (first + i));
    }
    Objective f =
        (comm, x) ->
            comm.allReduce(Kernel.sum(Range.of(0, n), i -> term(x.at(i), x.at(n + i))), Op.SUM);
    Report report = timing.gradient(world, f, input, new double[input.length]);

    double[] plain = new double[1];
    double plainMs =
        timing.medianMs(world, () -> plain[0] = world.allReduce(inPlainJava(input, n), Op.SUM));
    double gradientMs =
        JsonParser.parseString(report.json()).getAsJsonObject().get("gradientMs").getAsDouble();
    return report
        .add("plainObjective", plain[0])
        .add("plainMs", rounded(plainMs))
        .add("gradientOverPlain", rounded(gradientMs / plainMs));
  }

  private static double inPlainJava(double[] x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
      sum += term(x[i], x[n + i]);
    }
    return sum;
  }

  @Override
  public List<Target> targets() {
    return List.of(new Target("gradientOverPlain", 3));
  }
}
