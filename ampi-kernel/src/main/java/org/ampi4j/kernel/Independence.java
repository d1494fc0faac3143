package org.ampi4j.kernel;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Proves from the indices alone that iterations are independent: a cell that one puts, no other
 * touches; a cell that one adds to, others only add to; and none reads a cell after writing it.
 * Where the proof fails, the {@link Inspector} decides.
 */
final class Independence {
  private Independence() {}

  /** The storages for which there is no proof. */
  static BitSet doubtful(Reach reach) {
    BitSet storages = new BitSet();
    for (Access write : reach.trace.accesses) {
      int storage = reach.aliases.storage(write.array);
      for (Access other : reach.trace.accesses) {
        if (write.writes()
            && reach.aliases.storage(other.array) == storage
            && !agree(reach, write, other)) {
          storages.set(storage);
        }
      }
    }
    return storages;
  }

  private static boolean agree(Reach reach, Access write, Access other) {
    if (write.kind == Op.ADD && other.kind == Op.ADD) {
      return true;
    }
    long[] a = cell(reach, write);
    long[] b = cell(reach, other);
    if (a == null || b == null) {
      return false;
    } else if (Arrays.equals(a, b)) {
      return isOneToOne(a, reach.box) && (other.writes() || !other.mayFollow(write));
    }
    return areDisjoint(a, b, reach.box);
  }

  /** The cell of the storage as a linear form, with no factor for an axis of one index. */
  private static long @Nullable [] cell(Reach reach, Access access) {
    long[][] indices = reach.forms(access);
    if (indices == null) {
      return null;
    }
    Shape shape = reach.shapes.get(access.array);
    long[] cell = {0, 0, 0, shape.offset()};
    for (int axis = 0; axis < indices.length; axis++) {
      for (int term = 0; term <= Affine.FREE; term++) {
        cell[term] += indices[axis][term] * shape.strides()[axis];
      }
    }
    for (int axis = 0; axis < Affine.FREE; axis++) {
      if (reach.box.extent(axis) == 1) {
        cell[Affine.FREE] += cell[axis] * reach.box.from()[axis];
        cell[axis] = 0;
      }
    }
    return cell;
  }

  /** True if each factor exceeds all that the smaller ones can add, like the digits of a number. */
  private static boolean isOneToOne(long[] cell, Box box) {
    long span = 0;
    for (int axis :
        IntStream.range(0, Affine.FREE)
            .boxed()
            .sorted(Comparator.comparingLong(k -> Math.abs(cell[k])))
            .toList()) {
      if (box.extent(axis) > 1 && Math.abs(cell[axis]) <= span) {
        return false;
      }
      span += Math.abs(cell[axis]) * (box.extent(axis) - 1);
    }
    return true;
  }

  /** True if the cells lie in separate intervals, or interleave like the odd and the even. */
  private static boolean areDisjoint(long[] a, long[] b, Box box) {
    if (Affine.greatest(a, box) < Affine.least(b, box)
        || Affine.greatest(b, box) < Affine.least(a, box)) {
      return true;
    }
    BigInteger period = BigInteger.ZERO;
    for (int axis = 0; axis < Affine.FREE; axis++) {
      period = period.gcd(BigInteger.valueOf(a[axis])).gcd(BigInteger.valueOf(b[axis]));
    }
    return period.signum() > 0 && (a[Affine.FREE] - b[Affine.FREE]) % period.longValue() != 0;
  }
}
