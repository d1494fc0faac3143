package org.ampi4j.examples.tools;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Job;
import org.ampi4j.tool.Tangents;
import org.ampi4j.types.Reduction;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Rank r holds exp((r + 1) t). Their product is exp(s t), whose k-th derivative at 0 is s^k. */
@Command(
    name = "taylor",
    description = "Commons Math's DerivativeStructure, sent and reduced at any order.")
public final class TaylorExample implements Program {
  @Option(names = "--order", paramLabel = "N", description = "The highest derivative.")
  int order = 6;

  @Override
  public Report run(Comm world) {
    BadInput.require(order >= 1 && order <= 20, "--order must be from 1 to 20");
    Communicator comm = Job.world();
    int rank = comm.rank();
    int size = comm.size();
    var binding = new DerivativeStructureBinding(1, order);
    DerivativeStructure[] y = {new DerivativeStructure(1, order, 0, 0).multiply(rank + 1)};
    Buffer buffer = Buffer.of(binding, y, 0, 1);
    try (Tangents tlm = Tangents.bundled(comm, binding.lanes())) {
      tlm.run(
          Call.sendRecv(comm, buffer, (rank + 1) % size, 0, buffer, (rank + size - 1) % size, 0));
      y[0] = y[0].exp();
      tlm.run(Call.allReduce(comm, buffer, buffer, Reduction.PROD));
      tlm.finish();
    }
    double s = size * (size + 1.0) / 2;
    double[] found = y[0].getAllDerivatives();
    return new Report()
        .add("derivatives", Arrays.stream(found).boxed().toList())
        .add(
            "error",
            IntStream.rangeClosed(0, order)
                .mapToDouble(k -> Math.abs(found[k] / Math.pow(s, k) - 1))
                .max()
                .orElseThrow(),
            "relative, against the closed form");
  }
}
