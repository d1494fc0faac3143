package org.ampi4j.tape.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Settings;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** One rank's timeline, in the JSON format of trace events that Perfetto reads. */
public final class Trace {
  private static final String SETTING = "ampi.trace";
  private static final String PURPOSE = "writing of the trace";
  private static final int MOST_CHARS = 32 << 20;

  /** Clocks that differ by less are taken for one, as those of one host are. */
  private static final long SAME_CLOCK_NANOS = 1_000_000;

  private final Path file;
  private final int rank;
  private final StringBuilder events = new StringBuilder();
  private long shift;
  private boolean full;

  private Trace(Path file, int rank) {
    this.file = file;
    this.rank = rank;
    events.append(
        "{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"rank %d\"}}"
            .formatted(rank + 2, rank));
  }

  /** A rank's trace, if the user has asked for one. */
  public static @Nullable Trace ifWanted(int rank) {
    return Settings.get(SETTING).map(file -> new Trace(Path.of(file), rank)).orElse(null);
  }

  /**
   * Sets the clocks of all ranks by that of rank 0, and checks that the file can be written. Events
   * until now are dropped.
   */
  public void start(Communicator world) {
    int header = events.indexOf("}}") + 2;
    write(world, new byte[0][]);
    Instant instant = Instant.now();
    long now = System.nanoTime();
    long wall = ChronoUnit.NANOS.between(Instant.EPOCH, instant);
    long[] first = rank == 0 ? new long[] {wall - now, now} : new long[2];
    Housekeeping.allReduce(world, PURPOSE, Reduction.SUM, first);
    long offset = wall - now - first[0];
    shift = (Math.abs(offset) < SAME_CLOCK_NANOS ? 0 : offset) - first[1];
    events.setLength(header);
    full = false;
  }

  /** A link whose messages are drawn as arrows. {@code id} is the same on all its members. */
  public Link watch(Link link, long id, boolean hidden) {
    return new TracedLink(link, this, 2 * id + (hidden ? 1 : 0), hidden);
  }

  /** Adds something that began at a reading of {@link System#nanoTime}, and ends now. */
  public void slice(String name, long start) {
    slice(name, start, "");
  }

  /** As {@link #slice(String, long)}, at one end of the arrow with this number. */
  void arrow(String name, long start, long number, boolean outgoing) {
    slice(
        name,
        start,
        ",\"bind_id\":\"0x%x\",\"flow_%s\":true".formatted(number, outgoing ? "out" : "in"));
  }

  private void slice(String name, long start, String more) {
    if (full) {
      return;
    }
    long duration = Math.max(System.nanoTime() - start, 1);
    full = events.length() > MOST_CHARS;
    events.append(",\n{\"ph\":\"X\",\"cat\":\"ampi\",\"pid\":1,\"tid\":").append(rank + 2);
    events.append(",\"ts\":").append(micros(start + shift));
    events.append(",\"dur\":").append(micros(duration)).append(",\"name\":\"");
    for (char c : (full ? "the trace of this rank is full" : name).toCharArray()) {
      events.append(c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted((int) c) : c);
    }
    events.append('"').append(more).append('}');
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }

  /** Has rank 0 write the events of all ranks. All call it. */
  public void finish(Communicator world) {
    full = true;
    byte[][] parts = new byte[world.size()][];
    Arrays.fill(parts, new byte[0]);
    parts[0] = events.toString().getBytes(UTF_8);
    write(world, Housekeeping.allToAll(world, PURPOSE, parts));
  }

  private void write(Communicator world, byte[][] ranks) {
    String problem = null;
    if (rank == 0) {
      try (OutputStream out = Files.newOutputStream(file)) {
        out.write("{\"traceEvents\":[\n".getBytes(UTF_8));
        for (int r = 0; r < ranks.length; r++) {
          out.write((r == 0 ? "" : ",\n").getBytes(UTF_8));
          out.write(ranks[r]);
        }
        out.write("\n]}\n".getBytes(UTF_8));
      } catch (IOException e) {
        problem =
            "the file that %s names cannot be written: %s".formatted(Settings.names(SETTING), e);
      }
    }
    problem = Housekeeping.firstFinding(world, PURPOSE, problem);
    if (problem != null) {
      throw new AmpiException(problem);
    }
  }
}
