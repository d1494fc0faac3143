package org.ampi4j.check.kit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.ampi4j.tool.Buffer.active;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ampi4j.check.program.Composition;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Forward;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Parts;
import org.ampi4j.tool.Place;
import org.ampi4j.tool.Recording;
import org.ampi4j.tool.Reverse;
import org.ampi4j.tool.Tangents;
import org.ampi4j.tool.Window;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the binding by name offers beyond the kit's programs. */
@OnBothTransports
class ByNameTest {
  private static Call swap(Communicator comm, Buffer buffer) {
    return Call.sendRecv(comm, buffer, 1 - comm.rank(), 0, buffer, 1 - comm.rank(), 0);
  }

  private static Call product(Communicator comm, Buffer buffer) {
    return Call.allReduce(comm, buffer, buffer, Reduction.PROD);
  }

  @Test
  void floatsHaveAdjointsInSeveralLanesOfEitherPrecision() {
    ToolRanks.run(
        2,
        comm -> {
          int r = comm.rank();
          float[] x = {9, 2 + r, 5 + r};
          float[] first = {1 + r, 0};
          double[] second = {7, 0, 10 * r};
          try (Forward fw = new Forward(comm)) {
            fw.run(product(comm, active(x, 1, 2).restoring()));
            assertThat(x).containsExactly(9, 6, 30);
            Reverse bw = fw.reverse(2);
            bw.run(product(comm, active(first, 0, 2).withShadows(active(second, 1, 2))));
            bw.finish();
          }
          assertThat(x).containsExactly(9, 2 + r, 5 + r);
          assertThat(first).containsExactly(3 * (3 - r), 0);
          assertThat(second).containsExactly(7, 0, 10 * (6 - r));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStructsShadowHoldsItsActiveFieldsAlone(boolean shadowed) {
    ToolRanks.run(
        2,
        comm -> {
          int r = comm.rank();
          MemorySegment pairs = MemorySegment.ofArray(new long[4]);
          for (int k = 0; k < 2; k++) {
            pairs.set(JAVA_DOUBLE, 16L * k, k == r ? 9 : 1);
            pairs.set(JAVA_INT, 16L * k + 8, 40 + r);
          }
          double[] one = {1 + 10 * r, 2 + 10 * r};
          float[] two = {3 + 10 * r, 4 + 10 * r};
          Buffer buffer =
              Buffer.of(pairs, 0, 2, Datatype.ACTIVE_DOUBLE_INT)
                  .withShadows(active(one, 0, 2), active(two, 0, 2));
          try (Tangents mode = shadowed ? Tangents.shadowed(comm, 2) : Tangents.bundled(comm, 2)) {
            mode.run(swap(comm, buffer));
            assertThat(one[0]).isEqualTo(11 - 10 * r);
            mode.run(Call.allReduce(comm, buffer, buffer, Reduction.MAXLOC));
            mode.finish();
          }
          assertThat(List.of(pairs.get(JAVA_INT, 8), pairs.get(JAVA_INT, 24)))
              .containsExactly(40, 41);
          assertThat(one).containsExactly(1, 12);
          assertThat(two).containsExactly(3, 14);
        });
  }

  @Test
  void fieldsAreCutIntoPartsAndCutShort() {
    ToolRanks.run(
        2,
        comm -> {
          int r = comm.rank();
          double[] a = {1 + r, 3 + r};
          int[] n = {10 + r, 20 + r};
          float[] b = {5 + r, 7 + r};
          BiFunction<double[], float[], Buffer> structs =
              (p, q) ->
                  Buffer.fields(active(p, 0, 2), Buffer.passive(n).restoring(), active(q, 0, 2));
          Function<Buffer, Call> transpose =
              all -> Call.allToAll(comm, Parts.even(all), Parts.even(all));
          BiFunction<double[], float[], Call> head =
              (p, q) ->
                  r == 0
                      ? Call.send(comm, active(p, 1, 1), 1, 0)
                      : Call.recv(comm, structs.apply(p, q), 0, 0);
          double[] ab = {1 + 2 * r, 10 + 20 * r};
          float[] bb = {100 + 200 * r, 1000 + 2000 * r};
          try (Forward fw = new Forward(comm)) {
            fw.run(transpose.apply(structs.apply(a, b)));
            fw.run(head.apply(a, b));
            assertThat(a).containsExactly(r == 0 ? 1 : 2, r == 0 ? 2 : 4);
            assertThat(n).containsExactly(10 + 10 * r, 11 + 10 * r);
            Reverse bw = fw.reverse(1);
            bw.run(head.apply(ab, bb));
            bw.run(transpose.apply(structs.apply(ab, bb)));
            bw.finish();
          }
          assertThat(n).containsExactly(10 + r, 20 + r);
          assertThat(ab).containsExactly(r == 0 ? 1 : 13, r == 0 ? 0 : 30);
          assertThat(bb).containsExactly(r == 0 ? 100 : 1000, r == 0 ? 300 : 3000);
        });
  }

  @Test
  void aUsersOpIsReversedJointlyInTheMiddleOfASweep() {
    Reduction compose = Reduction.of("compose", Composition.MAP, new Composition());
    double[][] maps = {{2, 1}, {3, 4}, {5, 6}};
    double[][] gradient = {{22, 1}, {12, 2}, {0, 6}};
    ToolRanks.run(
        3,
        comm -> {
          int r = comm.rank();
          Function<double[], Call> shift =
              x ->
                  Call.sendRecv(
                      comm, active(x, 0, 2), (r + 1) % 3, 0, active(x, 0, 2), (r + 2) % 3, 0);
          BiFunction<double[], double[], Call> reduce =
              (x, y) ->
                  Call.reduce(
                      comm,
                      Buffer.of(x, 0, 1, Composition.MAP),
                      Buffer.of(y, 0, 1, Composition.MAP),
                      compose,
                      1);
          double[] x = maps[(r + 1) % 3].clone();
          double[] y = new double[2];
          double[] xb = new double[2];
          try (Forward fw = new Forward(comm)) {
            fw.run(shift.apply(x));
            Reverse bw = fw.reverse(1);
            bw.joint(reduce.apply(x, y), reduce.apply(xb, new double[] {0, 1}));
            assertThat(y[1]).isEqualTo(r == 1 ? 45 : 0);
            assertThat(xb).containsExactly(gradient[r]);
            bw.run(shift.apply(xb));
            bw.finish();
          }
          assertThat(xb).containsExactly(gradient[(r + 1) % 3]);
        });
  }

  @Test
  void aWrongReverseCallChangesNothing() {
    ToolRanks.run(
        2,
        comm -> {
          double[] x = {1, 2};
          double[] xb = {10 + comm.rank(), 20};
          try (Forward fw = new Forward(comm)) {
            fw.waitFor(fw.start(swap(comm, active(x, 0, 1))));
            Reverse bw = fw.reverse(1);
            Call adjoint = swap(comm, active(xb, 0, 1));
            assertThatThrownBy(() -> bw.start(adjoint))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining(
                    "out of turn; next is the reverse of a wait for [sendRecv to");
            assertThatThrownBy(() -> bw.waitFor(product(comm, active(xb, 0, 1))))
                .hasMessageContaining("out of turn");
            assertThatThrownBy(bw::waitFor).hasMessageContaining("associate its array");
            assertThatThrownBy(() -> bw.waitFor(swap(comm, active(xb, 0, 2))))
                .hasMessageContaining("the adjoint of 1 active numbers");
            assertThatThrownBy(() -> bw.waitFor(swap(comm, active(x, 0, 1))))
                .hasMessageContaining("the values themselves");
            assertThatThrownBy(bw::finish).hasMessageContaining("out of turn");
            bw.waitFor(adjoint);
            bw.start(adjoint);
            assertThatThrownBy(() -> bw.run(adjoint))
                .hasMessageContaining("every forward call has been reversed");
            bw.finish();
          }
          assertThat(xb).containsExactly(11 - comm.rank(), 20);
        });
  }

  @Test
  void activeMeetingPassiveIsAnErrorOnEveryRank() {
    ToolRanks.run(
        2,
        comm -> {
          Call call =
              comm.rank() == 0
                  ? Call.send(
                      comm,
                      active(new double[1], 0, 1).withShadows(active(new double[1], 0, 1)),
                      1,
                      4)
                  : Call.recv(comm, Buffer.passive(new double[1]), 0, 4);
          try (Forward fw = new Forward(comm);
              Tangents tls = Tangents.shadowed(comm, 1)) {
            fw.run(call);
            assertThatThrownBy(() -> fw.reverse(1))
                .isInstanceOf(AmpiException.class)
                .hasMessageContainingAll("active send", "passive", "recv");
            tls.run(call);
            assertThatThrownBy(tls::finish)
                .isInstanceOf(AmpiException.class)
                .hasMessageContainingAll("active send", "passive", "recv");
          }
        });
  }

  @Test
  void aPlainBarrierThatOrdersAPutNeedsItsReverse() {
    ToolRanks.run(
        2,
        comm -> {
          double[] x = {2 + comm.rank(), 7};
          double[] xb = {0, 10 + comm.rank()};
          try (Forward fw = new Forward(comm)) {
            Window window = Window.create(fw, comm, active(x, 1, 1).restoring());
            window.lock(1 - comm.rank());
            window.put(active(x, 0, 1), Place.at(1 - comm.rank(), 0));
            window.unlock(1 - comm.rank());
            Mode.plain(comm).run(Call.barrier(comm));
            assertThat(x[1]).isEqualTo(3 - comm.rank());
            assertThatThrownBy(() -> fw.reverse(1)).hasMessageContaining("free it first");
            window.free();
            Reverse bw = fw.reverse(1);
            bw.associate(x, xb);
            bw.free();
            IntStream.range(0, 4).forEach(_ -> bw.windows());
            assertThatThrownBy(bw::finish).hasMessageContaining("next is windows()");
            bw.windows();
            bw.finish();
          }
          assertThat(xb).containsExactly(11 - comm.rank(), 0);
          assertThat(x[1]).isEqualTo(7);
        });
  }

  @Test
  void aPlainWindowMovesValuesAndServesAsACounter() {
    ToolRanks.run(
        3,
        comm -> {
          Mode plain = Mode.plain(comm);
          double[] x = {1, 2 + comm.rank()};
          long[] owner = {-1};
          long[] before = new long[1];
          Window numbers = Window.createDynamic(plain, comm);
          long[] address = {numbers.attach(active(x, 0, 1))};
          long own = address[0];
          plain.run(Call.bcast(comm, Buffer.passive(address), 0));
          Window flag = Window.create(plain, comm, comm.rank() == 0 ? Buffer.passive(owner) : null);
          List.of(numbers, flag).forEach(Window::fence);
          numbers.accumulate(
              active(x, 1, 1), Place.at(0, address[0], 1, Datatype.ACTIVE_DOUBLE), Reduction.PROD);
          flag.compareAndSwap(
              Buffer.passive(new long[] {comm.rank()}),
              Buffer.passive(new long[] {-1}),
              Buffer.passive(before),
              Place.at(0, 0));
          List.of(numbers, flag).forEach(Window::fence);
          numbers.detach(own);
          List.of(numbers, flag).forEach(Window::free);
          plain.run(Call.bcast(comm, Buffer.passive(owner), 0));
          assertThat(x[0]).isEqualTo(comm.rank() == 0 ? 24 : 1);
          assertThat(before).containsExactly(owner[0] == comm.rank() ? -1 : owner[0]);
        });
  }

  @Test
  void onlyTheOuterOfTwoModesCanHaveWindows() {
    ToolRanks.run(
        2,
        comm -> {
          try (Forward outer = new Forward(comm);
              Forward inner = new Forward(comm)) {
            assertThatThrownBy(() -> Window.create(inner, comm, null))
                .hasMessageContaining("no other evaluation");
            Window.create(outer, comm, null).free();
          }
        });
  }

  @Test
  void whatWouldDropADerivativeIsRefused() {
    ToolRanks.run(
        2,
        comm -> {
          Call bare = swap(comm, active(new double[1], 0, 1));
          Tangents tangents = Tangents.bundled(comm, 1);
          assertThatThrownBy(() -> tangents.run(bare))
              .hasMessageContaining("0 shadows for 1 lanes");
          assertThatThrownBy(tangents::close).hasMessageContaining("call finish first");
          assertThatThrownBy(() -> tangents.run(bare)).hasMessageContaining("has ended");
          assertThatThrownBy(() -> Tangents.shadowed(comm, 1 + comm.rank()))
              .hasMessageContaining("give 1 to 2");
          try (Recording recording = new Recording(comm, _ -> {})) {
            assertThatThrownBy(() -> recording.run(bare)).hasMessageContaining("needs a Forward");
          }
          assertThatThrownBy(() -> Buffer.of(new float[2], 0, 1, Datatype.ACTIVE_DOUBLE))
              .hasMessageContaining("does not fit an array of FLOAT");
          assertThatThrownBy(() -> active(new double[2], 1, 2))
              .hasMessageContaining("reach outside");
        });
  }
}
