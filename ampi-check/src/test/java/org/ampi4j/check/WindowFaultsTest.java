package org.ampi4j.check;

import static org.ampi4j.check.Example.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.DynamicWindow;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.TimeLoop;
import org.ampi4j.Window;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What windows refuse. */
@Timeout(60)
class WindowFaultsTest {
  @Test
  @OnBothTransports
  void anAccessNeedsAnEpoch() {
    Ranks.run(
        2,
        comm -> {
          Window window = Window.allocate(comm, 4);
          RealArray one = RealArray.zeros(1);
          assertThatIllegalStateException()
              .isThrownBy(() -> window.put(one, 1, 0))
              .withMessageContainingAll("rank " + comm.rank(), "put", "no epoch is open on rank 1");
          window.lock(Window.Lock.SHARED, 0);
          assertThatIllegalStateException().isThrownBy(() -> window.get(one, 1, 0));
          assertThatIllegalStateException().isThrownBy(() -> window.lock(Window.Lock.SHARED, 0));
          assertThatIllegalStateException().isThrownBy(window::fence);
          assertThatIllegalStateException().isThrownBy(() -> window.flush(1));
          window.unlock(0);
          assertThatIllegalStateException().isThrownBy(() -> window.unlock(0));
          assertThatIllegalStateException().isThrownBy(window::complete);
          assertThatIllegalStateException().isThrownBy(window::waitFor);
          assertThatIllegalStateException().isThrownBy(() -> window.array().release());
          assertThatIllegalStateException()
              .isThrownBy(() -> window.array().swap(RealArray.zeros(4)));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Window.create(comm, window.array()));
          window.free();
          assertThatIllegalStateException()
              .isThrownBy(window::fence)
              .withMessageContaining("freed");
          assertThatIllegalStateException().isThrownBy(() -> window.get(one, 0, 0));
        });
  }

  @Test
  @OnBothTransports
  void anAccessMustFitItsTarget() {
    Ranks.run(
        2,
        comm -> {
          Window window = Window.allocate(comm, 4 + comm.rank());
          RealArray two = RealArray.zeros(2);
          window.fence();
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.get(two, 1, -1))
              .withMessageContaining("elements -1 up to 1 lie outside the 5 that rank 1 exposes");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.put(two, 0, 3))
              .withMessageContaining("elements 3 up to 5 lie outside the 4 that rank 0 exposes");
          assertThatIllegalArgumentException().isThrownBy(() -> window.put(two, 0, Long.MAX_VALUE));
          assertThatIllegalArgumentException().isThrownBy(() -> window.put(two, 2, 0));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.get(new double[2], 0, 0))
              .withMessageContaining("passive");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.accumulate(two, 0, 0, Op.BAND));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.accumulate(two, 0, 0, Op.of("own", Real::add)));
          RealArray one = two.slice(0, 1);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.compareAndSwap(one, one, two.slice(1, 2), 0, 0));
          Datatype wide = comm.commit(Datatype.vector(2, 1, 4, Datatype.ACTIVE_DOUBLE));
          assertThatIllegalArgumentException().isThrownBy(() -> window.put(two, 0, 0, 1, wide));
          assertThatIllegalArgumentException().isThrownBy(() -> window.put(two, 1, 0, 2, wide));
          Datatype twice = comm.commit(Datatype.vector(2, 1, 0, Datatype.ACTIVE_DOUBLE));
          assertThatIllegalArgumentException().isThrownBy(() -> window.put(two, 0, 0, 1, twice));
          window.free();
        });
  }

  @Test
  @OnBothTransports
  void anAddressIsGoodOnlyAtItsRankAndWhileAttached() {
    Ranks.run(
        2,
        comm -> {
          DynamicWindow window = DynamicWindow.create(comm);
          long own = window.attach(RealArray.of(1, 2, 3));
          long[] all = new long[2];
          comm.allGather(new long[] {own}, all);
          int peer = 1 - comm.rank();
          RealArray two = RealArray.zeros(2);
          window.lockAll();
          window.get(two, peer, all[peer] + 1);
          window.flush(peer);
          assertThat(two.toArray()).containsExactly(2, 3);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> window.get(two, peer, all[peer] + 2))
              .withMessageContainingAll("rank " + peer, Long.toHexString(all[peer] + 2));
          assertThatIllegalArgumentException().isThrownBy(() -> window.get(two, peer, own));
          assertThatIllegalArgumentException().isThrownBy(() -> window.get(two, peer, 0));
          comm.barrier();
          window.detach(own);
          comm.barrier();
          assertThatThrownBy(
                  () -> {
                    window.get(two, peer, all[peer]);
                    window.flush(peer);
                  })
              .hasMessageContainingAll("rank " + peer, Long.toHexString(all[peer]));
          assertThatIllegalArgumentException().isThrownBy(() -> window.detach(own));
          window.unlockAll();
          window.free();
        });
  }

  @Test
  @OnBothTransports
  void anOpenAccessFailsTheGradientOnAllRanksAndTheNextIsRight() {
    Ranks.run(
        2,
        comm -> {
          Window window = Window.allocate(comm, 1);
          boolean[] closes = {false};
          Objective f =
              (c, x) -> {
                window.array().fill(1);
                window.fence();
                if (c.rank() == 1) {
                  window.accumulate(x, 0, 0, Op.PROD);
                }
                if (closes[0]) {
                  window.fence();
                }
                return c.dot(window.array(), window.array());
              };
          assertThatThrownBy(() -> Derivatives.gradient(comm, f, row(3)))
              .isInstanceOf(AmpiException.class)
              .hasMessageContaining("rank 1 left its accumulate on the window of rank 0 open");
          closes[0] = true;
          assertThat(Derivatives.gradient(comm, f, row(3)).toArray())
              .containsExactly(6 * comm.rank());
        });
  }

  @Test
  @OnBothTransports
  void aWindowEndsWithTheEvaluationThatMadeIt() {
    Ranks.runOnce(
        2,
        comm -> {
          Window[] made = new Window[1];
          Objective f =
              (c, x) -> {
                made[0] = Window.create(c, x);
                return c.sum(x);
              };
          for (int k = 0; k < 300; k++) {
            var _ = Derivatives.value(comm, f, row(1));
          }
          assertThatIllegalStateException()
              .isThrownBy(made[0]::fence)
              .withMessageContaining("ended");
        });
  }

  @Test
  @OnBothTransports
  void anEpochMayNotCrossTheStepOfALoop() {
    Ranks.run(
        2,
        comm -> {
          Objective f =
              (c, x) -> {
                Window window = Window.create(c, x);
                TimeLoop.of(c)
                    .state(window)
                    .forEach(
                        3,
                        _ -> {
                          window.fence();
                          window.put(RealArray.zeros(c.rank()), 0, 0);
                        });
                return c.sum(x);
              };
          assertThatThrownBy(() -> Derivatives.gradient(comm, f, row(1)))
              .hasMessageContainingAll("rank 1", "put", "crosses the end of a step");
        });
  }

  /** What rank 0 and rank 1 do to cell 2 of rank 0, when rank 2 puts to it. */
  @SuppressWarnings("ImmutableEnumChecker") // the lambdas hold nothing
  enum Race {
    PUT(1, (window, one) -> window.put(one, 0, 2)),
    GET(1, (window, one) -> window.get(one, 0, 2)),
    ACCUMULATE(1, (window, one) -> window.accumulate(one, 0, 2, Op.SUM)),
    SAME_ORIGIN(2, (window, one) -> window.put(one, 0, 2)),
    LOCAL_READ(0, (window, one) -> one.set(0, window.array().get(2))),
    LOCAL_WRITE(0, (window, _) -> window.array().set(2, Real.ONE)),
    LOCAL_COPY(0, (window, one) -> one.copyFrom(window.array().slice(2, 3))),
    LOCAL_FILL(0, (window, _) -> window.array().fill(1)),
    KERNEL(0, (window, _) -> scale(window.array()));

    final int rank;
    final BiConsumer<Window, RealArray> action;

    Race(int rank, BiConsumer<Window, RealArray> action) {
      this.rank = rank;
      this.action = action;
    }

    private static void scale(RealArray u) {
      Kernel.forEach(Range.of(1, 3), i -> u.put(i, 2 * u.at(i)));
    }

    void run(Comm comm, Window window) {
      if (comm.rank() == rank) {
        action.accept(window, RealArray.zeros(1));
      }
      if (comm.rank() == 2) {
        window.put(RealArray.zeros(1), 0, 2);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Race.class)
  void aRaceIsReportedInEveryKindOfEpoch(Race race) {
    assertRace(Window::fence, race, Window::fence);
    assertRace(Window::lockAll, race, Window::unlockAll);
    assertRace(
        window -> {
          window.post(window.group());
          window.start(window.group());
        },
        race,
        window -> {
          window.complete();
          window.waitFor();
        });
  }

  private static void assertRace(Consumer<Window> open, Race race, Consumer<Window> close) {
    for (int seed = 0; seed < 3; seed++) {
      long schedule = seed;
      Ampi.Body body =
          comm -> {
            Window window = Window.allocate(comm, 4);
            open.accept(window);
            race.run(comm, window);
            close.accept(window);
            window.free();
          };
      assertThatThrownBy(() -> Ampi.runSeeded(3, schedule, false, body))
          .hasMessageContainingAll(
              "rank 0", "a put by rank 2", "conflict at the elements 2 up to 3");
    }
  }

  @Test
  void ranksThatWaitForEachOthersLocksAreTold() {
    Ampi.Body body =
        comm -> {
          Window window = Window.allocate(comm, 1);
          window.lock(Window.Lock.EXCLUSIVE, comm.rank());
          comm.barrier();
          window.lock(Window.Lock.EXCLUSIVE, 1 - comm.rank());
        };
    assertThatThrownBy(() -> Ampi.run(2, body))
        .hasMessageContainingAll("an exclusive lock on rank 0", "an exclusive lock on rank 1");
  }

  @Test
  void aTargetNeedNotCallTheLibraryForAnAccessToComplete() {
    CountDownLatch done = new CountDownLatch(1);
    Ampi.run(
        2,
        comm -> {
          Window window = Window.allocate(comm, 1);
          if (comm.rank() == 1) {
            window.lock(Window.Lock.EXCLUSIVE, 0);
            window.put(RealArray.of(4.0), 0, 0);
            window.unlock(0);
            done.countDown();
          } else {
            done.await();
            window.sync();
            assertThat(window.array().toArray()).containsExactly(4);
          }
        });
  }
}
