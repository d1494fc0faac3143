package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.TangentMode;
import org.ampi4j.TypedBuffer;
import org.ampi4j.Window;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Misuse throws, crashes nothing, and leaves the next gradient right. */
@OnBothTransports
class MisuseTest {
  private static void assertStillRight(Comm comm) {
    double[] x = {comm.rank() + 2};
    assertThat(Derivatives.gradient(comm, (c, in) -> c.dot(in, in), x).toArray())
        .containsExactly(2 * x[0]);
  }

  private static List<ThrowingCallable> usesOf(Comm comm, RealArray array, Window window) {
    return List.of(
        () -> array.get(0),
        () -> array.slice(1, 2).set(0, Real.ONE),
        array::toArray,
        array::release,
        () -> Kernel.forEach(Range.of(0, 4), i -> array.put(i, 1)),
        () -> comm.send(array, 0, 0),
        () -> comm.iRecv(array, 0, 0),
        () -> comm.allReduce(array, Op.SUM),
        () -> Window.create(comm, array),
        () -> window.put(array, 0, 0),
        () -> window.get(array, 0, 0));
  }

  @Test
  void aReleasedArray() {
    Ranks.runOnce(
        2,
        comm -> {
          RealArray array = RealArray.zeros(100_000);
          array.release();
          Window window = Window.allocate(comm, 100_000);
          window.fence();
          usesOf(comm, array, window).forEach(assertThatIllegalStateException()::isThrownBy);
          assertStillRight(comm);
        });
  }

  @Test
  void aFreedCommunicatorAndWindow() {
    Ranks.runOnce(
        2,
        comm -> {
          Comm freed = comm.dup();
          Window window = Window.allocate(freed, 4);
          freed.free();
          window.fence();
          window.free();
          usesOf(freed, RealArray.zeros(4), window).stream()
              .skip(5)
              .forEach(
                  use ->
                      assertThatIllegalStateException()
                          .isThrownBy(use)
                          .withMessageContaining("freed"));
          assertThatIllegalStateException().isThrownBy(freed::free);
          assertThatIllegalStateException().isThrownBy(window::free);
          assertStillRight(comm);
        });
  }

  @ParameterizedTest
  @EnumSource
  void anActiveReceiveOfAMessageFromBeforeTheEvaluation(TangentMode mode) {
    Ranks.run(
        2,
        comm -> {
          int peer = 1 - comm.rank();
          comm.bSend(new double[] {1}, peer, 7);
          Objective f =
              (c, x) -> {
                c.recv(x, peer, 7);
                return c.sum(x);
              };
          double[] x = {2};
          assertThat(catchThrowable(() -> Derivatives.tangent(comm, f, x, x, mode)))
              .isInstanceOf(AmpiException.class)
              .hasMessageContaining("no call of this evaluation on rank 1 meets an active recv");
          assertStillRight(comm);
        });
  }

  @Test
  void aShadowedEvaluationThatThrowsHoldsUpNoLaterSweep() {
    Ranks.run(
        2,
        comm -> {
          int peer = 1 - comm.rank();
          comm.bSend(new double[1], peer, 7);
          comm.recv(new double[1], peer, 7);
          double[] x = {2};
          assertThat(
                  catchThrowable(
                      () ->
                          Derivatives.tangent(
                              comm, (_, in) -> in.get(1), x, x, TangentMode.SHADOWED)))
              .isInstanceOf(IndexOutOfBoundsException.class);
          assertThat(Derivatives.gradient(comm, (_, _) -> Real.ONE, x).toArray()).containsOnly(0);
        });
  }

  @Test
  void aForeignThread() {
    Ranks.runOnce(
        2,
        comm -> {
          Window window = Window.allocate(comm, 4);
          window.fence();
          Request barrier = comm.iBarrier();
          for (ThrowingCallable use : usesOf(comm, RealArray.zeros(4), window)) {
            assertThat(elsewhere(use)).isInstanceOf(IllegalStateException.class);
          }
          assertThat(elsewhere(barrier::waitFor)).hasMessageContaining("own thread");
          assertThat(elsewhere(window::fence)).hasMessageContaining("own thread");
          barrier.waitFor();
          assertStillRight(comm);
        });
  }

  private static Throwable elsewhere(ThrowingCallable use) {
    return CompletableFuture.supplyAsync(
            () -> catchThrowable(use), task -> new Thread(task).start())
        .join();
  }

  @Test
  void countsPastTwoToThe31() {
    Ranks.runOnce(
        2,
        comm -> {
          int most = Integer.MAX_VALUE;
          RealArray array = RealArray.zeros(4);
          Datatype huge =
              comm.commit(
                  Datatype.contiguous(most, Datatype.contiguous(4, Datatype.ACTIVE_DOUBLE)));
          Window window = Window.allocate(comm, 4);
          window.fence();
          List.<ThrowingCallable>of(
                  () -> RealArray.zeros(1 << 16, 1 << 16),
                  () -> RealArray.zeros(most, most, most),
                  () -> array.reshape(1 << 16, (1 << 16) + 1, 4),
                  () -> comm.send(TypedBuffer.of(array, 1, most), 0, 0),
                  () -> comm.send(TypedBuffer.of(array, most, most), 0, 0),
                  () -> comm.iRecv(TypedBuffer.of(array, 0, most, huge), 0, 0),
                  () -> comm.allGatherv(array, array, new int[] {most, most}, null),
                  () -> Datatype.contiguous(most, huge),
                  () -> window.put(array, 0, 1L << 32),
                  () -> window.put(array, 0, 0, most, huge),
                  () -> Kernel.forEach(Range.of(-most, most), i -> array.put(i, 1)))
              .forEach(assertThatIllegalArgumentException()::isThrownBy);
          assertStillRight(comm);
        });
  }
}
