package org.ampi4j.tape.window;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.tape.Access;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.wire.Pool;
import org.jspecify.annotations.Nullable;

/**
 * This rank's accesses through one window. They wait for a flush, which makes one visit to each
 * target: it takes a ticket, moves the data, sends a {@link Notice} and lets the next visitor in.
 */
final class Origin {
  private static final long[] NO_SIGNAL = {};

  private static final class Target {
    final Directory directory = new Directory();
    long accesses;
  }

  private final Site window;
  private final Port port;
  private final Pool pool;
  private final Windows windows;
  private final Map<Integer, Target> targets = new HashMap<>();
  private final LinkedHashMap<Integer, List<Started>> waiting = new LinkedHashMap<>();

  Origin(Site window) {
    this.window = window;
    port = window.port;
    pool = window.comm.owner().pool();
    windows = window.comm.owner().windows();
  }

  private Target target(int rank) {
    return targets.computeIfAbsent(rank, _ -> new Target());
  }

  void start(Arguments check, Access call, boolean dynamic) {
    Aim aim = new Aim(check, call, dynamic);
    int rank = call.target().rank();
    if (rank == Communicator.PROC_NULL) {
      return;
    }
    long epoch = window.epochs.of(call.name(), rank);
    if (aim.own().bytes() == 0 && call.target().count() == 0) {
      return;
    }
    Target target = target(rank);
    long address = dynamic ? call.target().displacement() : 0;
    if (!aim.startsIn(target.directory.at(address))) {
      visit(rank, () -> target.directory.refresh(port, rank, pool));
    }
    Directory.Entry found = target.directory.at(address);
    Spans spans = aim.within(found);
    Directory.Entry region = Objects.requireNonNull(found);
    if (spans.count() == 0) {
      return;
    }
    Item item =
        new Item(
            target.accesses++,
            call.kind(),
            call.op(),
            call.result() != null,
            aim.own().actives() > 0,
            epoch,
            region.address(),
            spans);
    Started started = new Started(window, call, item, region.element());
    waiting.computeIfAbsent(rank, _ -> new ArrayList<>()).add(started);
  }

  /** Words for an access that waits for a flush, or null. */
  @Nullable String describeOpen() {
    return waiting.isEmpty() ? null : waiting.firstEntry().getValue().getFirst().describe();
  }

  void flushAll() {
    List.copyOf(waiting.keySet()).forEach(this::flush);
  }

  void flush(int rank) {
    if (waiting.containsKey(rank)) {
      flush(rank, NO_SIGNAL);
    }
  }

  /** A signal is a number and a value. */
  void flush(int rank, long[] signal) {
    List<Started> accesses = Objects.requireNonNullElse(waiting.remove(rank), List.of());
    try {
      windows.publish();
      perform(rank, accesses, signal);
      if (accesses.stream().anyMatch(access -> access.item.fetches())) {
        windows.settle();
      } else if (rank == window.comm.rank()) {
        windows.catchUp();
      }
      accesses.forEach(Started::deliver);
    } finally {
      accesses.forEach(Started::release);
    }
  }

  private void perform(int rank, List<Started> accesses, long[] signal) {
    int ticket = port.enter(rank);
    List<Item> items = new ArrayList<>();
    List<MemorySegment> operands = new ArrayList<>();
    long[] told = NO_SIGNAL;
    try {
      Directory directory = target(rank).directory;
      port.askStamp(rank);
      directory.refresh(port, rank, pool);
      List<Directory.Entry> regions = accesses.stream().map(each -> each.find(directory)).toList();
      for (int k = 0; k < accesses.size(); k++) {
        accesses.get(k).perform(regions.get(k));
        accesses.get(k).addOperands(operands);
        items.add(accesses.get(k).item);
      }
      port.exposure.flush(rank);
      told = signal;
    } finally {
      leave(rank, ticket, items, told, operands);
    }
  }

  /** Runs work while no other rank is at a target's window. */
  void visit(int rank, Runnable work) {
    int ticket = port.enter(rank);
    try {
      port.askStamp(rank);
      port.exposure.flush(rank);
      work.run();
    } finally {
      leave(rank, ticket, List.of(), NO_SIGNAL, List.of());
    }
  }

  private void leave(
      int rank, int ticket, List<Item> items, long[] signal, List<MemorySegment> operands) {
    Notice.Header header = new Notice.Header(ticket, port.stamp(), window.evaluation());
    window.mailbox.send(rank, Notice.write(header, items, signal, operands, pool));
    port.leave(rank, ticket);
  }

  /** Drops the accesses that an evaluation has left behind. */
  void abandon() {
    waiting.values().forEach(accesses -> accesses.forEach(Started::release));
    waiting.clear();
  }
}
