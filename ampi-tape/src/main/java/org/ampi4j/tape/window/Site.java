package org.ampi4j.tape.window;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.ampi4j.tape.Access;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Communicators;
import org.ampi4j.tape.Region;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** One rank's side of a window: its parts, and its life from evaluation to evaluation. */
public final class Site {
  /** A duplicate of the communicator that it was made on. */
  final Communicator comm;

  final Port port;
  final Mailbox mailbox;
  final Memory memory;
  final Origin origin;
  final Epochs epochs;

  private final Windows windows;
  private final boolean dynamic;

  /** Whether any member has, or may attach, active memory. */
  private final boolean differentiable;

  /** Whether it was made during an evaluation, and so ends with it. */
  private final boolean temporary;

  private @Nullable Regime regime;
  private long evaluations;
  private long meetings;
  private boolean expired;
  private boolean freed;
  private Epochs.@Nullable Standing standing;
  private final NavigableMap<Integer, Integer> signals = new TreeMap<>();

  private Site(Communicator comm, boolean dynamic, boolean differentiable, boolean temporary) {
    this.comm = comm;
    this.dynamic = dynamic;
    this.differentiable = differentiable;
    this.temporary = temporary;
    windows = comm.owner().windows();
    port = new Port(comm, windows.turnstiles());
    mailbox = new Mailbox(this, port.firstTicket());
    memory = new Memory(this);
    origin = new Origin(this);
    epochs = new Epochs(this);
    windows.add(this);
    if (differentiable && temporary) {
      regime = windows.regime();
      evaluations = 1;
    }
  }

  /** A window for a region of each rank, or for none. All call it, and then {@link #expose}. */
  public static Site open(Communicator parent, String call, @Nullable Region region) {
    Arguments check = new Arguments(parent, call);
    Buffer buffer = region == null ? null : region.buffer();
    if (buffer != null) {
      Memory.check(check, buffer);
    }
    return agree(check, false, buffer != null && buffer.type().actives() > 0);
  }

  /** Gives a new window its memory. */
  public void expose(String call, @Nullable Region region) {
    if (region != null) {
      memory.attach(region, 0, temporary);
    }
    meet(call);
  }

  /** A window to which each rank attaches regions. All ranks of {@code parent} call it. */
  public static Site openDynamic(Communicator parent, String call) {
    Site window = agree(new Arguments(parent, call), true, true);
    window.expose(call, null);
    return window;
  }

  private static Site agree(Arguments check, boolean dynamic, boolean active) {
    Communicator parent = check.comm();
    Windows windows = parent.owner().windows();
    Regime regime = windows.regime();
    long kind = regime == null ? 0 : regime.covers(parent) ? regime.kind() : -1;
    long[] most = {
      active ? 1 : 0,
      kind,
      -kind,
      dynamic ? 1 : 0,
      dynamic ? 0 : 1,
      windows.turnstiles().isFull() ? 1 : 0
    };
    Housekeeping.allReduce(parent, "creation of a window", Reduction.MAX, most);
    boolean together = most[1] == -most[2] && kind >= 0;
    String problem =
        most[3] == most[4]
            ? "only some ranks ask for a dynamic window"
            : most[5] == 1
                ? "a rank has %d windows, which is the limit; free one".formatted(Turnstiles.COUNT)
                : most[0] == 1 && !together
                    ? "the members of a window of active numbers must all be in one evaluation, or all in none"
                    : null;
    if (problem != null) {
      throw new AmpiException(parent.where(check.call()) + ": " + problem);
    }
    return new Site(Communicators.dup(parent), dynamic, most[0] == 1, together && kind > 0);
  }

  /** The window's own communicator, for its ranks and for words. It must not carry messages. */
  public Communicator members() {
    return comm;
  }

  public Epochs epochs() {
    return epochs;
  }

  /** Checks that it can be used here. */
  public Arguments check(String call) {
    comm.owner().requireThread(call);
    if (freed || expired) {
      throw new IllegalStateException(
          comm.where(call)
              + (expired
                  ? ": the window was made during an evaluation, and has ended with it"
                  : ": the window has been freed"));
    }
    if (!windows.isCurrent(this)) {
      throw new IllegalStateException(
          comm.where(call)
              + ": the window is older than the step or solve under way; name it as the state of a TimeLoop, or make it inside");
    }
    return new Arguments(comm, call);
  }

  /** Starts an access. */
  public void start(Access call) {
    origin.start(check(call.name()), call, dynamic);
  }

  /** Exposes a region in a dynamic window, and gives the address of its first element. */
  public long attach(Region region) {
    Arguments check = check("attach");
    Memory.check(check, region.buffer());
    long address = memory.reserve(check, region.buffer().count());
    memory.attach(region, address, regime != null);
    return address;
  }

  /** Withdraws the region at an address that {@link #attach} gave. */
  public void detach(long address) {
    Arguments check = check("detach");
    Exposed region = memory.at(address);
    if (region == null) {
      throw check.bad("nothing is attached at address 0x%x".formatted(address));
    }
    memory.detach(region);
  }

  /**
   * The last value of each signal that has come, after the accesses before it. Its reader clears
   * it.
   */
  public NavigableMap<Integer, Integer> signals() {
    return signals;
  }

  /** Completes the accesses to a locked rank, and then leaves it a signal. */
  public void signal(String call, int target, int number, int value) {
    check(call).member("target", target);
    var _ = epochs.of(call, target);
    origin.flush(target, new long[] {number, value});
  }

  /** Waits until signals have made {@code done} hold. */
  public void awaitSignal(BooleanSupplier done, Supplier<String> waitingFor) {
    for (epochs.sync(); !done.getAsBoolean(); windows.settle()) {
      comm.owner()
          .await(
              () -> {
                port.exposure.sync();
                return mailbox.hasNews();
              },
              waitingFor);
    }
  }

  /** Ends the window. All members call it; a shared lock may still be held. */
  public void free() {
    requireQuiet("free");
    if (isTwin()) {
      throw new IllegalStateException(
          comm.where("free") + ": a step cannot free its loop's window");
    }
    dispose();
  }

  private void requireQuiet(String call) {
    var _ = check(call);
    String open = describeOpen();
    if (open != null) {
      throw new IllegalStateException(comm.where(call) + ": its " + open + " is still open");
    }
  }

  /**
   * A window like this one, with no memory, to {@link #lend} to nested evaluations. All call it.
   */
  public Site twin() {
    requireQuiet("TimeLoop");
    if (dynamic && !memory.isEmpty()) {
      throw check("TimeLoop").bad("steps can use only memory that they attach themselves");
    }
    if (windows.turnstiles().isFull()) {
      throw new IllegalStateException(
          "%s: this rank has %d windows, which is the limit; each loop of an evaluation takes one more for each that it names"
              .formatted(comm.where("TimeLoop"), Turnstiles.COUNT));
    }
    Site twin = new Site(Communicators.dup(comm), dynamic, differentiable, false);
    twin.standing = epochs.standing();
    return twin;
  }

  boolean isTwin() {
    return standing != null;
  }

  /** What one step leaves to the next: whether a fence's epoch is open, and unread signals. */
  public record Carry(boolean fenced, Map<Integer, Integer> signals) {}

  public Carry carry() {
    return new Carry(epochs.standing().fenced(), Map.copyOf(signals));
  }

  /** Goes on from where another window was left. All members call it. */
  public void adopt(Carry carry) {
    epochs.renew(carry.fenced);
    signals.clear();
    signals.putAll(carry.signals);
  }

  /** Has a twin expose a region in the nested evaluation under way. All members call it. */
  public void lend(@Nullable Region region, Carry carry) {
    adopt(carry);
    windows.add(this);
    regime = differentiable ? windows.regime() : null;
    evaluations++;
    if (region != null) {
      memory.attach(region, 0, true);
    }
    meet("start of a step");
    epochs.resume(Objects.requireNonNull(standing));
  }

  /** Enters a step's last visits, or throws on all members if one has left an epoch open. */
  public void concludeLoan() {
    String open = describeOpen();
    epochs.abandon();
    String finding =
        Housekeeping.firstFinding(
            comm,
            "end of a step",
            open == null
                ? null
                : "%s: its %s crosses the end of a step".formatted(comm.where("TimeLoop"), open));
    if (finding != null) {
      throw new AmpiException(finding);
    }
  }

  /** Undoes {@link #lend}, also after an error. */
  public void takeBack() {
    regime = null;
    origin.abandon();
    memory.endEvaluation();
    windows.remove(this);
  }

  /** Leaves it to be freed when its members next meet. */
  public void expire() {
    expired = true;
  }

  void dispose() {
    meet("free");
    freed = true;
    windows.remove(this);
    mailbox.close();
    memory.close();
    port.free();
    comm.free();
  }

  /** A barrier, which matches only that of the same call. */
  public void meet(String call) {
    var _ = Housekeeping.allReduce(comm, call + " on a window", Reduction.MAX, 0);
    windows.heardOf(Conflicts.epoch(comm.id(), Conflicts.MEETING, ++meetings));
  }

  @Nullable Regime regime() {
    return regime;
  }

  /** The regime, if it is that of the evaluation with this number. */
  @Nullable Regime regimeOf(long evaluation) {
    return evaluation == evaluations ? regime : null;
  }

  /** The number of the evaluation under way, or 0. */
  long evaluation() {
    return regime == null ? 0 : evaluations;
  }

  Encoding encoding() {
    return regime == null ? Encoding.VALUES : regime.encoding();
  }

  boolean joinsEvaluations() {
    return differentiable && !expired;
  }

  public boolean isExpired() {
    return expired;
  }

  @Nullable String describeOpen() {
    if (expired) {
      return null;
    }
    String access = origin.describeOpen();
    return access != null ? access : epochs.describeOpen();
  }

  void requireReadyFor(Regime next) {
    if (!differentiable || expired) {
      return;
    }
    String access = origin.describeOpen();
    if (access != null || !next.covers(comm)) {
      throw new IllegalStateException(
          comm.where("start of an evaluation")
              + (access != null
                  ? ": its " + access + " is still open; complete it first"
                  : ": a window of active numbers has members that take no part; free it first"));
    }
  }

  void begin(Regime next) {
    if (differentiable && !expired) {
      regime = next;
      evaluations++;
      memory.beginEvaluation(next.encoding().lanes());
      meet("start of " + next);
    }
  }

  void end() {
    if (regime != null || (temporary && !expired)) {
      regime = null;
      expired = temporary;
      origin.abandon();
      memory.endEvaluation();
    }
  }
}
