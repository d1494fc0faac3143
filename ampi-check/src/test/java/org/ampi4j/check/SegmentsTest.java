package org.ampi4j.check;

import static org.ampi4j.check.Example.check;
import static org.ampi4j.check.Example.each;
import static org.ampi4j.check.Example.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import org.ampi4j.Comm;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Segments;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;

@OnBothTransports
class SegmentsTest {
  /** Each rank multiplies what it is sent by its own input, and no rank waits on a queue. */
  @Test
  void notificationsAloneOrderAPipeline() {
    check(
        each(2, 3, 5),
        30,
        each(15, 10, 6),
        (comm, x) -> {
          Segments space = Segments.of(comm);
          RealArray cells = space.create(7, 2, comm);
          Real product = x.get(0);
          if (comm.rank() > 0) {
            assertThat(space.waitForNotification(7, 0, 10)).isEqualTo(4);
            assertThat(space.resetNotification(7, 4)).isEqualTo(comm.rank());
            product = product.multiply(cells.get(1));
          }
          if (comm.rank() == 2) {
            return product;
          }
          cells.set(0, product);
          space.writeNotify(7, 0, comm.rank() + 1, 7, 1, 1, 4, comm.rank() + 1, 0);
          return Real.ZERO;
        });
  }

  /** The ranks of calls are the job's, though the group has others and another order. */
  @Test
  void aGroupOfSomeRanksHasSegmentsOfItsOwn() {
    check(
        each(2, 3, 5),
        2 * 25 + 5 * 4,
        each(25 + 20, 0, 20 + 4),
        (comm, x) -> {
          if (comm.rank() == 1) {
            return Real.ZERO;
          }
          Segments space = Segments.of(comm);
          Comm group = space.commit(comm.group().incl(2, 0));
          space.bind(0, x, group);
          RealArray got = space.create(1, 1, group);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> space.read(1, 0, 1, 0, 0, 1, 0))
              .withMessageContaining("rank 1 is not in the group of segment 0");
          space.read(1, 0, 2 - comm.rank(), 0, 0, 1, 3);
          assertThat(space.waitForQueue(3, Duration.ofSeconds(30))).isTrue();
          space.barrier(group);
          space.delete(0);
          space.delete(1);
          group.free();
          return x.get(0).multiply(got.get(0).pow(2));
        });
  }

  @Test
  void aNotificationFollowsWritesToOtherSegments() {
    Ranks.run(
        2,
        comm -> {
          Segments space = Segments.of(comm);
          RealArray data = space.create(0, 2, comm);
          space.bind(1, new int[1], comm);
          check(
              comm,
              row(comm.rank() + 2),
              3 * 2 + 2 * 2 * 3,
              row(comm.rank() == 0 ? 9 : 6),
              (c, x) -> {
                data.set(0, x.get(0));
                space.write(0, 0, 1 - c.rank(), 0, 1, 1, 0);
                space.notify(1, 1 - c.rank(), 0, 1, 0);
                space.waitForQueue(0);
                var _ = space.waitForNotification(1, 0, 1, Duration.ofSeconds(30));
                assertThat(space.resetNotification(1, 0)).isOne();
                return data.get(1).multiply(x.get(0)).multiply(c.rank() + 1);
              });
        });
  }

  @Test
  void queuesHaveASizeAndALimitAndWaitsATimeout() {
    Ranks.run(
        2,
        comm -> {
          Segments space = Segments.of(comm, 2);
          RealArray cells = space.create(0, 4, comm);
          cells.set(0, Real.of(comm.rank() + 1));
          space.barrier(comm);
          space.read(0, 1, 0, 0, 0, 1, 5);
          space.read(0, 2, 1, 0, 0, 1, 5);
          assertThat(space.queueSize(5)).isEqualTo(space.queueLimit());
          assertThat(space.queueSize(4)).isZero();
          assertThatIllegalStateException()
              .isThrownBy(() -> space.read(0, 3, 1, 0, 0, 1, 5))
              .withMessageContaining("queue 5 is full");
          assertThat(space.waitForQueue(5, Duration.ZERO)).isFalse();
          assertThat(space.waitForQueue(5, Duration.ZERO)).isTrue();
          assertThat(space.queueSize(5)).isZero();
          assertThat(cells.toArray()).containsExactly(comm.rank() + 1, 1, 2, 0);
          assertThat(space.waitForNotification(0, 0, 9, Duration.ofMillis(1)))
              .isEqualTo(Comm.UNDEFINED);
          assertThatIllegalArgumentException().isThrownBy(() -> space.read(0, 3, 1, 0, 3, 2, 0));
          assertThatIllegalArgumentException().isThrownBy(() -> space.read(0, 0, 1, 0, -1, 1, 0));
          assertThatIllegalArgumentException().isThrownBy(() -> space.read(9, 0, 1, 0, 0, 1, 0));
          assertThatIllegalArgumentException().isThrownBy(() -> space.notify(0, 1, 0, 0, 0));
          assertThatIllegalArgumentException().isThrownBy(() -> space.queueSize(Segments.QUEUES));
          space.delete(0);
        });
  }
}
