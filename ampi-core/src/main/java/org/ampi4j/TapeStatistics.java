package org.ampi4j;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.ampi4j.core.Costs;

/** What one rank's tape has cost, in all and by kind of record. */
public final class TapeStatistics {
  private final Costs costs;

  TapeStatistics(Costs costs) {
    this.costs = costs;
  }

  /**
   * Its memory, with all values that it keeps for the reverse sweep. The snapshots and partial
   * tapes of a {@link TimeLoop} count at their peak so far.
   */
  public long bytes() {
    return Arrays.stream(RecordKind.values()).mapToLong(this::bytes).sum();
  }

  /** The part of {@link #bytes()} that is of one kind. */
  public long bytes(RecordKind kind) {
    return costs.of(kind).bytes;
  }

  /** The number of records of all kinds but {@link RecordKind#SCALAR}. */
  public long records() {
    return Arrays.stream(RecordKind.values()).mapToLong(this::records).sum() - operations();
  }

  /** The number of records of one kind. A message has one at each end, and a collective two. */
  public long records(RecordKind kind) {
    return costs.of(kind).records;
  }

  /** The number of recorded operations on {@link Real}, with reads and writes of cells. */
  public long operations() {
    return records(RecordKind.SCALAR);
  }

  /**
   * The wall time that the last reverse sweep spent on one kind, waiting included; zero before any
   * sweep.
   */
  public Duration reverseTime(RecordKind kind) {
    return Duration.ofNanos(costs.of(kind).nanos);
  }

  /** A table with a line for each kind that the tape has. */
  @Override
  public String toString() {
    return Arrays.stream(RecordKind.values())
        .filter(kind -> records(kind) > 0)
        .map(
            kind ->
                String.format(
                    Locale.ROOT,
                    "\n%-10s %12d %14d %12.3f",
                    kind,
                    records(kind),
                    bytes(kind),
                    costs.of(kind).nanos / 1e6))
        .collect(
            Collectors.joining(
                "",
                "%-10s %12s %14s %12s".formatted("kind", "records", "bytes", "reverse ms"),
                ""));
  }
}
