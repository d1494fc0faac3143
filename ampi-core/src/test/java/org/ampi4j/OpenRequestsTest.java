package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What requests hold while they are open. */
@Timeout(60)
class OpenRequestsTest {
  private static final int MANY = 1000;
  private static final int CELLS = 16;
  private static final long BYTES = (long) CELLS * Double.BYTES;

  private record Open(Request request, BitSet cells) {}

  @ParameterizedTest
  @ValueSource(ints = {6, 20, 100})
  void aReceiveIsRefusedJustWhenItSharesACellWithAnOpenOne(int length) {
    Ampi.run(
        1,
        world -> {
          Random random = new Random(length);
          RealArray all = RealArray.zeros(length);
          BitSet taken = new BitSet();
          List<Open> open = new ArrayList<>();
          for (int tag = 0; tag < 5000; tag++) {
            int from = random.nextInt(length);
            int stride = 1 + random.nextInt(2);
            int[] cells =
                IntStream.iterate(from, cell -> cell < length, cell -> cell + stride)
                    .limit(1 + random.nextInt(4))
                    .toArray();
            RealArray view = stride == 1 ? all.slice(from, from + cells.length) : all.select(cells);
            BitSet wanted = new BitSet();
            IntStream.of(cells).forEach(wanted::set);
            int own = tag;
            if (wanted.intersects(taken)) {
              assertThatThrownBy(() -> world.iRecv(view, 0, own)).hasMessageContaining("overlaps");
            } else {
              open.add(new Open(world.iRecv(view, 0, own), wanted));
              world.bSend(RealArray.zeros(cells.length), 0, own);
              taken.or(wanted);
            }
            if (random.nextInt(4) == 0 && !open.isEmpty()) {
              Open done = open.remove(random.nextInt(open.size()));
              done.request.waitFor();
              taken.andNot(done.cells);
            }
          }
          for (Open left : open) {
            assertThatThrownBy(all::release).hasMessageContaining("open request");
            left.request.waitFor();
          }
          all.release();
        });
  }

  private static long used() {
    return RankState.current("test").rank.pool().used();
  }

  @Test
  void sendsThatHaveLeftGiveTheirMemoryBack() {
    Ampi.run(
        1,
        world -> {
          RealArray from = RealArray.zeros(CELLS);
          RealArray to = RealArray.zeros(CELLS);
          long before = used();
          List<Request> sends = new ArrayList<>();
          for (int k = 0; k < MANY; k++) {
            sends.add(world.iSend(from, 0, 0));
            world.recv(to, 0, 0);
          }
          assertThat(used() - before).isLessThan(MANY / 10 * BYTES);
          sends.forEach(Request::waitFor);
          assertThat(used()).isEqualTo(before);
        });
  }

  @Test
  void collectivesThatAreThroughKeepOnlyTheirResults() {
    Ampi.run(
        2,
        world -> {
          RealArray terms =
              RealArray.of(
                      IntStream.range(0, MANY * CELLS)
                          .mapToDouble(k -> k + 0.25 * world.rank())
                          .toArray())
                  .reshape(MANY, CELLS);
          RealArray sums = RealArray.zeros(MANY, CELLS);
          long before = used();
          List<Request> open =
              IntStream.range(0, MANY)
                  .mapToObj(k -> world.iAllReduce(terms.row(k), sums.row(k), Op.SUM))
                  .toList();
          world.barrier();
          assertThat(world.iProbe(Comm.ANY_SOURCE, 0)).isNull();
          assertThat(used() - before).isEqualTo(MANY * BYTES);
          open.reversed().forEach(Request::waitFor);
          assertThat(used()).isEqualTo(before);
          assertThat(sums.toArray())
              .containsExactly(
                  IntStream.range(0, MANY * CELLS).mapToDouble(k -> 2 * k + 0.25).toArray());
        });
  }
}
