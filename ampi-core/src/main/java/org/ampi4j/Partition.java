package org.ampi4j;

import java.util.Arrays;

/** How a vector is spread over the ranks, whose parts follow each other. */
final class Partition {
  final int[] counts;
  final int offset;
  final int total;

  private final Comm comm;

  /** All ranks make it, each with the length of its part. */
  Partition(Comm comm, int length) {
    this.comm = comm;
    counts = new int[comm.size()];
    comm.allGather(new int[] {length}, counts);
    offset = Arrays.stream(counts, 0, comm.rank()).reduce(0, Math::addExact);
    total = Arrays.stream(counts).reduce(0, Math::addExact);
  }

  int length() {
    return counts[comm.rank()];
  }

  int owner(int index) {
    int rank = 0;
    for (int end = counts[0]; end <= index; end += counts[rank]) {
      rank++;
    }
    return rank;
  }

  /** This rank's part of the whole vector that is 1 at an index and else 0. */
  double[] unit(int index) {
    double[] part = new double[length()];
    Arrays.setAll(part, i -> offset + i == index ? 1 : 0);
    return part;
  }

  double[] part(double[] whole) {
    return Arrays.copyOfRange(whole, offset, offset + length());
  }

  /** The whole vector, on all ranks. */
  double[] whole(double[] part) {
    double[] whole = new double[total];
    comm.allGatherv(part, whole, counts, null);
    return whole;
  }
}
