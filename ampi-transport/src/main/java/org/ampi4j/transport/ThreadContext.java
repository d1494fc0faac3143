package org.ampi4j.transport;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the members of one link of thread ranks share. */
final class ThreadContext {
  /** One collective call that members are arriving at. */
  private static final class Meeting {
    final Object result;
    final List<ThreadEndpoint> arrived = new ArrayList<>();
    volatile boolean complete;

    Meeting(Object result) {
      this.result = result;
    }
  }

  final List<Mailbox> mailboxes;
  private final Map<String, Meeting> meetings = new HashMap<>();

  ThreadContext(List<ThreadEndpoint> members) {
    mailboxes = members.stream().map(Mailbox::new).toList();
  }

  /**
   * Blocks until {@code count} ranks have called it for the same {@code purpose}, and gives them
   * all the object that the first of them made.
   */
  <T> T meet(ThreadEndpoint rank, String purpose, int count, Class<T> type, Supplier<T> make) {
    rank.step();
    Meeting meeting;
    synchronized (this) {
      meeting = meetings.computeIfAbsent(purpose, _ -> new Meeting(make.get()));
      meeting.arrived.add(rank);
      if (meeting.arrived.size() == count) {
        meetings.remove(purpose);
        meeting.complete = true;
        meeting.arrived.forEach(member -> member.post(Notice.wakeUp()));
      }
    }
    rank.await(() -> meeting.complete, () -> "the other members to " + purpose);
    return type.cast(meeting.result);
  }
}
