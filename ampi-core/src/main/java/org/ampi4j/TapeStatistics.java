package org.ampi4j;

/** The size of one rank's tape. */
public final class TapeStatistics {
  private final long bytes;
  private final long records;
  private final long operations;

  TapeStatistics(long bytes, long records, long operations) {
    this.bytes = bytes;
    this.records = records;
    this.operations = operations;
  }

  /**
   * Its memory, with all values that it keeps for the reverse sweep. The snapshots and partial
   * tapes of a {@link TimeLoop} count at their peak so far.
   */
  public long bytes() {
    return bytes;
  }

  /** The number of records of calls, kernels and operations on whole arrays. */
  public long records() {
    return records;
  }

  /** The number of recorded results of operations on {@link Real}. */
  public long operations() {
    return operations;
  }

  @Override
  public String toString() {
    return "%d bytes in %d records and %d operations".formatted(bytes, records, operations);
  }
}
