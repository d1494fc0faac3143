package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import org.ampi4j.core.Planes;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Writing a single cell spares the numbers that another holds, however it came to hold them. */
@Timeout(60)
class PlanesTest {
  private static final Recorder KEEPS_FOR_EVER =
      new Recorder() {
        @Override
        public void record(Call call) {
          throw new AssertionError("planes record no call");
        }

        @Override
        public void keep(long bytes, Runnable release) {}
      };

  @Test
  void afterAHold() {
    withPlanes((_, planes) -> assertSpares(planes, planes.hold().memory()));
  }

  @Test
  void afterATapeFrozeThem() {
    withPlanes((_, planes) -> assertSpares(planes, planes.freeze(KEEPS_FOR_EVER)));
  }

  @Test
  void afterTakingAnotherBlock() {
    withPlanes(
        (pool, planes) -> {
          Planes other = new Planes(pool, 2, 1, true);
          other.set(0, 9);
          Block block = planes.hold();
          other.replace(block);
          assertSpares(other, block.memory());
        });
  }

  @Test
  void whenMadeFromABlock() {
    withPlanes(
        (pool, planes) -> {
          Block block = planes.hold();
          assertSpares(new Planes(pool, 2, 1, block), block.memory());
        });
  }

  private static void withPlanes(BiConsumer<Pool, Planes> test) {
    Ampi.run(
        1,
        _ -> {
          Pool pool = RankState.current("test").rank.pool();
          Planes planes = new Planes(pool, 2, 1, true);
          planes.set(0, 3);
          planes.set(1, 5);
          test.accept(pool, planes);
        });
  }

  private static void assertSpares(Planes planes, MemorySegment held) {
    planes.set(1, 7);
    assertThat(held.toArray(JAVA_DOUBLE)).containsExactly(3, 5);
    assertThat(planes.read(0).toArray(JAVA_DOUBLE)).containsExactly(3, 7);
  }
}
