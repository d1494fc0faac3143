package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.ampi4j.core.Recording;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Exchange;

/** Runs operators as maps on plain vectors, with all else that they read taken as constant. */
final class Frozen {
  private final Comm comm;
  private final RankState state;
  private final int[] shape;

  Frozen(Comm comm, RealArray like) {
    this.comm = comm;
    state = comm.state;
    shape = like.layout.shape();
  }

  /** A new array of the solution's shape. */
  RealArray array(double[] values) {
    RealArray array = zeros();
    array.copyFrom(values);
    return array;
  }

  RealArray zeros() {
    return RealArray.zeros(shape);
  }

  /** Runs work that uses {@link #values} or, with one tangent, {@link #tangents} too. */
  <T> T within(int tangents, Supplier<T> work) {
    Surroundings surroundings = new Surroundings(state, null);
    // The windows outside rest meanwhile, but the messages of the work order their accesses too.
    state.rank.windows().publish();
    T result;
    try (var _ = new Enclosure(surroundings, tangents, false, Enclosure.exchange(tangents, null))) {
      result = work.get();
    } finally {
      surroundings.release();
    }
    state.rank.windows().settle();
    return result;
  }

  UnaryOperator<double[]> values(Operator operator) {
    return x -> {
      double[][] result = new double[1][];
      state.tidily(
          () -> {
            RealArray y = zeros();
            operator.apply(array(x), y);
            result[0] = y.toArray();
          });
      return result[0];
    };
  }

  /** The Jacobian at a point. */
  UnaryOperator<double[]> tangents(Operator operator, double[] at) {
    return direction -> {
      double[] result = new double[at.length];
      state.tidily(
          () -> {
            RealArray x = array(at);
            RealArray y = zeros();
            CellBuffer.of(x).unpackTangents(MemorySegment.ofArray(direction), at.length);
            operator.apply(x, y);
            CellBuffer.of(y).packTangents(MemorySegment.ofArray(result));
          });
      return result;
    };
  }

  /**
   * The transposed Jacobian at a point, for a record of {@code owner}. The operator runs once, now,
   * and each product is a sweep of that tape, so later changes to what it reads do no harm.
   */
  UnaryOperator<double[]> adjoints(Operator operator, double[] at, Recording owner) {
    Surroundings surroundings = new Surroundings(state, null);
    Ledger ledger = new Ledger();
    Exchange exchange = Enclosure.exchange(0, ledger);
    Enclosure enclosure = new Enclosure(surroundings, 0, true, exchange);
    owner.keep(0, surroundings::release);
    owner.keep(0, enclosure::close);
    double[] vector = new double[at.length];
    MemorySegment memory = MemorySegment.ofArray(vector);
    try {
      state.tidily(
          () -> {
            RealArray x = array(at);
            RealArray y = zeros();
            ReverseBuffer.Target input = CellBuffer.of(x).received(at.length);
            enclosure.recording().external(() -> input.take(memory));
            operator.apply(x, y);
            ReverseBuffer.Source output = CellBuffer.of(y).sent();
            enclosure.recording().external(() -> output.add(memory));
          });
    } finally {
      enclosure.leave();
    }
    long captured = surroundings.captures().stream().mapToLong(capture -> capture.bytes).sum();
    owner.keep(enclosure.recording().bytes() + captured + memory.byteSize(), () -> {});
    var _ = ledger.check(comm.raw, exchange);
    return seed -> {
      memory.copyFrom(MemorySegment.ofArray(seed));
      enclosure.reverse(1);
      return vector.clone();
    };
  }
}
