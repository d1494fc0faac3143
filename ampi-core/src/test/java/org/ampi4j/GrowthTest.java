package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.transport.Endpoint;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.ThreadRanks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts how memory and traffic grow. The benchmark {@code growth} times the same. */
@Timeout(180)
class GrowthTest {
  private static final int COUNT = 1024;

  /** The most that any rank sent, held off the heap, and had on its tape, in bytes. */
  private record Cost(long sent, long buffers, long tape) {}

  /** Passes all calls on to the real transport, and adds up the bytes that its links send. */
  private static <T> T counting(Class<T> type, Object real, AtomicLong sent) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, args) -> {
              if (method.getName().equals("send")) {
                sent.addAndGet(((MemorySegment) args[0]).byteSize());
              }
              try {
                Object result = method.invoke(real, args);
                return result instanceof Link link ? counting(Link.class, link, sent) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private static Pool pool() {
    return RankState.current("test").rank.pool();
  }

  private static Cost gradient(int ranks, int count, Function<Comm, Objective> objective) {
    var sent = new AtomicLong();
    var buffers = new AtomicLong();
    var tape = new AtomicLong();
    ThreadRanks.run(
        ranks,
        endpoint -> {
          var own = new AtomicLong();
          Ampi.runRank(
              counting(Endpoint.class, endpoint, own),
              world -> {
                double[] x = new Random(world.rank()).doubles(count, 0.9, 1.1).toArray();
                Gradient gradient = Derivatives.gradient(world, objective.apply(world), x);
                sent.accumulateAndGet(own.get(), Math::max);
                buffers.accumulateAndGet(pool().peak(), Math::max);
                tape.accumulateAndGet(gradient.statistics().bytes(), Math::max);
              });
        });
    return new Cost(sent.get(), buffers.get(), tape.get());
  }

  private static Cost collective(int ranks, String call, String opName) {
    Op op = opName.equals("SUM") ? Op.SUM : opName.equals("PROD") ? Op.PROD : Op.MAX;
    Objective f =
        (comm, x) -> {
          RealArray y = call.equals("allGather") ? RealArray.zeros(ranks * COUNT) : x;
          switch (call) {
            case "bcast" -> comm.bcast(x, ranks / 2);
            case "reduce" -> comm.reduce(x, op, ranks / 2);
            case "allReduce" -> comm.allReduce(x, op);
            case "scan" -> comm.scan(x, op);
            case "allGather" -> comm.allGather(x, y);
            default -> throw new IllegalArgumentException(call);
          }
          return comm.dot(y, y);
        };
    Cost cost = gradient(ranks, COUNT, _ -> f);
    long ofAnyTape = gradient(1, 1, _ -> (comm, x) -> comm.dot(x, x)).buffers;
    return new Cost(cost.sent, cost.buffers - ofAnyTape, cost.tape);
  }

  /**
   * Two ranks need one round, and n ranks ⌈log₂ n⌉. The factor 2 allows for a rank that passes on
   * in a round what it has received, which neither of two does.
   */
  private static long bound(long onTwo, int ranks) {
    return 2 * onTwo * (Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1));
  }

  @ParameterizedTest
  @CsvSource({
    "bcast,SUM",
    "reduce,SUM",
    "reduce,PROD",
    "allReduce,SUM",
    "allReduce,PROD",
    "allReduce,MAX",
    "scan,SUM",
    "scan,PROD"
  })
  void aCollectiveGrowsWithTheLogarithmOfTheRanks(String call, String op) {
    Cost two = collective(2, call, op);
    assertThat(two.sent).isBetween(8L * COUNT, 3 * 8L * COUNT);
    assertThat(two.buffers).isBetween(8L * COUNT, 16 * 8L * COUNT);
    for (int ranks : new int[] {3, 16, 50, 256}) {
      Cost cost = collective(ranks, call, op);
      assertThat(cost.sent).as("sent on %d", ranks).isLessThanOrEqualTo(bound(two.sent, ranks));
      assertThat(cost.buffers)
          .as("buffers on %d", ranks)
          .isLessThanOrEqualTo(bound(two.buffers, ranks));
    }
  }

  @Test
  void theBoundCatchesLinearGrowth() {
    Cost two = collective(2, "allGather", "SUM");
    Cost many = collective(64, "allGather", "SUM");
    assertThat(many.sent).isGreaterThan(bound(two.sent, 64));
    assertThat(many.buffers).isGreaterThan(bound(two.buffers, 64));
  }

  private static Objective solver(Comm world, int cells, int steps, int calls) {
    var rod = Decomposition.rows(world, 1, world.size() * cells);
    return (comm, x) -> {
      RealArray u = rod.zeros();
      RealArray next = rod.zeros();
      u.block(rod.interior()).copyFrom(x);
      for (int step = 0; step < steps; step++) {
        IntStream.range(0, calls).forEach(_ -> rod.exchange(u));
        Kernel.forEach(rod.interior(), i -> next.put(i, u.at(i) * u.at(i - 1) / (1 + u.at(i + 1))));
        u.swap(next);
      }
      return comm.sum(u);
    };
  }

  @ParameterizedTest
  @CsvSource({"5000,50000,10,10,1,1", "5000,5000,10,100,1,1", "4,4,2,2,500,5000"})
  void tenTimesTheWorkTakesAtMostTwelveTimesTheMemory(
      int cells, int moreCells, int steps, int moreSteps, int calls, int moreCalls) {
    Cost one = gradient(2, cells, world -> solver(world, cells, steps, calls));
    Cost ten = gradient(2, moreCells, world -> solver(world, moreCells, moreSteps, moreCalls));
    assertThat(ten.tape).isBetween(2 * one.tape, 12 * one.tape);
    assertThat(ten.buffers).isLessThanOrEqualTo(12 * one.buffers);
    assertThat(ten.sent).isLessThanOrEqualTo(12 * one.sent);
  }

  @Test
  void shortBlocksOfManySizesDoNotMakeThePoolFreeLongOnes() {
    Ampi.run(
        1,
        _ -> {
          IntStream.range(1, 100).forEach(k -> pool().take(64L * k).release());
          Block block = pool().take(72_000);
          block.release();
          pool().take(96_000).release();
          assertThat(block.memory().scope().isAlive()).isTrue();
          for (long bytes = 76_000; bytes < 96_000; bytes += 5000) {
            pool().take(bytes).release();
          }
          assertThat(block.memory().scope().isAlive()).isFalse();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void emptyPartsOfAReductionLeaveNothingBehind(int ranks) {
    Ampi.run(
        ranks,
        world -> {
          for (int pattern = 1; pattern < 1 << ranks; pattern++) {
            int filled = pattern;
            int[] counts = IntStream.range(0, ranks).map(k -> filled >> k & 1).toArray();
            double[] x = new Random(world.rank()).doubles(Integer.bitCount(filled)).toArray();
            for (Op op : List.of(Op.SUM, Op.PROD)) {
              Objective f =
                  (comm, in) -> {
                    RealArray part = RealArray.zeros(counts[comm.rank()]);
                    comm.reduceScatter(in, part, counts, op);
                    return comm.sum(part);
                  };
              Derivatives.gradient(world, f, x);
              long used = pool().used();
              Derivatives.gradient(world, f, x);
              assertThat(pool().used()).as("%s, parts %d", op, filled).isEqualTo(used);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aThousandGradientsLeaveNothingBehind(int ranks) {
    Ampi.run(
        ranks,
        world -> {
          Objective f = solver(world, 20, 3, 1);
          double[] x = new Random(world.rank()).doubles(20).toArray();
          Derivatives.gradient(world, f, x);
          long used = pool().used();
          for (int k = 0; k < 1000; k++) {
            Derivatives.gradient(world, f, x);
          }
          assertThat(pool().used()).isEqualTo(used);
        });
  }
}
