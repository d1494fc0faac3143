package org.ampi4j;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;

/**
 * Named inputs, each local to a rank or shared by all, and their place in the one array that
 * drivers, checks and optimisers take. It is immutable.
 *
 * {@snippet :
 * Inputs inputs = Inputs.of(world).local("u", start).shared("rate", 0.3);
 * Objective f = inputs.objective((comm, in) -> comm.sum(in.array("u")).multiply(in.real("rate")));
 * Inputs gradient = inputs.with(Derivatives.gradient(world, f, inputs.toArray()).toArray());
 * double byRate = gradient.get("rate")[0];
 * }
 *
 * <p>In that array a shared input is held by rank 0 alone, and broadcast when the function starts.
 * So it counts once, and its derivative is the sum over all ranks.
 */
public final class Inputs {
  /** The inputs during an evaluation. */
  public static final class Variables {
    private final Inputs inputs;
    private final RealArray local;
    private final RealArray shared;

    private Variables(Inputs inputs, RealArray local, RealArray shared) {
      this.inputs = inputs;
      this.local = local;
      this.shared = shared;
    }

    /** An input, as a view of one dimension that may be overwritten. */
    public RealArray array(String name) {
      Place place = inputs.place(name);
      return (place.shared ? shared : local).slice(place.from, place.to);
    }

    /** An input of one number. */
    public Real real(String name) {
      RealArray array = array(name);
      if (array.length() != 1) {
        throw inputs.bad("'%s' has %d numbers, not one".formatted(name, array.length()));
      }
      return array.get(0);
    }
  }

  private record Place(boolean shared, int from, int to) {}

  private static final String NAME = "Inputs";

  private final Comm comm;
  private final Map<String, Place> places;
  private final double[] local;
  private final double[] shared;

  private Inputs(Comm comm, Map<String, Place> places, double[] local, double[] shared) {
    this.comm = comm;
    this.places = places;
    this.local = local;
    this.shared = shared;
  }

  /** No inputs yet. */
  public static Inputs of(Comm comm) {
    return new Inputs(comm, Map.of(), new double[0], new double[0]);
  }

  /** These inputs and one more, of which this rank has these numbers. */
  public Inputs local(String name, double... values) {
    return new Inputs(
        comm, placed(name, false, local.length, values), joined(local, values), shared);
  }

  /**
   * These inputs and one more, which all ranks have. All ranks call it.
   *
   * @throws AmpiException on every rank, if they give other names or numbers
   */
  public Inputs shared(String name, double... values) {
    Map<String, Place> more = placed(name, true, shared.length, values);
    if (firstDifference(name.hashCode(), values.length, shared.length) >= 0) {
      throw new AmpiException(
          "%s: the shared input '%s' has another name or length on some rank"
              .formatted(comm.raw.where(NAME), name));
    }
    int index =
        firstDifference(
            Arrays.stream(values)
                .mapToLong(value -> Double.doubleToLongBits(value + 0.0))
                .toArray());
    if (index >= 0) {
      throw new AmpiException(
          "%s: entry %d of the shared input '%s' is %s here, but differs on some rank; broadcast it, or make it local"
              .formatted(comm.raw.where(NAME), index, name, values[index]));
    }
    return new Inputs(comm, more, local, joined(shared, values));
  }

  private int firstDifference(long... mine) {
    long[] most = Housekeeping.allReduce(comm.raw, NAME, Reduction.MAX, mine.clone());
    long[] least = Housekeeping.allReduce(comm.raw, NAME, Reduction.MIN, mine.clone());
    return Arrays.mismatch(most, least);
  }

  private Map<String, Place> placed(String name, boolean isShared, int from, double[] values) {
    Map<String, Place> more = new LinkedHashMap<>(places);
    if (more.put(name, new Place(isShared, from, Math.addExact(from, values.length))) != null) {
      throw bad("the name '%s' is taken".formatted(name));
    }
    return more;
  }

  private static double[] joined(double[] first, double[] second) {
    double[] both = Arrays.copyOf(first, Math.addExact(first.length, second.length));
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** A new array of one input's numbers. */
  public double[] get(String name) {
    Place place = place(name);
    return Arrays.copyOfRange(place.shared ? shared : local, place.from, place.to);
  }

  /**
   * This rank's part of the one array: its local inputs in order and then, on rank 0, the shared.
   */
  public double[] toArray() {
    return comm.rank() == 0 ? joined(local, shared) : local.clone();
  }

  /**
   * The same names for the numbers of another such array, like a gradient or an optimum. All ranks
   * call it, and all get the shared numbers.
   */
  public Inputs with(double[] array) {
    requireLength(array.length);
    double[] common = Arrays.copyOfRange(array, local.length, local.length + shared.length);
    comm.bcast(common, 0);
    return new Inputs(comm, places, Arrays.copyOf(array, local.length), common);
  }

  /** Names the parts of a function's input, as in a {@link VectorFunction}. All ranks call it. */
  public Variables split(RealArray x) {
    requireLength(x.length());
    RealArray common =
        comm.rank() == 0 ? x.slice(local.length, x.length()) : RealArray.zeros(shared.length);
    if (shared.length > 0) {
      comm.bcast(common, 0);
    }
    return new Variables(this, x.slice(0, local.length), common);
  }

  /** A function of the named inputs, as one of their {@link #toArray array}. */
  public Objective objective(BiFunction<Comm, Variables, Real> f) {
    return (ranks, x) -> f.apply(ranks, split(x));
  }

  private void requireLength(int length) {
    int needed = local.length + (comm.rank() == 0 ? shared.length : 0);
    if (length != needed) {
      throw bad("the array has %d entries, but this rank's part has %d".formatted(length, needed));
    }
  }

  private Place place(String name) {
    Place place = places.get(name);
    if (place == null) {
      throw bad("there is no input '%s', only %s".formatted(name, places.keySet()));
    }
    return place;
  }

  private IllegalArgumentException bad(String problem) {
    return new IllegalArgumentException(comm.raw.where(NAME) + ": " + problem);
  }
}
