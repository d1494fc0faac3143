package org.ampi4j.check.kit;

import static org.ampi4j.tool.Communicator.ANY_SOURCE;
import static org.ampi4j.tool.Communicator.ANY_TAG;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.ampi4j.check.program.Composition;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Parts;
import org.ampi4j.tool.Place;
import org.ampi4j.tool.Request;
import org.ampi4j.tool.Window;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;

/** Small forms of the faults that bindings, and other libraries of this kind, have had. */
final class Cases {
  static final List<Case> ALL =
      List.of(
          new Case("one number is sent", "3 | 5", "0 | 4", 12, "4 | 0", s -> pass(s, 1, 1)),
          new Case(
              "a short message leaves the rest of the buffer",
              "5 6 0 0 | 1 2 3 4",
              "0 0 0 0 | 1 2 3 4",
              42,
              "1 2 0 0 | 0 0 3 4",
              s -> pass(s, 2, 4)),
          new Case(
              "a number is overwritten after it was sent",
              "3 2 | 5 0",
              "1 0 | 4 0",
              20,
              "6 4 | 0 0",
              s -> {
                pass(s, 1, 1);
                if (s.world.rank() == 0) {
                  s.trial.multiplyAdd(0, 0, 1, 1);
                }
              }),
          new Case(
              "a number is used before it is received into",
              "3 1 | 5 2",
              "0 0 | 1 1",
              18,
              "1 0 | 3 5",
              s -> {
                s.trial.multiplyAdd(1, 0, 1, 0);
                pass(s, 1, 1);
              }),
          new Case(
              "a constant is sent",
              "3 | 5",
              "0 | 4",
              28,
              "0 | 0",
              s -> {
                if (s.world.rank() == 0) {
                  s.trial.constant(0, 7);
                }
                pass(s, 1, 1);
              }),
          new Case(
              "a receive takes any tag",
              "3 0 | 5 0",
              "0 10 | 0 7",
              71,
              "7 0 | 10 0",
              s -> swap(s, 1 - s.world.rank(), ANY_TAG)),
          new Case(
              "a receive takes any source",
              "3 0 | 5 0",
              "0 10 | 0 7",
              71,
              "7 0 | 10 0",
              s -> swap(s, ANY_SOURCE, 7)),
          new Case(
              "the receiver waits out of order",
              "2 3 | 0 0",
              "0 0 | 10 1",
              23,
              "10 1 | 0 0",
              s -> waitOutOfOrder(s, 1)),
          new Case(
              "the sender waits out of order",
              "2 3 | 0 0",
              "0 0 | 10 1",
              23,
              "10 1 | 0 0",
              s -> waitOutOfOrder(s, 0)),
          new Case("a rank sends to itself", "2 9", "0 12", 24, "12 0", s -> swap(s, 0, 7)),
          new Case(
              "one buffer carries x, x^2 and x^3",
              "2 1 0 0 | 0 0 0 0",
              "0 0 0 0 | 0 0 0 1",
              34,
              "45 34 28 0 | 0 0 0 1",
              Cases::powers),
          new Case(
              "a sum has a seed on every rank",
              "1 | 2 | 4",
              "1 | 2 | 3",
              42,
              "6 | 6 | 6",
              s -> allReduce(s, Reduction.SUM)),
          new Case(
              "a sum has a seed on one rank",
              "1 | 2 | 4",
              "1 | 0 | 0",
              7,
              "1 | 1 | 1",
              s -> allReduce(s, Reduction.SUM)),
          new Case(
              "a reduction in place touches only the root",
              "2 | 3",
              "10 | 1",
              53,
              "10 | 11",
              s -> s.run(b -> Call.reduce(s.world, b.of(0, 1), b.of(0, 1), Reduction.SUM, 0))),
          new Case(
              "a product has a zero",
              "2 | 0 | 5",
              "0 | 0 | 1",
              0,
              "0 | 10 | 0",
              s -> allReduce(s, Reduction.PROD)),
          new Case(
              "a product has two zeros",
              "0 | 0 | 5",
              "0 | 0 | 1",
              0,
              "0 | 0 | 0",
              s -> allReduce(s, Reduction.PROD)),
          new Case(
              "a tie has one winner",
              "5 | 5 | 1",
              "0 | 1 | 0",
              5,
              "1 | 0 | 0",
              s -> allReduce(s, Reduction.MAX)),
          new Case(
              "a tie goes to the lower index",
              "5 | 5 | 1",
              "0 | 0 | 1",
              5,
              "0 | 1 | 0",
              Cases::locate),
          new Case(
              "every rank seeds every slot of an allGather",
              "1 0 0 | 0 10 0 | 0 0 100",
              "1 2 3 | 2 4 6 | 3 6 9",
              1926,
              "6 0 0 | 0 12 0 | 0 0 18",
              s -> s.run(b -> Call.allGather(s.world, null, Parts.even(b.of(0, 3))))),
          new Case(
              "a scatterv has empty parts in any order",
              "1 2 3 | 0 0 0 | 0 0 0",
              "30 0 0 | 0 0 0 | 6 12 0",
              120,
              "6 12 30 | 0 0 0 | 0 0 0",
              s -> {
                int[] counts = {1, 0, 2};
                s.run(
                    b ->
                        Call.scatter(
                            s.world,
                            Parts.varying(b.of(0, 3), counts, new int[] {2, 0, 0}),
                            b.of(0, counts[s.world.rank()]),
                            0));
              }),
          new Case(
              "a user's op does not commute",
              "2 1 | 3 4 | 5 6",
              "0 0 | 0 0 | 0 1",
              45,
              "22 1 | 12 2 | 0 6",
              s ->
                  s.run(
                      b ->
                          Call.reduce(
                              s.world,
                              b.of(0, 1, Composition.MAP),
                              b.of(0, 1, Composition.MAP),
                              s.composition,
                              2))),
          new Case(
              "one message holds an int and two active numbers",
              "3 4 0 | 0 0 0",
              "0 0 0 | 1 0 0",
              24,
              "8 6 0 | 0 0 0",
              Cases::mixed),
          new Case(
              "a wildcard overtakes a reduction",
              "1 0 0 | 2 0 0 | 3 0 0",
              "3 0 0 | 0 0 0 | 0 10 10",
              48,
              "13 0 0 | 13 0 0 | 3 0 0",
              Cases::overtake),
          new Case(
              "three ranks get one cell",
              "3 0 | 0 0 | 0 0",
              "0 1 | 0 2 | 0 3",
              18,
              "6 0 | 0 0 | 0 0",
              s ->
                  fenced(
                      s,
                      window ->
                          window.get(
                              s.trial.buffer(1, 1, Datatype.ACTIVE_DOUBLE), Place.at(0, 0)))),
          new Case(
              "three ranks multiply one cell",
              "2 1 | 0 3 | 0 5",
              "1 0 | 0 0 | 0 0",
              30,
              "15 30 | 0 10 | 0 6",
              s ->
                  fenced(
                      s,
                      window ->
                          window.accumulate(
                              s.trial.buffer(1, 1, Datatype.ACTIVE_DOUBLE),
                              Place.at(0, 0),
                              Reduction.PROD))));

  private Cases() {}

  private static void pass(Stage s, int sent, int room) {
    s.run(
        b ->
            s.world.rank() == 0
                ? Call.send(s.world, b.of(0, sent), 1, 0)
                : Call.recv(s.world, b.of(0, room), 0, 0));
  }

  private static void swap(Stage s, int source, int tag) {
    Request receive = s.start(b -> Call.recv(s.world, b.of(1, 1), source, tag));
    s.waitFor(
        s.start(b -> Call.send(s.world, b.of(0, 1), s.world.size() - 1 - s.world.rank(), 7)),
        receive);
  }

  private static void waitOutOfOrder(Stage s, int who) {
    Request[] requests = new Request[2];
    Arrays.setAll(
        requests,
        k ->
            s.start(
                b ->
                    s.world.rank() == 0
                        ? Call.send(s.world, b.of(k, 1), 1, 0)
                        : Call.recv(s.world, b.of(k, 1), 0, 0)));
    int first = s.world.rank() == who ? 1 : 0;
    s.waitFor(requests[first], requests[1 - first]);
  }

  /**
   * The sender steps p to p x + c from p = 1 and c = 0; the receiver adds k times message k to its
   * last number.
   */
  private static void powers(Stage s) {
    for (int k = 1; k <= 3; k++) {
      if (s.world.rank() == 0) {
        s.trial.multiplyAdd(1, 1, 0, 2);
        s.waitFor(s.start(b -> Call.send(s.world, b.of(1, 1), 1, 0)));
      } else {
        s.waitFor(s.start(b -> Call.recv(s.world, b.of(1, 1), 0, 0)));
        s.trial.constant(0, k);
        s.trial.multiplyAdd(3, 0, 1, 3);
      }
    }
  }

  private static void allReduce(Stage s, Reduction op) {
    s.run(b -> Call.allReduce(s.world, b.of(0, 1), b.of(0, 1), op));
  }

  /** One epoch on a window of each rank's first number. */
  private static void fenced(Stage s, Consumer<Window> access) {
    Window window =
        s.other(() -> Window.create(s.mode, s.world, s.trial.buffer(0, 1, Datatype.ACTIVE_DOUBLE)));
    for (Consumer<Window> call : List.of(Window::fence, access, Window::fence)) {
      call.accept(window);
      s.windows();
    }
    s.free(window);
  }

  private static void locate(Stage s) {
    int[] index = {10 - s.world.rank()};
    s.run(
        b -> {
          Buffer pair = Buffer.fields(b.of(0, 1), Buffer.passive(index));
          return Call.allReduce(s.world, pair, pair, Reduction.MAXLOC);
        });
    if (index[0] != 9) {
      throw new AssertionError("MAXLOC gave the index " + index[0] + ", not 9");
    }
  }

  private static void mixed(Stage s) {
    int[] n = {s.world.rank() == 0 ? 2 : 0};
    s.run(
        b -> Call.bcast(s.world, Buffer.fields(Buffer.passive(n), b.of(0, 1, Composition.MAP)), 0));
    s.trial.constant(2, 0);
    s.trial.multiplyAdd(0, 0, 1, 2);
    s.trial.constant(1, n[0]);
    s.trial.multiplyAdd(0, 0, 1, 2);
  }

  private static void overtake(Stage s) {
    int rank = s.world.rank();
    for (int turn = 0; turn < 2; turn++) {
      int slot = 1 + turn;
      if (rank == turn) {
        s.run(b -> Call.bSend(s.world, b.of(0, 1), 2, 0));
      } else if (rank == 2) {
        s.run(b -> Call.recv(s.world, b.of(slot, 1), ANY_SOURCE, 0));
      }
      if (turn == 0) {
        s.run(b -> Call.reduce(s.world, b.of(0, 1), b.of(0, 1), Reduction.SUM, 0));
      }
    }
  }
}
