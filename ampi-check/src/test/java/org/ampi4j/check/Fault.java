package org.ampi4j.check;

import java.util.List;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.CustomRule;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Tape;

/** Programs of three ranks in which rank 1 goes wrong, with words that the error must have. */
enum Fault {
  THROWS_FORWARD("rank 1", "the first cause"),
  THROWS_IN_REVERSE("rank 1", "the first cause"),
  OUTGROWS_ITS_TAPE("tape of rank 1", "1048576 bytes", "TimeLoop"),
  SKIPS_THE_SWEEP_AND_ENDS("rank 1", "Tape"),
  SKIPS_THE_SWEEP_AND_RECEIVES("rank 1", "Tape"),
  ASKS_ONLY_FOR_THE_VALUE("rank 1", "value", "gradient"),
  WAITS_IN_ANOTHER_COLLECTIVE("rank 1", "barrier", "allReduce with SUM"),
  ONLY_SENDS_IN_ANOTHER_COLLECTIVE("rank 1", "gather to root 0", "bcast from root 0");

  static final String LIMIT = "ampi.tape.limit";

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  final List<String> words;

  Fault(String... words) {
    this.words = List.of(words);
  }

  public static void main(String[] args) {
    Ampi.run(valueOf(args[0])::run);
  }

  void run(Comm comm) {
    boolean faulty = comm.rank() == 1;
    double[] x = {comm.rank() + 1};
    switch (this) {
      case THROWS_FORWARD, THROWS_IN_REVERSE, OUTGROWS_ITS_TAPE ->
          Derivatives.gradient(comm, faulty ? broken() : Comm::sum, x);
      case SKIPS_THE_SWEEP_AND_ENDS, SKIPS_THE_SWEEP_AND_RECEIVES -> {
        try (Tape tape = Tape.start(comm)) {
          tape.seed(comm.sum(tape.input(x)), 1);
          if (!faulty) {
            tape.reverse();
          }
        }
        if (this == SKIPS_THE_SWEEP_AND_RECEIVES) {
          var _ = comm.sendRecvReplace(x, Comm.PROC_NULL, 0, 0, 0);
        }
      }
      case ASKS_ONLY_FOR_THE_VALUE -> {
        var _ =
            faulty
                ? Derivatives.value(comm, Comm::sum, x)
                : Derivatives.gradient(comm, Comm::sum, x).value();
      }
      case WAITS_IN_ANOTHER_COLLECTIVE -> {
        if (faulty) {
          comm.barrier();
        } else {
          comm.allReduce(x, Op.SUM);
        }
      }
      case ONLY_SENDS_IN_ANOTHER_COLLECTIVE -> {
        if (faulty) {
          comm.gather(x, null, 0);
        } else {
          comm.bcast(x, 0);
        }
      }
    }
  }

  private Objective broken() {
    return (comm, x) -> {
      if (this == THROWS_FORWARD) {
        throw new ArithmeticException("the first cause");
      }
      if (this == THROWS_IN_REVERSE) {
        return comm.sum(failingInReverse(x));
      }
      for (Real y = x.get(0); ; ) {
        y = y.multiply(x.get(0)).sin();
      }
    };
  }

  private static RealArray failingInReverse(RealArray x) {
    return new CustomRule() {
      @Override
      public double[] value(double[] in) {
        return in;
      }

      @Override
      public double[] tangent(double[] in, double[] out, double[] dot) {
        return dot;
      }

      @Override
      public double[] adjoint(double[] in, double[] out, double[] bar) {
        throw new ArithmeticException("the first cause");
      }
    }.apply(x);
  }
}
