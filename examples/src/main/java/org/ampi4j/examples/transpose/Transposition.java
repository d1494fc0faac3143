package org.ampi4j.examples.transpose;

import org.ampi4j.Comm;
import org.ampi4j.Kernel;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Segments;

/** One rank's rows of a square matrix A, and of its transpose T, which it reads one-sidedly. */
final class Transposition {
  private static final int SOURCE = 0;
  private static final int TRANSPOSED = 1;
  private static final int QUEUE = 0;

  private final Segments space;
  private final Comm group;
  private final int size;
  private final RealArray a;
  private final RealArray t;

  /** The members of the group are the first ranks of the space, and all call this. */
  Transposition(Segments space, Comm group, int size) {
    this.space = space;
    this.group = group;
    this.size = size;
    a = space.create(SOURCE, rows() * size, group).reshape(rows(), size);
    t = space.create(TRANSPOSED, rows() * size, group).reshape(rows(), size);
  }

  int firstRow() {
    return firstRow(group.rank());
  }

  int rows() {
    return firstRow(group.rank() + 1) - firstRow();
  }

  private int firstRow(int rank) {
    return rank * size / group.size();
  }

  /** This rank's part of the sum of A sin(A + 2 T), cell by cell. */
  Real share(RealArray rows) {
    a.copyFrom(rows);
    space.barrier(group);
    for (int owner = 0; owner < group.size(); owner++) {
      for (int j = firstRow(owner); j < firstRow(owner + 1); j++) {
        readColumn(j, owner);
      }
    }
    space.waitForQueue(QUEUE);
    space.barrier(group);
    return Kernel.sum(a.indices(), (j, i) -> a.at(j, i) * Math.sin(a.at(j, i) + 2 * t.at(j, i)));
  }

  /** Column j of T is a part of row j of A. */
  private void readColumn(int j, int owner) {
    int start = (j - firstRow(owner)) * size + firstRow();
    for (int i = 0; i < rows(); i++) {
      if (space.queueSize(QUEUE) == space.queueLimit()) {
        space.waitForQueue(QUEUE);
      }
      space.read(TRANSPOSED, i * size + j, owner, SOURCE, start + i, 1, QUEUE);
    }
  }

  void close() {
    space.delete(SOURCE);
    space.delete(TRANSPOSED);
  }
}
