package org.ampi4j.transport;

/** Matches the messages and the receives of one thread rank on one link, on that rank's thread. */
final class Mailbox {
  final ThreadEndpoint owner;
  final MatchQueue<ThreadMessage> unexpected = MatchQueue.ofMessages();
  private final MatchQueue<ThreadReceive> posted = MatchQueue.ofReceives();

  Mailbox(ThreadEndpoint owner) {
    this.owner = owner;
  }

  void arrive(ThreadMessage message) {
    ThreadReceive receive = posted.take(message.source, message.tag);
    if (receive == null) {
      unexpected.add(message.source, message.tag, message);
    } else {
      receive.match(message, false);
    }
  }

  void post(ThreadReceive receive, int source, int tag) {
    ThreadMessage message = unexpected.take(source, tag);
    if (message == null) {
      posted.add(source, tag, receive);
    } else {
      // A long copy now would hold up the sends that the rank usually starts next.
      receive.match(message, message.isInPlace());
    }
  }
}
