package org.ampi4j.transport;

import static org.ampi4j.transport.Mpi.LIBRARY;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The memory through which one rank's point-to-point calls take handles and give results. */
final class Answers {
  private static final long SOURCE_OFFSET = LIBRARY.value(Constant.SOURCE_OFFSET);
  private static final long TAG_OFFSET = LIBRARY.value(Constant.TAG_OFFSET);
  private static final int CELLS = 3;

  private final MemorySegment memory =
      Arena.ofAuto()
          .allocate(CELLS * Long.BYTES + LIBRARY.value(Constant.STATUS_BYTES), Long.BYTES);

  // Addresses in it.
  final long request = memory.address();
  final long message = request + Long.BYTES;
  final long number = message + Long.BYTES;
  final long status = number + Long.BYTES;

  static long handleAt(long address) {
    return Mpi.WIDE_HANDLES ? Addresses.getLong(address, 0) : Addresses.getInt(address, 0);
  }

  static void putHandle(long address, long handle) {
    if (Mpi.WIDE_HANDLES) {
      Addresses.setLong(address, 0, handle);
    } else {
      Addresses.setInt(address, 0, (int) handle);
    }
  }

  boolean isYes() {
    return Addresses.getInt(number, 0) != 0;
  }

  long count() {
    return Addresses.getLong(number, 0);
  }

  int source() {
    return Addresses.getInt(status + SOURCE_OFFSET, 0);
  }

  int tag() {
    return Addresses.getInt(status + TAG_OFFSET, 0);
  }
}
