package org.ampi4j.check.kit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.ampi4j.check.kit.Stage.Buffers;
import org.ampi4j.check.program.Cells;
import org.ampi4j.check.program.CorePlayer;
import org.ampi4j.check.program.Data;
import org.ampi4j.check.program.Move;
import org.ampi4j.check.program.Player;
import org.ampi4j.check.program.Remote;
import org.ampi4j.check.program.Share;
import org.ampi4j.check.program.Team;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Message;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Parts;
import org.ampi4j.tool.Request;
import org.ampi4j.tool.Status;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** Plays random programs on a tool's binding. */
final class ToolPlayer implements Player {
  private final Stage stage;
  private final Communicator world;
  private final Map<Integer, Communicator> teams = new HashMap<>();
  private final IdentityHashMap<Move, Request> requests = new IdentityHashMap<>();
  private final IdentityHashMap<Move, Status> statuses = new IdentityHashMap<>();
  private final IdentityHashMap<Data, double[]> passive = new IdentityHashMap<>();
  private final List<Datatype> committed = new ArrayList<>();

  private @Nullable ToolWindow window;

  ToolPlayer(Stage stage) {
    this.stage = stage;
    world = stage.world;
    teams.put(0, world);
  }

  @Override
  public void constant(int result, double value) {
    stage.trial.constant(result, value);
  }

  @Override
  public void multiplyAdd(int result, int a, int b, int c) {
    stage.trial.multiplyAdd(result, a, b, c);
  }

  @Override
  public void sine(int result, int a) {
    stage.trial.sine(result, a);
  }

  @Override
  public void create(Team team) {
    int me = team.members().indexOf(world.rank());
    Communicator made =
        switch (team.origin()) {
          case WORLD, DUP -> world.dup();
          case SPLIT, CREATE -> world.split(me >= 0 ? 1 : Communicator.UNDEFINED, me);
          case CREATE_GROUP -> world.createGroup(team.memberArray(), team.id());
          case CART -> world.createCart(team.dimArray(), team.periodArray());
          case GRAPH, DIST_GRAPH -> me < 0 ? null : graph(team, me);
        };
    if (me >= 0 || team.origin() != Team.Origin.GRAPH) {
      stage.windows();
    }
    if (made != null) {
      teams.put(team.id(), made);
    }
  }

  private Communicator graph(Team team, int me) {
    Communicator members = stage.other(() -> world.createGroup(team.memberArray(), team.id()));
    Communicator graph = members.createGraph(team.sources(me), team.destinations(me));
    members.free();
    return graph;
  }

  @Override
  public void free(Team team) {
    requireNonNull(teams.remove(team.id())).free();
  }

  @Override
  public void run(Move move) {
    statuses.put(move, stage.run(call(move)));
    freeTypes();
  }

  @Override
  public void start(Move move) {
    requests.put(move, stage.start(call(move)));
    freeTypes();
  }

  private void freeTypes() {
    committed.forEach(world::freeType);
    committed.clear();
  }

  private Function<Buffers, Call> call(Move move) {
    Communicator comm = requireNonNull(teams.get(move.team().id()));
    return switch (move) {
      case Move.Send send ->
          b ->
              switch (send.protocol()) {
                case STANDARD, READY ->
                    Call.send(comm, buffer(b, send.data()), send.destination(), send.tag());
                case SYNCHRONOUS ->
                    Call.sSend(comm, buffer(b, send.data()), send.destination(), send.tag());
                case BUFFERED ->
                    Call.bSend(comm, buffer(b, send.data()), send.destination(), send.tag());
              };
      case Move.Receive receive -> receive(comm, receive);
      case Move.SendRecv(Move.Send out, Move.Receive in) ->
          b ->
              Call.sendRecv(
                  comm,
                  buffer(b, out.data()),
                  out.destination(),
                  out.tag(),
                  buffer(b, in.data()),
                  in.source(),
                  in.tag());
      case Move.Collective collective -> b -> collective(comm, collective, b);
    };
  }

  private Function<Buffers, Call> receive(Communicator comm, Move.Receive receive) {
    Mode mode = stage.mode;
    int source = receive.source();
    int tag = receive.tag();
    return switch (receive.lookout()) {
      case NONE -> b -> Call.recv(comm, buffer(b, receive.data()), source, tag);
      case PROBE, POLL -> {
        Status found =
            CorePlayer.poll(
                receive,
                () -> stage.other(() -> mode.iProbe(comm, source, tag)),
                () -> stage.other(() -> mode.probe(comm, source, tag)));
        yield b -> Call.recv(comm, buffer(b, receive.data()), found.source(), found.tag());
      }
      case MATCHED_PROBE, MATCHED_POLL -> {
        Message found =
            CorePlayer.poll(
                receive,
                () -> stage.other(() -> mode.imProbe(comm, source, tag)),
                () -> stage.other(() -> mode.mProbe(comm, source, tag)));
        yield b -> Call.mRecv(found, buffer(b, receive.data()));
      }
    };
  }

  private Call collective(Communicator comm, Move.Collective call, Buffers b) {
    Buffer send = call.send() instanceof Share.Whole(Cells cells) ? buffer(b, cells) : null;
    Buffer receive = call.receive() instanceof Share.Whole(Cells cells) ? buffer(b, cells) : null;
    Parts to = parts(b, call.send());
    Parts from = parts(b, call.receive());
    Supplier<Buffer> result = () -> requireNonNull(call.inPlace() ? send : receive);
    Reduction op = op(call.op());
    int root = call.root();
    return switch (call.pattern()) {
      case BARRIER -> Call.barrier(comm);
      case BCAST -> Call.bcast(comm, requireNonNull(send == null ? receive : send), root);
      case GATHER -> Call.gather(comm, call.inPlace() && from != null ? null : send, from, root);
      case SCATTER -> Call.scatter(comm, to, call.inPlace() && to != null ? null : receive, root);
      case ALL_GATHER -> Call.allGather(comm, call.inPlace() ? null : send, requireNonNull(from));
      case ALL_TO_ALL ->
          Call.allToAll(comm, requireNonNull(call.inPlace() ? from : to), requireNonNull(from));
      case NEIGHBOR_ALL_GATHER ->
          Call.neighborAllGather(comm, requireNonNull(send), requireNonNull(from));
      case NEIGHBOR_ALL_TO_ALL ->
          Call.neighborAllToAll(comm, requireNonNull(to), requireNonNull(from));
      case REDUCE ->
          Call.reduce(comm, requireNonNull(send), receive == null ? null : result.get(), op, root);
      case ALL_REDUCE -> Call.allReduce(comm, requireNonNull(send), result.get(), op);
      case SCAN -> Call.scan(comm, requireNonNull(send), result.get(), op);
      case EX_SCAN -> Call.exScan(comm, requireNonNull(send), result.get(), op);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
          Call.reduceScatter(
              comm,
              requireNonNull(send),
              call.inPlace() ? null : receive,
              call.pattern() == Move.Pattern.REDUCE_SCATTER ? call.countArray() : null,
              op);
    };
  }

  private Reduction op(Move.Combiner op) {
    return switch (op) {
      case SUM -> Reduction.SUM;
      case PROD -> Reduction.PROD;
      case MIN -> Reduction.MIN;
      case MAX -> Reduction.MAX;
      case COMPOSE, COMPOSE_BY_RULE -> stage.composition;
    };
  }

  private @Nullable Parts parts(Buffers b, @Nullable Share share) {
    return switch (share) {
      case null -> null;
      case Share.Whole _ -> null;
      case Share.Even even -> Parts.even(buffer(b, even.whole()));
      case Share.Varying v ->
          Parts.varying(buffer(b, v.whole()), v.countArray(), v.displacementArray());
      case Share.Separate(List<Cells> blocks) ->
          Parts.separate(blocks.stream().map(cells -> buffer(b, cells)).toList());
    };
  }

  private Buffer buffer(Buffers b, Data data) {
    if (!(data instanceof Cells cells)) {
      return Buffer.passive(passive.computeIfAbsent(data, _ -> ((Data.Passive) data).toArray()));
    }
    Cells.Typed typed = cells.typed();
    if (!typed.type().equals(Datatype.ACTIVE_DOUBLE)) {
      committed.add(world.commit(typed.type()));
    }
    return b.of(typed.offset(), typed.count(), typed.type());
  }

  @Override
  public void complete(Completion how, List<Move> moves) {
    Request[] all = moves.stream().map(requests::remove).toArray(Request[]::new);
    for (int tries = 0; Stream.of(all).anyMatch(Request::isOpen); tries++) {
      stage.complete(
          switch (tries < TRIES ? how : Completion.WAIT_ANY) {
            case WAIT_EACH ->
                mode ->
                    mode.waitFor(Stream.of(all).filter(Request::isOpen).findFirst().orElseThrow());
            case WAIT_ALL -> mode -> mode.waitAll(all);
            case WAIT_ANY -> mode -> mode.waitAny(all);
            case WAIT_SOME -> mode -> mode.waitSome(all);
            case TEST, TEST_ALL -> mode -> mode.testAll(all);
            case TEST_ANY -> mode -> mode.testAny(all);
            case TEST_SOME -> mode -> mode.testSome(all);
          });
    }
    for (int k = 0; k < all.length; k++) {
      statuses.put(moves.get(k), all[k].status());
    }
  }

  @Override
  public Receipt receipt(Move move) {
    Status status = requireNonNull(statuses.get(move));
    Data data = (move instanceof Move.SendRecv both ? both.receive() : (Move.Receive) move).data();
    return new Receipt(
        status.source(),
        status.tag(),
        status.count(Datatype.DOUBLE),
        Arrays.stream(passive.getOrDefault(data, new double[0])).boxed().toList());
  }

  @Override
  public void remote(Remote call) {
    if (call instanceof Remote.Open(Team team, boolean dynamic)) {
      window =
          new ToolWindow(
              stage,
              requireNonNull(teams.get(team.id())),
              dynamic,
              cells -> buffer(stage.trial::buffer, cells));
    } else {
      requireNonNull(window).play(call);
    }
    freeTypes();
  }
}
