package org.ampi4j.examples.tools;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Recording;
import org.ampi4j.types.Reduction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The Burgers workload in an overloading tool with a tape of its own, bound by type. */
@Command(
    name = "index-tool",
    description = "Burgers' equations in a small overloading tool with its own tape.")
public final class IndexToolExample implements Program {
  private static final int TAPE_BYTES_PER_UPDATE = 170;

  @Mixin final BurgersRun run = new BurgersRun();

  @Override
  public Report run(Comm world) {
    BurgersGrid grid = run.grid(world, TAPE_BYTES_PER_UPDATE);
    return run.report(world, grid, () -> primal(grid), () -> gradient(grid));
  }

  private void primal(BurgersGrid grid) {
    new Solver(
            grid,
            new IndexBinding(),
            Mode.plain(grid.comm),
            (target, term) -> target.value = term.value)
        .solve(Variable.arrayOf(grid.initialU()), Variable.arrayOf(grid.initialV()), run.steps);
  }

  private BurgersRun.Result gradient(BurgersGrid grid) {
    IndexBinding binding = new IndexBinding();
    IndexTape tape = binding.tape;
    Variable[] u = Variable.arrayOf(grid.initialU());
    Variable[] v = Variable.arrayOf(grid.initialV());
    int[] uInputs = Stream.of(u).mapToInt(tape::activate).toArray();
    int[] vInputs = Stream.of(v).mapToInt(tape::activate).toArray();
    try (Recording recording = binding.record(grid.comm)) {
      Variable objective =
          new Solver(grid, binding, recording, tape::assign).solve(u, v, run.steps);
      tape.clearAdjoints();
      tape.adjoints[objective.identifier] =
          grid.comm.rank() == 0 ? 1 : 0; // All hold it, and it counts once.
      recording.reverse(1, tape::sweep);
      return new BurgersRun.Result(
          objective.value,
          adjoints(tape, uInputs),
          adjoints(tape, vInputs),
          tape.bytes() + recording.bytes());
    }
  }

  private static double[] adjoints(IndexTape tape, int[] identifiers) {
    return Arrays.stream(identifiers)
        .mapToDouble(identifier -> tape.adjoints[identifier])
        .toArray();
  }

  /** The solver as a user of the tool would write it. */
  private record Solver(
      BurgersGrid grid, IndexBinding binding, Mode mode, BiConsumer<Variable, Term> assign) {
    Variable solve(Variable[] u, Variable[] v, int steps) {
      Variable[][] us = {u, Variable.arrayOf(grid.initialU())};
      Variable[][] vs = {v, Variable.arrayOf(grid.initialV())};
      for (int t = 0; t < steps; t++) {
        step(us[t % 2], vs[t % 2], us[1 - t % 2], vs[1 - t % 2]);
      }
      Variable[] sum = Variable.arrayOf(0);
      for (int c : grid.interior) {
        Term a = us[steps % 2][c];
        Term b = vs[steps % 2][c];
        assign.accept(sum[0], sum[0].plus(a.times(a)).plus(b.times(b)));
      }
      Buffer total = Buffer.of(binding, sum, 0, 1);
      mode.run(Call.allReduce(grid.comm, total, total, Reduction.SUM));
      return sum[0];
    }

    private void step(Variable[] u, Variable[] v, Variable[] nextU, Variable[] nextV) {
      for (Variable[] field : List.of(u, v)) {
        IntFunction<Buffer> row = first -> Buffer.of(binding, field, first, grid.size);
        mode.run(grid.downwards(row));
        mode.run(grid.upwards(row));
      }
      for (int c : grid.interior) {
        assign.accept(nextU[c], advance(u, c, u[c], v[c]));
        assign.accept(nextV[c], advance(v, c, u[c], v[c]));
      }
    }

    private Term advance(Term[] f, int c, Term u, Term v) {
      int w = grid.size;
      Term flux = u.times(upwind(f, c, 1, u)).plus(v.times(upwind(f, c, w, v)));
      Term spread = f[c - 1].plus(f[c + 1]).plus(f[c - w]).plus(f[c + w]).minus(f[c].times(4));
      return f[c].minus(flux.times(BurgersGrid.ADVECTION))
          .plus(spread.times(BurgersGrid.DIFFUSION));
    }

    private static Term upwind(Term[] f, int c, int stride, Term speed) {
      return speed.value >= 0 ? f[c].minus(f[c - stride]) : f[c + stride].minus(f[c]);
    }
  }
}
