package org.ampi4j.examples.particles;

import static org.ampi4j.examples.cli.BadInput.require;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Objective;
import org.ampi4j.RealArray;
import org.ampi4j.check.GradientCheck;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The gradient of a {@link Gas} by the first position and velocity of every particle. */
@Command(
    name = "particles",
    description = "Particles migrate through a dynamic window, and deposit by accumulate.")
public final class ParticlesExample implements Program {
  private static final int POINTS = 64;
  private static final int MAX_COUNT = 10_000;
  private static final int MAX_STEPS = 100;

  @Option(names = "--count", paramLabel = "N", description = "The number of particles.")
  int count = 200;

  @Option(names = "--steps", paramLabel = "N", description = "The number of time steps.")
  int steps = 8;

  @Override
  public Report run(Comm world) {
    require(count >= 1 && count <= MAX_COUNT, "--count must be from 1 to " + MAX_COUNT);
    require(steps >= 0 && steps <= MAX_STEPS, "--steps must be from 0 to " + MAX_STEPS);
    require(world.size() <= POINTS, "the grid has points for at most " + POINTS + " ranks");
    int firstId = world.rank() * count / world.size();
    double[] x = new double[2 * ((world.rank() + 1) * count / world.size() - firstId)];
    Arrays.setAll(x, k -> k % 2 == 0 ? position(firstId + k / 2) : velocity(firstId + k / 2));

    Gas gas = new Gas(world, POINTS);
    Objective f = (_, start) -> gas.objective(particles(start, firstId), steps);
    Gradient gradient = Derivatives.gradient(world, f, x);
    boolean passed = GradientCheck.of(world, f, x).passed();
    gas.close();
    return new Report()
        .add("objective", gradient.value())
        .add("gradientNorm", world.norm(gradient.toArray()))
        .add("checkPassed", passed)
        .add("ranks", world.size());
  }

  static double position(int id) {
    return POINTS * (0.5 + 0.45 * Math.sin(1.0 + 2.4 * id));
  }

  static double velocity(int id) {
    return 4 * Math.cos(0.9 * id * id);
  }

  private static List<Particle> particles(RealArray x, int firstId) {
    return IntStream.range(0, x.length() / 2)
        .mapToObj(k -> new Particle(x.get(2 * k), x.get(2 * k + 1), firstId + k))
        .toList();
  }
}
