package org.ampi4j.tape.wire;

/**
 * Shares out the 23 bits of tag on a communicator's private duplicate. Each collective has a tag of
 * its own, so collectives and their adjoints may go on in any order.
 */
public final class PrivateTags {
  /** Tags up to this one are the transport's, for making links. */
  public static final int MAX_CREATION_TAG = (1 << 15) - 1;

  /** The most collectives that can be open at once on one communicator. */
  static final int MAX_OPEN = 1 << 14;

  static final int PARCEL_HEAD = 1 << 16;
  static final int PARCEL_BODY = PARCEL_HEAD + 1;
  static final int WATCHDOG = PARCEL_HEAD + 2;
  static final int ALARM = PARCEL_HEAD + 3;

  private static final int HOUSEKEEPING = 1 << 20;
  private static final int COLLECTIVE = 1 << 22;
  private static final int ADJOINT = 1 << 21;
  private static final int MARK_BITS = 7;

  /** A bit for each slot. A {@code BitSet} would scan all its words whenever it becomes empty. */
  private final long[] open = new long[MAX_OPEN / Long.SIZE];

  private long collectives;
  private long couriers;

  /** The tag on which the members of a new communicator meet. */
  public static int meeting(int creationTag) {
    return MAX_CREATION_TAG + 1 + creationTag;
  }

  /** The tag of one of the library's own collectives, so that it matches no other. */
  static int housekeeping(String purpose) {
    return HOUSEKEEPING | (purpose.hashCode() & (HOUSEKEEPING - 1));
  }

  /** Words for what has a tag. */
  public static String describe(int tag) {
    if (tag >= COLLECTIVE) {
      return (tag & ADJOINT) == 0 ? "part of a collective" : "adjoint of a collective";
    }
    return tag == PARCEL_HEAD || tag == PARCEL_BODY
        ? "derivative of a message"
        : "the library's own";
  }

  /** The tag of a collective. Calls that differ in {@code mark} mostly do not match each other. */
  static int collective(long sequence, long mark) {
    return COLLECTIVE | slot(sequence) << MARK_BITS | (int) (mark & ((1 << MARK_BITS) - 1));
  }

  /** The tag of a collective's adjoint in the given sweep. */
  public static int adjoint(long sequence, long sweep) {
    return ADJOINT | collective(sequence, sweep);
  }

  private static int slot(long sequence) {
    return (int) (sequence % MAX_OPEN);
  }

  boolean canOpen() {
    return (open[slot(collectives) / Long.SIZE] & 1L << collectives) == 0;
  }

  /** The sequence number of the next collective. */
  long open() {
    open[slot(collectives) / Long.SIZE] |= 1L << collectives;
    return collectives++;
  }

  void close(long sequence) {
    open[slot(sequence) / Long.SIZE] &= ~(1L << sequence);
  }

  long nextCourier() {
    return ++couriers;
  }
}
