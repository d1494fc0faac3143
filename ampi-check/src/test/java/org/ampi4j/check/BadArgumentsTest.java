package org.ampi4j.check;

import static org.ampi4j.types.Datatype.ACTIVE_DOUBLE;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Complex;
import org.ampi4j.ComplexArray;
import org.ampi4j.Decomposition;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.TypedBuffer;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.Datatype;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * One rank makes a bad call, catches the error and carries on. Had the call sent, counted or
 * recorded anything, the good calls after it would go astray.
 */
@OnBothTransports
class BadArgumentsTest {
  private record Bad(String words, BiConsumer<Comm, RealArray> call) {}

  private record Named(String name, Real value) {}

  private static final Datatype PAIR = Datatype.contiguous(2, ACTIVE_DOUBLE);

  private static int[] ints(int... values) {
    return values;
  }

  private static final List<Bad> CALLS =
      List.of(
          new Bad("send: the destination 2 is not a rank", (c, x) -> c.send(x, 2, 0)),
          new Bad("the destination -1", (c, x) -> c.iSend(x, Comm.ANY_SOURCE, 0)),
          new Bad("the source -3", (c, x) -> c.recv(x, -3, 0)),
          new Bad("the tag -1", (c, x) -> c.bSend(x, 1, Comm.ANY_TAG)),
          new Bad("the tag 8388608", (c, x) -> c.iRecv(x, 1, 1 << 23)),
          new Bad("the tag -5", (c, x) -> c.sendRecv(x, 1, 0, x, 1, -5)),
          new Bad("the source 7", (c, x) -> c.sendRecvReplace(x, 1, 0, 7, 0)),
          new Bad("the destination 7", (c, x) -> c.sendInit(x, 7, 0)),
          new Bad("the source 7", (c, x) -> c.recvInit(x, 7, 0)),
          new Bad("the source 7", (c, _) -> c.mProbe(7, 0)),
          new Bad("the root 2", (c, x) -> c.bcast(x, 2)),
          new Bad("the root -2", (c, x) -> c.iReduce(x, Op.SUM, Comm.PROC_NULL)),
          new Bad("count is negative", (c, x) -> c.send(TypedBuffer.of(x, 0, -1), 1, 0)),
          new Bad("reach outside", (c, x) -> c.send(TypedBuffer.of(x, 3, 2), 1, 0)),
          new Bad("reach outside", (c, x) -> c.send(TypedBuffer.of(x, -1, 1), 1, 0)),
          new Bad(
              "reach outside",
              (c, x) -> c.send(TypedBuffer.of(x, 0, Integer.MAX_VALUE, PAIR), 1, 0)),
          new Bad("a buffer is null", (c, x) -> c.gather(x, null, 0)),
          new Bad("a String is no buffer", (c, _) -> c.send("text", 1, 0)),
          new Bad("a Real is no buffer", (c, x) -> c.bcast(x.get(0), 0)),
          new Bad("cannot be sent", (c, x) -> c.send(new Named[] {new Named("a", x.get(0))}, 1, 0)),
          new Bad("cannot be sent", (c, _) -> c.send(new double[2][2], 1, 0)),
          new Bad("cannot be sent", (c, _) -> c.recv(String.class, 1, 0)),
          new Bad("primitive", (c, _) -> c.recv(double.class, 1, 0)),
          new Bad(
              "element 1 of the buffer is null",
              (c, x) -> c.send(new Real[] {x.get(0), null}, 1, 0)),
          new Bad(
              "element 1 of the buffer is null", (c, x) -> c.allToAll(new Real[] {x.get(0), null})),
          new Bad("3 elements does not split into 2", (c, x) -> c.allToAll(x.slice(0, 3))),
          new Bad("are sent, but", (c, x) -> c.allReduce(x, x.slice(0, 2), Op.SUM)),
          new Bad("are sent, but", (c, x) -> c.allReduce(x, new double[4], Op.SUM)),
          new Bad("are sent, but", (c, x) -> c.allGather(x.slice(0, 1), x)),
          new Bad("1 counts for 2 peers", (c, x) -> c.allGatherv(x, ints(1), null)),
          new Bad("counts are null", (c, x) -> c.gatherv(x, null, null, 0)),
          new Bad("counts are null", (c, x) -> c.reduceScatter(x, null, Op.SUM)),
          new Bad("with count -1", (c, x) -> c.reduceScatter(x, ints(2, -1), Op.SUM)),
          new Bad("does not lie in a buffer", (c, x) -> c.scatterv(x, ints(1, 2), ints(0, 3), 0)),
          new Bad("overlaps an earlier part", (c, x) -> c.allGatherv(x, ints(2, 2), ints(1, 0))),
          new Bad(
              "overlaps an earlier part",
              (c, x) -> c.allToAllw(List.of(x.slice(0, 2), x.select(3, 1)))),
          new Bad("names a cell twice", (c, x) -> c.recv(x.select(1, 1), 1, 0)),
          new Bad("names a cell twice", (c, x) -> c.recvInit(x.select(1, 1), 1, 0)),
          new Bad("names a cell twice", (c, x) -> c.bcast(ComplexArray.of(x, x), 1)),
          new Bad(
              "names a cell twice",
              (c, _) ->
                  c.recv(
                      TypedBuffer.of(
                          new int[2], 0, 2, c.commit(Datatype.resized(Datatype.INT, 0, 0))),
                      1,
                      0)),
          new Bad(
              "still open",
              (c, x) -> whileReceiving(c, x.slice(0, 2), () -> c.iRecv(x.slice(1, 3), 1, 0))),
          new Bad(
              "still open", (c, x) -> whileReceiving(c, x.select(3), () -> c.allReduce(x, Op.SUM))),
          new Bad("not committed", (c, x) -> c.send(TypedBuffer.of(x, 0, 2, PAIR), 1, 0)),
          new Bad(
              "not committed",
              (c, x) -> {
                c.freeType(c.commit(PAIR));
                c.allReduce(TypedBuffer.of(x, 0, 2, PAIR), Op.SUM);
              }),
          new Bad("predefined", (c, _) -> c.freeType(Datatype.INT)),
          new Bad("does not fit", (c, x) -> c.send(TypedBuffer.of(x, 0, 1, Datatype.DOUBLE), 1, 0)),
          new Bad(
              "does not fit",
              (c, _) -> c.send(TypedBuffer.of(new double[1], 0, 1, ACTIVE_DOUBLE), 1, 0)),
          new Bad("BAND is not defined", (c, x) -> c.allReduce(x, Op.BAND)),
          new Bad("LOR is not defined", (c, _) -> c.allReduce(1.0, Op.LOR)),
          new Bad("SUM is not defined", (c, _) -> c.allReduce(true, Op.SUM)),
          new Bad("MAX is not defined", (c, _) -> c.allReduce(Complex.of(1, 2), Op.MAX)),
          new Bad("MINLOC is not defined", (c, x) -> c.scan(x, Op.MINLOC)),
          new Bad(
              "MIN is not defined",
              (c, x) -> c.allReduce(new OpsTest.Located(x.get(0), 1), Op.MIN)),
          new Bad("first is not defined", (c, _) -> c.allReduce(1, Op.of("first", (a, _) -> a))),
          new Bad("have 4 and 2 elements", (c, x) -> c.dot(x, x.slice(0, 2))),
          new Bad("colour -2", (c, _) -> c.split(-2, 0)),
          new Bad("cannot form the grid", (c, _) -> c.createCart(ints(3), new boolean[1])),
          new Bad("not in the group", (c, _) -> c.createGroup(c.group().incl(1), 0)),
          new Bad("the destination 2", (c, _) -> c.createDistGraphAdjacent(ints(), ints(2))),
          new Bad(
              "does not have this rank's shape",
              (c, x) -> Decomposition.rows(c, 1, 8).exchange(x)));

  private static void whileReceiving(Comm comm, RealArray cells, Runnable work) {
    Request open = comm.iRecv(cells, 0, 3);
    try {
      work.run();
    } finally {
      comm.send(cells, 0, 3);
      open.waitFor();
    }
  }

  @TestFactory
  Stream<DynamicTest> aBadCallLeavesNoTrace() {
    return CALLS.stream()
        .map(
            bad ->
                dynamicTest(
                    bad.words,
                    () ->
                        Ranks.runOnce(
                            2,
                            world ->
                                Example.check(
                                    world,
                                    new double[] {2 + world.rank(), 0, 0, 0},
                                    6 * 5,
                                    new double[] {world.rank() == 0 ? 21 : 16, 0, 0, 0},
                                    (comm, x) -> {
                                      if (comm.rank() == 0) {
                                        assertThatThrownBy(() -> bad.call.accept(comm, x))
                                            .isInstanceOf(IllegalArgumentException.class)
                                            .hasMessageContaining(bad.words);
                                      }
                                      Real[] theirs = new Real[1];
                                      comm.sendRecv(
                                          x.slice(0, 1),
                                          1 - comm.rank(),
                                          0,
                                          theirs,
                                          Comm.ANY_SOURCE,
                                          Comm.ANY_TAG);
                                      return comm.allReduce(x.get(0), Op.PROD).multiply(theirs[0]);
                                    }))));
  }
}
