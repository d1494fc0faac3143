package org.ampi4j;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.ampi4j.tape.Access.Kind;
import org.ampi4j.tape.Access.Place;
import org.ampi4j.tape.Arguments;

/**
 * A partitioned global address space in the manner of GASPI, with derivatives. Ranks expose
 * numbered segments, and copy between them through numbered queues. A segment is a {@link Window}
 * that is always open, and offsets count its elements. Ranks are always those of the communicator
 * that was given to {@link #of}.
 *
 * <p>A read or write is complete after {@link #waitForQueue}. A write is also complete for whoever
 * has seen a notification that was sent to the same rank after it. A bad argument throws {@link
 * IllegalArgumentException}.
 */
public final class Segments {
  /** The number of queues. */
  public static final int QUEUES = 8;

  /** The number of notifications of a segment. */
  public static final int NOTIFICATIONS = 1 << 16;

  private static final int DEFAULT_QUEUE_LIMIT = 1024;

  private record Segment(Window window, Object memory) {}

  private record Route(Window window, int target) {}

  private static final class Queue {
    final SequencedSet<Route> routes = new LinkedHashSet<>();
    int size;
  }

  private final Comm comm;
  private final int queueLimit;
  private Map<Integer, Segment> segments = new TreeMap<>();
  private List<Queue> queues = emptyQueues();

  private Segments(Comm comm, int queueLimit) {
    this.comm = comm;
    this.queueLimit = queueLimit;
  }

  private static List<Queue> emptyQueues() {
    return Stream.generate(Queue::new).limit(QUEUES).toList();
  }

  /** This rank's view of the space, with no segment yet and queues of 1024. It sends nothing. */
  public static Segments of(Comm comm) {
    return of(comm, DEFAULT_QUEUE_LIMIT);
  }

  /** As {@link #of(Comm)}, with queues that hold {@code queueLimit} requests, at least 2. */
  public static Segments of(Comm comm, int queueLimit) {
    if (queueLimit < 2) {
      throw new Arguments(comm.raw, "Segments.of").bad("a queue must hold at least 2 requests");
    }
    return new Segments(comm, queueLimit);
  }

  /**
   * Commits a group. Only its members call it. The result serves as the group of segments and
   * barriers, and is a communicator for all other calls.
   */
  public Comm commit(Group group) {
    return comm.createGroup(group, 0);
  }

  /** Waits for all members of a committed group. */
  public void barrier(Comm group) {
    group.barrier();
  }

  /** Makes a segment of so many zeros, and gives its array. All members of the group call it. */
  public RealArray create(int segment, int length, Comm group) {
    requireNew("create", segment);
    RealArray array = RealArray.zeros(length);
    bind(segment, array, group);
    return array;
  }

  /** Makes a segment of an array, which may be any that a {@link Window} takes. */
  public void bind(int segment, Object memory, Comm group) {
    requireNew("bind", segment);
    Window window = Window.create(group, "segment " + segment, memory);
    window.lockAll();
    segments.put(segment, new Segment(window, memory));
  }

  private void requireNew(String call, int segment) {
    Segment old = segments.get(segment);
    if (old != null && !old.window.site.isExpired()) {
      throw check(call).bad("segment %d exists already".formatted(segment));
    }
  }

  /** Completes this rank's requests on a segment, and ends it. All members call it. */
  public void delete(int segment) {
    Window window = segment("delete", segment).window;
    window.unlockAll();
    window.free();
    segments.remove(segment);
    queues.forEach(queue -> queue.routes.removeIf(route -> route.window.equals(window)));
  }

  /** Queues a copy of {@code count} elements from a segment of {@code rank} to one of this rank. */
  public void read(
      int localSegment,
      int localOffset,
      int rank,
      int remoteSegment,
      int remoteOffset,
      int count,
      int queue) {
    Object local = TypedBuffer.of(segment("read", localSegment).memory, localOffset, count);
    Route route = route("read", remoteSegment, rank, queue, 1);
    Place place = new Place(route.target, remoteOffset);
    route.window.start("read", Kind.GET, null, null, local, place, Op.NO_OP);
    enqueue(route, queue);
  }

  /** Queues a copy of {@code count} elements from a segment of this rank to one of {@code rank}. */
  public void write(
      int localSegment,
      int localOffset,
      int rank,
      int remoteSegment,
      int remoteOffset,
      int count,
      int queue) {
    Object local = TypedBuffer.of(segment("write", localSegment).memory, localOffset, count);
    Route route = route("write", remoteSegment, rank, queue, 1);
    Place place = new Place(route.target, remoteOffset);
    route.window.start("write", Kind.PUT, local, null, null, place, Op.REPLACE);
    enqueue(route, queue);
  }

  /**
   * Sets a notification of a segment of {@code rank} to a positive value, once this rank's earlier
   * writes to that rank are complete. It takes a place in the queue.
   */
  public void notify(int segment, int rank, int notification, int value, int queue) {
    requireNotification("notify", notification, value);
    Route route = route("notify", segment, rank, queue, 1);
    int worldRank = comm.raw.worldRank(rank);
    for (Segment other : segments.values()) {
      int target = other.window.comm.raw.rankOf(worldRank);
      if (!other.window.equals(route.window) && !other.window.site.isExpired()) {
        other.window.flush(target);
      }
    }
    route.window.site.signal("notify", route.target, notification, value);
    queues.get(queue).size++;
  }

  /** A {@link #write} and then a {@link #notify(int, int, int, int, int) notify}: two requests. */
  public void writeNotify(
      int localSegment,
      int localOffset,
      int rank,
      int remoteSegment,
      int remoteOffset,
      int count,
      int notification,
      int value,
      int queue) {
    requireNotification("writeNotify", notification, value);
    var _ = route("writeNotify", remoteSegment, rank, queue, 2);
    write(localSegment, localOffset, rank, remoteSegment, remoteOffset, count, queue);
    notify(remoteSegment, rank, notification, value, queue);
  }

  /** Waits until one of {@code count} notifications from {@code first} is set, and says which. */
  public int waitForNotification(int segment, int first, int count) {
    Segment own = listening(segment, first, count);
    own.window.site.awaitSignal(
        () -> firstSet(own, first, count) != Comm.UNDEFINED,
        () ->
            "one of the notifications %d up to %d of segment %d"
                .formatted(first, first + count, segment));
    return firstSet(own, first, count);
  }

  /** As above, but gives {@link Comm#UNDEFINED} if none is set when the timeout has passed. */
  public int waitForNotification(int segment, int first, int count, Duration timeout) {
    Segment own = listening(segment, first, count);
    BooleanSupplier inTime = within(timeout);
    do {
      own.window.sync();
    } while (firstSet(own, first, count) == Comm.UNDEFINED && inTime.getAsBoolean());
    return firstSet(own, first, count);
  }

  private Segment listening(int segment, int first, int count) {
    if (first < 0 || count < 1 || count > NOTIFICATIONS - first) {
      throw check("waitForNotification")
          .bad(
              "%d notifications from %d are not among the %d"
                  .formatted(count, first, NOTIFICATIONS));
    }
    return segment("waitForNotification", segment);
  }

  private static int firstSet(Segment segment, int first, int count) {
    Integer found = segment.window.site.signals().ceilingKey(first);
    return found != null && found - first < count ? found : Comm.UNDEFINED;
  }

  /** Clears a notification, and gives the value that it had; 0 if it was not set. */
  public int resetNotification(int segment, int notification) {
    requireNotification("resetNotification", notification, 1);
    Segment own = segment("resetNotification", segment);
    own.window.sync();
    Integer value = own.window.site.signals().remove(notification);
    return value == null ? 0 : value;
  }

  /** Completes all requests of a queue, which is then empty. */
  public void waitForQueue(int queue) {
    var _ = drain(queue, () -> true);
  }

  /**
   * As above, and says whether the queue is empty. It completes the requests for one rank and
   * segment at a time, always at least one such batch, and stops between two once the timeout has
   * passed.
   */
  public boolean waitForQueue(int queue, Duration timeout) {
    return drain(queue, within(timeout));
  }

  private boolean drain(int number, BooleanSupplier inTime) {
    Queue queue = queue("waitForQueue", number);
    while (!queue.routes.isEmpty()) {
      Route route = queue.routes.removeFirst();
      if (!route.window.site.isExpired()) {
        route.window.flush(route.target);
      }
      if (!queue.routes.isEmpty() && !inTime.getAsBoolean()) {
        return false;
      }
    }
    queue.size = 0;
    return true;
  }

  private static BooleanSupplier within(Duration timeout) {
    long start = System.nanoTime();
    return () -> Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) < 0;
  }

  /** How many requests a queue has taken since it was last empty. */
  public int queueSize(int queue) {
    return queue("queueSize", queue).size;
  }

  /** The most requests that a queue holds. One more throws {@link IllegalStateException}. */
  public int queueLimit() {
    return queueLimit;
  }

  /** The windows of its segments, in an order on which all ranks agree. */
  List<Window> windows() {
    return segments.values().stream()
        .map(Segment::window)
        .filter(window -> !window.site.isExpired())
        .toList();
  }

  /** The segments that there were at some time. */
  interface Past {
    /** Brings them back, with empty queues, until the result is run. */
    Runnable revive();
  }

  /** For steps that run again after the program has deleted or replaced their segments. */
  Past present() {
    Map<Integer, Segment> then = new TreeMap<>(segments);
    return () -> {
      Map<Integer, Segment> laterSegments = segments;
      List<Queue> laterQueues = queues;
      segments = new TreeMap<>(then);
      queues = emptyQueues();
      return () -> {
        segments = laterSegments;
        queues = laterQueues;
      };
    };
  }

  private Route route(String call, int segment, int rank, int queue, int requests) {
    Window window = segment(call, segment).window;
    check(call).member("rank", rank);
    int target = window.comm.raw.rankOf(comm.raw.worldRank(rank));
    if (target == Comm.PROC_NULL) {
      throw check(call).bad("rank %d is not in the group of segment %d".formatted(rank, segment));
    }
    if (queue(call, queue).size > queueLimit - requests) {
      throw new IllegalStateException(
          "%s: queue %d is full, with its limit of %d requests; call waitForQueue first"
              .formatted(comm.raw.where(call), queue, queueLimit));
    }
    return new Route(window, target);
  }

  private void enqueue(Route route, int queue) {
    queues.get(queue).routes.add(route);
    queues.get(queue).size++;
  }

  private Segment segment(String call, int segment) {
    Arguments check = check(call);
    Segment found = segments.get(segment);
    if (found == null) {
      throw check.bad("this rank has no segment " + segment);
    }
    return found;
  }

  private Queue queue(String call, int queue) {
    Arguments check = check(call);
    if (queue < 0 || queue >= QUEUES) {
      throw check.bad("the queue %d is not from 0 to %d".formatted(queue, QUEUES - 1));
    }
    return queues.get(queue);
  }

  private void requireNotification(String call, int notification, int value) {
    if (notification < 0 || notification >= NOTIFICATIONS || value < 1) {
      throw check(call)
          .bad(
              "a notification is from 0 to %d, and its value positive"
                  .formatted(NOTIFICATIONS - 1));
    }
  }

  private Arguments check(String call) {
    return new Arguments(comm.raw, call);
  }
}
