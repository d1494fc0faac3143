package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A random valid program, with what it must compute. Each rank has {@link #CELLS} active cells,
 * which start as its inputs and end as its outputs. It is immutable, and the same for the same
 * arguments.
 */
public final class Program {
  public static final int CELLS = 32;

  /** How many directions and seeds it has results for. */
  public static final int LANES = 2;

  /** What programs are drawn from, unless kinds are given. */
  public static final List<Phase.Kind> KINDS = List.of(Traffic::draw, Traffic::draw, Epochs::draw);

  /** The kinds without one-sided calls. */
  public static final List<Phase.Kind> TWO_SIDED = List.of(Traffic::draw);

  private static final double TOLERANCE = 1e-10;

  /** A number for every cell of every rank. */
  public static final class Spread {
    private final double[] all;

    private Spread(double[] all) {
      this.all = all;
    }

    /** A new array of one rank's numbers. */
    public double[] on(int rank) {
      return Arrays.copyOfRange(all, rank * CELLS, (rank + 1) * CELLS);
    }

    /** Throws an {@link AssertionError} unless a rank has found its numbers, but for rounding. */
    public void require(String what, int rank, double[] found) {
      double[] expected = on(rank);
      double tolerance = TOLERANCE * (1 + Arrays.stream(all).map(Math::abs).max().orElse(0));
      for (int cell = 0; cell < CELLS; cell++) {
        if (!(Math.abs(found[cell] - expected[cell]) <= tolerance)) {
          throw new AssertionError(
              "%s of cell %d on rank %d is %s, but the serial model gives %s"
                  .formatted(what, cell, rank, found[cell], expected[cell]));
        }
      }
    }
  }

  private final String name;
  private final int ranks;
  private final List<Phase> phases = new ArrayList<>();
  private final boolean smooth;
  private final Spread inputs;
  private final Spread outputs;
  private final List<Spread> directions = new ArrayList<>();
  private final List<Spread> seeds = new ArrayList<>();
  private final List<Spread> tangents = new ArrayList<>();
  private final List<Spread> adjoints = new ArrayList<>();
  private final List<Spread> curvatures = new ArrayList<>();

  /** A program of so many phases, each of about {@code length} calls and of one of the kinds. */
  public Program(long seed, int ranks, int phases, int length, List<Phase.Kind> kinds) {
    name =
        "the program of seed %d on %d ranks, with %d phases of length %d"
            .formatted(seed, ranks, phases, length);
    this.ranks = ranks;
    SplittableRandom random = new SplittableRandom(seed);
    Supplier<Spread> any =
        () -> new Spread(random.doubles((long) ranks * CELLS, -1.2, 1.2).toArray());
    inputs = any.get();
    Model model = new Model(inputs.all);
    Draft draft = new Draft(random, ranks, model);
    for (int k = 0; k < phases; k++) {
      draft.oneOf(kinds).draw(draft, length);
      for (int left = 4 * ranks; left > 0; left--) {
        draft.compute(left % ranks);
      }
      this.phases.add(draft.cut());
    }
    outputs = new Spread(model.values());
    smooth = !model.isNearKink();
    for (int lane = 0; lane < LANES; lane++) {
      directions.add(any.get());
      seeds.add(any.get());
      differentiate(model, directions.getLast().all, seeds.getLast().all);
    }
  }

  /**
   * The program of a number: on 1 to {@code mostRanks} ranks, and of a size that the number
   * decides.
   */
  public static Program numbered(long number, int mostRanks, List<Phase.Kind> kinds) {
    SplittableRandom random = new SplittableRandom(~number);
    return new Program(
        number,
        1 + random.nextInt(mostRanks),
        1 + random.nextInt(3),
        2 + random.nextInt(11),
        kinds);
  }

  /** Takes the adjoints input by input, in tangent mode. */
  private void differentiate(Model model, double[] direction, double[] seed) {
    double[] adjoint = new double[direction.length];
    double[] curvature = new double[direction.length];
    for (int i = 0; i < direction.length; i++) {
      double[] unit = new double[direction.length];
      unit[i] = 1;
      Model.Slopes slopes = model.slopes(unit, direction);
      adjoint[i] = dot(seed, slopes.first());
      curvature[i] = dot(seeds.getFirst().all, slopes.second());
    }
    tangents.add(new Spread(model.slopes(direction, direction).first()));
    adjoints.add(new Spread(adjoint));
    curvatures.add(new Spread(curvature));
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  public int ranks() {
    return ranks;
  }

  public List<Phase> phases() {
    return Collections.unmodifiableList(phases);
  }

  /** Plays one rank's part of all phases. */
  public void play(int rank, Player player) {
    phases.forEach(phase -> phase.play(rank, player));
  }

  /** Whether it is far enough from any tie of a minimum or maximum for finite differences. */
  public boolean isSmooth() {
    return smooth;
  }

  public Spread inputs() {
    return inputs;
  }

  public Spread outputs() {
    return outputs;
  }

  public Spread direction(int lane) {
    return directions.get(lane);
  }

  public Spread seed(int lane) {
    return seeds.get(lane);
  }

  /** The Jacobian times a lane's direction. */
  public Spread tangent(int lane) {
    return tangents.get(lane);
  }

  /** The transposed Jacobian times a lane's seed. */
  public Spread adjoint(int lane) {
    return adjoints.get(lane);
  }

  /** The Hessian of seed 0 times the outputs, times a lane's direction. */
  public Spread curvature(int lane) {
    return curvatures.get(lane);
  }

  /** All its steps, a line each. */
  public String listing() {
    return phases.stream()
        .map(
            phase ->
                phase.steps().stream()
                    .map(step -> "rank %d: %s\n".formatted(step.rank(), step.words().get()))
                    .collect(Collectors.joining()))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public String toString() {
    return name;
  }
}
