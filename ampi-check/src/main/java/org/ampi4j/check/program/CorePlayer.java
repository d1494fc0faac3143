package org.ampi4j.check.program;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Group;
import org.ampi4j.Message;
import org.ampi4j.Op;
import org.ampi4j.PersistentRequest;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Status;
import org.ampi4j.TypedBuffer;
import org.ampi4j.check.program.Move.Collective;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * Plays programs on core's {@link Comm}, with the cells in a {@link RealArray} or in a {@code
 * Real[]}.
 */
public final class CorePlayer implements Player {
  /** A map t -> a t + b. */
  public record Affine(Real a, Real b) {
    Affine after(Affine inner) {
      return new Affine(a.multiply(inner.a), a.multiply(inner.b).add(b));
    }
  }

  private static final Op COMPOSE = Op.of("compose", Affine.class, Affine::after);

  /** The op for {@link Move.Combiner#COMPOSE_BY_RULE}, but at second order, which it lacks. */
  public static final Op COMPOSE_BY_RULE =
      Op.of("compose by rule", Composition.MAP, new Composition());

  private final Comm world;
  private final RealArray array;
  private final Real @Nullable [] objects;
  private final Op byRule;
  private final Map<Integer, Comm> teams = new HashMap<>();
  private final IdentityHashMap<Move, Request> requests = new IdentityHashMap<>();
  private final IdentityHashMap<Move, Status> statuses = new IdentityHashMap<>();
  private final IdentityHashMap<Data, double[]> passive = new IdentityHashMap<>();
  private final IdentityHashMap<Move, Integer> probedCounts = new IdentityHashMap<>();
  private final List<Datatype> committed = new ArrayList<>();
  private @Nullable CoreWindow window;

  /** A player that works in {@code cells}, and can be differentiated twice. */
  public CorePlayer(Comm world, RealArray cells) {
    this(world, cells, false, COMPOSE);
  }

  /**
   * A player that starts from {@code cells}.
   *
   * @param asObjects whether it works in a {@code Real[]} of its own
   * @param byRule the op for {@link Move.Combiner#COMPOSE_BY_RULE}
   */
  public CorePlayer(Comm world, RealArray cells, boolean asObjects, Op byRule) {
    this.world = world;
    this.byRule = byRule;
    array = cells;
    objects =
        asObjects
            ? IntStream.range(0, cells.length()).mapToObj(cells::get).toArray(Real[]::new)
            : null;
    teams.put(0, world);
  }

  static Op tracedComposition() {
    return COMPOSE;
  }

  /** What the cells hold now. */
  public RealArray cells() {
    return objects == null ? array : RealArray.of(objects);
  }

  private Real get(int cell) {
    return objects == null ? array.get(cell) : objects[cell];
  }

  private void set(int cell, Real value) {
    if (objects == null) {
      array.set(cell, value);
    } else {
      objects[cell] = value;
    }
  }

  @Override
  public void constant(int result, double value) {
    set(result, Real.of(value));
  }

  @Override
  public void multiplyAdd(int result, int a, int b, int c) {
    set(result, get(a).multiply(get(b)).add(get(c)));
  }

  @Override
  public void sine(int result, int a) {
    set(result, get(a).sin());
  }

  @Override
  public void create(Team team) {
    int me = team.members().indexOf(world.rank());
    Group group = world.group().incl(team.memberArray());
    Comm made =
        switch (team.origin()) {
          case WORLD, DUP -> world.dup();
          case SPLIT -> world.split(me >= 0 ? 1 : world.rank() % 2 == 0 ? 0 : Comm.UNDEFINED, me);
          case CREATE -> world.create(group);
          case CREATE_GROUP -> world.createGroup(group, team.id());
          case CART -> world.createCart(team.dimArray(), team.periodArray());
          case DIST_GRAPH -> world.createDistGraphAdjacent(team.sources(me), team.destinations(me));
          case GRAPH -> {
            int[] index =
                team.members().stream().mapToInt(m -> team.destinations(m).length).toArray();
            Arrays.parallelPrefix(index, Integer::sum);
            yield world.createGraph(
                index,
                team.members().stream()
                    .flatMapToInt(m -> IntStream.of(team.destinations(m)))
                    .toArray());
          }
        };
    if (me >= 0) {
      teams.put(team.id(), requireNonNull(made));
    } else if (made != null) {
      made.free();
    }
  }

  /** The communicator of a team that this rank is in. */
  public Comm comm(Team team) {
    return requireNonNull(teams.get(team.id()));
  }

  @Override
  public void free(Team team) {
    requireNonNull(teams.remove(team.id())).free();
  }

  /** The buffer of a call. Cells of an array are by turns a view and a derived type. */
  public Object buffer(Data data) {
    if (!(data instanceof Cells cells)) {
      return passive.computeIfAbsent(data, _ -> ((Data.Passive) data).toArray());
    }
    Cells.Typed typed = cells.typed();
    if (objects == null && cells.width() == 1 && Arrays.stream(cells.toArray()).sum() % 3 != 0) {
      return cells.stride() == 1
          ? array.slice(typed.offset(), typed.offset() + cells.size())
          : array.select(cells.toArray());
    }
    if (!typed.type().equals(Datatype.ACTIVE_DOUBLE)) {
      committed.add(world.commit(typed.type()));
    }
    return TypedBuffer.of(
        objects == null ? array : objects, typed.offset(), typed.count(), typed.type());
  }

  @Override
  public void run(Move move) {
    perform(move, true);
  }

  @Override
  public void start(Move move) {
    perform(move, false);
  }

  @Override
  public void remote(Remote call) {
    if (call instanceof Remote.Open(Team team, boolean dynamic)) {
      window = new CoreWindow(comm(team), dynamic, objects == null ? array : objects, this::buffer);
    } else {
      requireNonNull(window).play(call);
    }
    committed.forEach(world::freeType);
    committed.clear();
  }

  private void perform(Move move, boolean blocking) {
    Comm comm = comm(move.team());
    Object result =
        switch (move) {
          case Move.Send send -> send(comm, send, blocking);
          case Move.Receive receive -> receive(comm, receive, blocking);
          case Move.SendRecv(Move.Send out, Move.Receive in) ->
              out.data().equals(in.data())
                  ? comm.sendRecvReplace(
                      buffer(in.data()), out.destination(), out.tag(), in.source(), in.tag())
                  : comm.sendRecv(
                      buffer(out.data()),
                      out.destination(),
                      out.tag(),
                      buffer(in.data()),
                      in.source(),
                      in.tag());
          case Collective collective ->
              NamedCalls.invoke(comm, NamedCalls.name(collective, blocking), arguments(collective));
        };
    if (result instanceof PersistentRequest request) {
      PersistentRequest.startAll(request);
    }
    if (result instanceof Request request) {
      requests.put(move, request);
    } else if (result instanceof Status status) {
      statuses.put(move, status);
    }
    committed.forEach(world::freeType);
    committed.clear();
  }

  private @Nullable Object send(Comm comm, Move.Send send, boolean blocking) {
    return NamedCalls.invoke(
        comm,
        NamedCalls.name(send, blocking),
        List.of(buffer(send.data()), send.destination(), send.tag()));
  }

  private Object receive(Comm comm, Move.Receive receive, boolean blocking) {
    Object buffer = buffer(receive.data());
    int source = receive.source();
    int tag = receive.tag();
    switch (receive.lookout()) {
      case NONE -> {}
      case PROBE, POLL -> {
        Status found = poll(receive, () -> comm.iProbe(source, tag), () -> comm.probe(source, tag));
        noteCount(receive, found);
      }
      case MATCHED_PROBE, MATCHED_POLL -> {
        Message message =
            poll(receive, () -> comm.imProbe(source, tag), () -> comm.mProbe(source, tag));
        noteCount(receive, message.status());
        return blocking ? message.mRecv(buffer) : message.imRecv(buffer);
      }
    }
    return blocking
        ? comm.recv(buffer, source, tag)
        : receive.persistent()
            ? comm.recvInit(buffer, source, tag)
            : comm.iRecv(buffer, source, tag);
  }

  private void noteCount(Move.Receive receive, Status probed) {
    probedCounts.put(
        receive,
        probed.count(receive.data() instanceof Cells ? Datatype.ACTIVE_DOUBLE : Datatype.DOUBLE));
  }

  /** Polls a few times, if the receive is to, and then waits. */
  public static <T> T poll(Move.Receive receive, Supplier<@Nullable T> poll, Supplier<T> await) {
    boolean polls =
        receive.lookout() == Move.Lookout.POLL || receive.lookout() == Move.Lookout.MATCHED_POLL;
    for (int k = 0; polls && k < TRIES; k++) {
      T found = poll.get();
      if (found != null) {
        return found;
      }
    }
    return await.get();
  }

  private List<@Nullable Object> arguments(Collective call) {
    List<@Nullable Object> arguments = new ArrayList<>();
    Move.Pattern pattern = call.pattern();
    boolean varying = call.form() == Move.Form.VARYING;
    switch (pattern) {
      case BARRIER -> {}
      case BCAST -> add(arguments, call.send() == null ? call.receive() : call.send(), false);
      case GATHER, ALL_GATHER, SCATTER -> {
        boolean scatters = pattern == Move.Pattern.SCATTER;
        Share all = scatters ? call.send() : call.receive();
        if (call.inPlace()) {
          add(arguments, all != null ? all : scatters ? call.receive() : call.send(), varying);
        } else {
          add(arguments, call.send(), varying && scatters);
          add(arguments, call.receive(), varying && !scatters);
        }
      }
      default -> {
        add(arguments, call.send(), false);
        if (!call.inPlace()) {
          add(arguments, call.receive(), false);
        }
      }
    }
    if (pattern == Move.Pattern.REDUCE_SCATTER) {
      arguments.add(call.countArray());
    }
    if (pattern.reduces()) {
      arguments.add(op(call.op()));
    }
    if (pattern.hasRoot()) {
      arguments.add(call.root());
    }
    return arguments;
  }

  /**
   * Adds a side's arguments; if {@code counted}, counts and displacements follow even where it has
   * none.
   */
  private void add(List<@Nullable Object> arguments, @Nullable Share share, boolean counted) {
    arguments.add(
        switch (share) {
          case null -> null;
          case Share.Whole whole -> buffer(whole.cells());
          case Share.Even even -> buffer(even.whole());
          case Share.Varying varying -> buffer(varying.whole());
          case Share.Separate separate -> separate.blocks().stream().map(this::buffer).toList();
        });
    if (share instanceof Share.Varying varying) {
      arguments.add(varying.countArray());
      arguments.add(varying.displacementArray());
    } else if (counted) {
      arguments.add(null);
      arguments.add(null);
    }
  }

  private Op op(Move.Combiner op) {
    return switch (op) {
      case SUM -> Op.SUM;
      case PROD -> Op.PROD;
      case MIN -> Op.MIN;
      case MAX -> Op.MAX;
      case COMPOSE -> COMPOSE;
      case COMPOSE_BY_RULE -> byRule;
    };
  }

  @Override
  public void complete(Completion how, List<Move> moves) {
    Request[] all = moves.stream().map(requests::remove).toArray(Request[]::new);
    for (int tries = 0; Stream.of(all).anyMatch(Request::isOpen); tries++) {
      switch (tries < TRIES ? how : Completion.WAIT_ANY) {
        case WAIT_EACH -> Stream.of(all).forEach(Request::waitFor);
        case WAIT_ALL -> Request.waitAll(all);
        case WAIT_ANY -> Request.waitAny(all);
        case WAIT_SOME -> Request.waitSome(all);
        case TEST -> Stream.of(all).forEach(Request::test);
        case TEST_ALL -> Request.testAll(all);
        case TEST_ANY -> Request.testAny(all);
        case TEST_SOME -> Request.testSome(all);
      }
    }
    for (int k = 0; k < all.length; k++) {
      statuses.put(moves.get(k), all[k].status());
    }
  }

  @Override
  public Receipt receipt(Move move) {
    Status status = requireNonNull(statuses.get(move));
    Data data = (move instanceof Move.SendRecv both ? both.receive() : (Move.Receive) move).data();
    int count = status.count(Datatype.DOUBLE);
    if (probedCounts.getOrDefault(move, count) != count) {
      throw new AssertionError(
          "a probe counted %d numbers, but %s got %d"
              .formatted(probedCounts.get(move), move, count));
    }
    return new Receipt(
        status.source(),
        status.tag(),
        count,
        Arrays.stream(passive.getOrDefault(data, new double[0])).boxed().toList());
  }
}
