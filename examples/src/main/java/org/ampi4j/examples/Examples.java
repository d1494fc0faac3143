package org.ampi4j.examples;

import java.util.List;
import org.ampi4j.examples.cli.Menu;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.conductivity.ConductivityExample;
import org.ampi4j.examples.lattice.LatticeExample;
import org.ampi4j.examples.particles.ParticlesExample;
import org.ampi4j.examples.tools.IndexToolExample;
import org.ampi4j.examples.tools.TaylorExample;
import org.ampi4j.examples.tools.TransformedExample;
import org.ampi4j.examples.transpose.TransposeExample;
import org.ampi4j.examples.tsunami.InverseExample;
import org.ampi4j.examples.tsunami.TsunamiExample;

/** {@code ampi example}. To add an example, add its {@link Program} to the list. */
public final class Examples {
  /** Every example. */
  public static final Menu<Program> MENU =
      new Menu<>(
          "ampi example",
          List.of(
              TsunamiExample::new, //
              InverseExample::new,
              ConductivityExample::new,
              LatticeExample::new,
              TransposeExample::new,
              ParticlesExample::new,
              IndexToolExample::new,
              TransformedExample::new,
              TaylorExample::new));

  private Examples() {}

  public static void main(String[] args) {
    System.exit(MENU.runJob(args));
  }
}
