package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.ampi4j.tape.ReverseBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The explicit tape beneath {@link Derivatives}, for programs that are not one function. From
 * {@link #start} to {@link #close} it records all that its rank computes and sends, and is an
 * evaluation: the arrays and {@link Real}s that are made meanwhile end with it.
 *
 * <p>A sweep gives the gradient of the sum, over all ranks, of seed times output. Inputs and
 * outputs are known by the identity of their objects.
 */
public final class Tape implements AutoCloseable {
  private static final String END = "the end of a Tape, with no further sweep";

  private final Comm comm;
  private final IdentityHashMap<Object, double[]> adjoints = new IdentityHashMap<>();
  private final IdentityHashMap<Object, double[]> seeds = new IdentityHashMap<>();
  private @Nullable Pass pass;
  private boolean swept;

  private Tape(Comm comm) {
    this.comm = comm;
    pass = Pass.recorded(comm, "Tape", 0);
  }

  /** Starts to record. All ranks of {@code comm} do so, and active messages stay among them. */
  public static Tape start(Comm comm) {
    return new Tape(comm);
  }

  /** A new independent variable. */
  public Real input(double value) {
    Pass open = recording("input");
    FieldBuffer buffer = open.buffer(Real.ZERO);
    buffer.unpack(MemorySegment.ofArray(new double[] {value}));
    ReverseBuffer.Target target = buffer.received(1);
    double[] adjoint = new double[1];
    open.recording().external(() -> target.take(MemorySegment.ofArray(adjoint)));
    Real input = (Real) buffer.fields.received(0);
    adjoints.put(input, adjoint);
    return input;
  }

  /** A new array of independent variables. */
  public RealArray input(double[] values) {
    return input(RealArray.of(values));
  }

  /** Makes the present numbers of an array independent variables, and returns the array. */
  public RealArray input(RealArray array) {
    Pass open = recording("input");
    if (adjoints.containsKey(array) || !array.layout.isDistinct(0, array.length())) {
      throw new IllegalArgumentException(
          comm.raw.where("input") + ": the array is an input already, or names a cell twice");
    }
    double[] adjoint = new double[array.length()];
    open.input(array, adjoint);
    adjoints.put(array, adjoint);
    return array;
  }

  /**
   * Makes the present numbers of an array an output, so that it can be seeded after it has changed.
   */
  public void output(RealArray array) {
    Pass open = recording("output");
    if (seeds.containsKey(array)) {
      throw new IllegalArgumentException(
          comm.raw.where("output") + ": the array is an output already");
    }
    double[] seed = new double[array.length()];
    open.output(CellBuffer.of(array), seed);
    seeds.put(array, seed);
  }

  /** Adds to the seed of a number for the next sweep. */
  public void seed(Real output, double seed) {
    Pass open = recording("seed");
    double[] held = seeds.get(output);
    if (held == null) {
      held = new double[1];
      open.output(open.buffer(output), held);
      seeds.put(output, held);
    }
    held[0] += seed;
  }

  /**
   * Adds to the seeds of an array for the next sweep, in row-major order. They belong to its
   * numbers as they were at {@link #output}, if that was called, and otherwise as they are now.
   */
  public void seed(RealArray output, double[] seed) {
    Pass open = recording("seed");
    if (seed.length != output.length()) {
      throw new IllegalArgumentException(
          "%s: there are %d seeds for %d cells"
              .formatted(comm.raw.where("seed"), seed.length, output.length()));
    }
    double[] held = seeds.get(output);
    if (held == null) {
      double[] once = seed.clone();
      open.output(CellBuffer.of(output), once);
      seeds.put(once, once);
    } else {
      Arrays.setAll(held, i -> held[i] + seed[i]);
    }
  }

  /**
   * Sweeps the tape backwards, and uses up the seeds. All ranks call it, also those that seed
   * nothing. The tape stays, for other seeds.
   *
   * @throws org.ampi4j.types.AmpiException on all ranks, if their calls do not match or a request
   *     is open
   */
  public void reverse() {
    Pass open = recording("reverse");
    comm.raw.sweeps().add("the reverse sweep of a Tape");
    var _ = open.check();
    open.reverse(1);
    seeds.values().forEach(seed -> Arrays.fill(seed, 0));
    swept = true;
  }

  /**
   * The derivative by an input that the last sweep gave. It can be read after the tape is closed.
   */
  public double adjoint(Real input) {
    return adjoints(input)[0];
  }

  /** The derivatives by an input that the last sweep gave, in row-major order. */
  public double[] adjoint(RealArray input) {
    return adjoints(input).clone();
  }

  private double[] adjoints(Object input) {
    double[] found = adjoints.get(input);
    if (found == null) {
      throw new IllegalArgumentException(
          comm.raw.where("adjoint") + ": that is no input of this tape");
    }
    if (!swept) {
      throw new IllegalStateException(comm.raw.where("adjoint") + ": call reverse first");
    }
    return found;
  }

  /** The size of this rank's tape. */
  public TapeStatistics statistics() {
    return open("statistics").statistics();
  }

  /**
   * Ends the evaluation, with its inputs and outputs, and starts an empty one. All ranks call it.
   */
  public void reset() {
    recording("reset").close();
    comm.raw.sweeps().add(END);
    adjoints.clear();
    seeds.clear();
    swept = false;
    pass = Pass.recorded(comm, "Tape", 0);
  }

  /** Ends the evaluation, and frees the tape. */
  @Override
  public void close() {
    if (pass != null) {
      open("close").close();
      comm.raw.sweeps().add(END);
      pass = null;
    }
  }

  private Pass open(String call) {
    comm.state.rank.requireThread(call);
    if (pass == null) {
      throw new IllegalStateException(comm.raw.where(call) + ": the tape is closed");
    }
    if (pass.evaluation.isSuspended()) {
      throw new IllegalStateException(
          comm.raw.where(call)
              + ": a tape cannot be used inside a step of a TimeLoop, or an Operator");
    }
    return pass;
  }

  private Pass recording(String call) {
    Pass open = open(call);
    if (open.evaluation.isPaused()) {
      throw new IllegalStateException(comm.raw.where(call) + ": recording is paused");
    }
    return open;
  }

  /**
   * Runs work whose results are constants, in any evaluation or none. It records nothing, and its
   * messages are passive, so their other ends must be paused or passive too.
   */
  public static void paused(Runnable work) {
    var _ =
        paused(
            () -> {
              work.run();
              return true;
            });
  }

  /** As {@link #paused(Runnable)}, with a result. */
  public static <T extends @Nullable Object> T paused(Supplier<T> work) {
    Evaluation evaluation = RankState.current("Tape.paused").evaluation;
    if (evaluation == null) {
      return work.get();
    }
    evaluation.pause();
    try {
      return work.get();
    } finally {
      evaluation.resume();
    }
  }
}
