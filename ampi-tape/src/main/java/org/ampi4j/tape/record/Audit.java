package org.ampi4j.tape.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.wire.Housekeeping;
import org.jspecify.annotations.Nullable;

/** Finds out why ledgers do not balance: each sender shows its lines to their receivers. */
final class Audit {
  private static final String PURPOSE = "search for calls that do not match";
  private static final int MOST_FINDINGS = 3;

  private Audit() {}

  /** All ranks of {@code scope} call it, and get the same words. */
  static String explain(
      Communicator scope,
      @Nullable String open,
      Map<Line.Key, Line> sent,
      Map<Line.Key, Line> received) {
    Map<Line.Key, Line> shown;
    try {
      shown = show(scope, sent);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Set<Line.Key> keys = new HashSet<>(shown.keySet());
    keys.addAll(received.keySet());
    TreeSet<String> findings = new TreeSet<>();
    for (Line.Key key : keys) {
      compare(
          shown.getOrDefault(key, new Line(key)),
          received.getOrDefault(key, new Line(key)),
          findings);
    }
    int rank = scope.worldRank(scope.rank());
    String finding =
        open != null
            ? "rank %d left its %s open; complete every request and epoch before the evaluation ends"
                .formatted(rank, open)
            : findings.isEmpty() ? "" : findings.first();
    byte[][] copies = new byte[scope.size()][];
    Arrays.fill(copies, finding.getBytes(UTF_8));
    return Arrays.stream(Housekeeping.allToAll(scope, PURPOSE, copies))
        .filter(bytes -> bytes.length > 0)
        .limit(MOST_FINDINGS)
        .map(bytes -> new String(bytes, UTF_8))
        .collect(
            Collectors.joining(
                "; ", "the ranks' calls do not match, so there is no derivative: ", ""));
  }

  private static Map<Line.Key, Line> show(Communicator scope, Map<Line.Key, Line> sent)
      throws IOException {
    ByteArrayOutputStream[] to = new ByteArrayOutputStream[scope.size()];
    Arrays.setAll(to, _ -> new ByteArrayOutputStream());
    for (Line line : sent.values()) {
      int receiver = scope.rankOf(line.key().destination());
      // A line that leaves the scope stays here, where it finds no partner.
      line.write(
          new DataOutputStream(to[receiver == Communicator.PROC_NULL ? scope.rank() : receiver]));
    }
    byte[][] parts =
        Arrays.stream(to).map(ByteArrayOutputStream::toByteArray).toArray(byte[][]::new);
    Map<Line.Key, Line> shown = new HashMap<>();
    for (byte[] part : Housekeeping.allToAll(scope, PURPOSE, parts)) {
      for (var in = new DataInputStream(new ByteArrayInputStream(part)); in.available() > 0; ) {
        Line line = Line.read(in);
        shown.put(line.key(), line);
      }
    }
    return shown;
  }

  private static void compare(Line sender, Line receiver, Set<String> findings) {
    Map<Long, Line.Entry> sent = sender.entries();
    Map<Long, Line.Entry> received = receiver.entries();
    TreeSet<Long> positions = new TreeSet<>(sent.keySet());
    positions.addAll(received.keySet());
    for (long position : positions) {
      Line.Entry a = sent.get(position);
      Line.Entry b = received.get(position);
      if (a == null || b == null || sender.hash(position, a) != receiver.hash(position, b)) {
        Line.Key key = sender.key();
        findings.add(
            "%s on rank %d meets %s on rank %d%s (both ends must be active, and of the same type)"
                .formatted(
                    a == null ? sender.otherwise(position) : describe(a),
                    key.source(),
                    b == null ? receiver.otherwise(position) : describe(b),
                    key.destination(),
                    key.tag() == Line.COLLECTIVES ? "" : " with tag " + key.tag()));
        return;
      }
    }
  }

  private static String describe(Line.Entry entry) {
    return "an active %s of %d numbers in %d bytes"
        .formatted(entry.call(), entry.actives(), entry.bytes());
  }
}
