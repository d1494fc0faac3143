package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Strip;

/** One rank's share of a total. */
final class LocalTotals {
  /** For fewer cells, a kernel's call costs more than it saves. */
  private static final int SHORTEST_KERNEL = 128;

  private LocalTotals() {}

  static Real sum(RealArray array) {
    if (array.length() >= SHORTEST_KERNEL) {
      RealArray a = flat(array);
      return switch (a.dimensions()) {
        case 1 -> Kernel.sum(a.indices(), i -> a.at(i));
        case 2 -> Kernel.sum(a.indices(), (j, i) -> a.at(j, i));
        default -> Kernel.sum(a.indices(), (k, j, i) -> a.at(k, j, i));
      };
    }
    Real sum = Real.ZERO;
    for (int i = 0; i < array.length(); i++) {
      sum = sum.add(array.load(array.layout.cellAt(i)));
    }
    return sum;
  }

  static Real dot(RealArray one, RealArray other) {
    if (one.length() >= SHORTEST_KERNEL) {
      RealArray a = other.layout.isContiguous() ? flat(one) : like(other, one);
      RealArray b = like(a, other);
      if (a.indices().equals(b.indices())) {
        return switch (a.dimensions()) {
          case 1 -> Kernel.sum(a.indices(), i -> a.at(i) * b.at(i));
          case 2 -> Kernel.sum(a.indices(), (j, i) -> a.at(j, i) * b.at(j, i));
          default -> Kernel.sum(a.indices(), (k, j, i) -> a.at(k, j, i) * b.at(k, j, i));
        };
      }
    }
    Real sum = Real.ZERO;
    for (int i = 0; i < one.length(); i++) {
      sum = sum.add(one.load(one.layout.cellAt(i)).multiply(other.load(other.layout.cellAt(i))));
    }
    return sum;
  }

  private static RealArray flat(RealArray array) {
    return array.layout.isContiguous() ? array.reshape(array.length()) : array;
  }

  /** The array in the shape of a model, if it can take that. */
  private static RealArray like(RealArray model, RealArray array) {
    return array.layout.isContiguous() ? array.reshape(model.layout.shape()) : array;
  }

  /** The first greatest cell or, with the sign -1, the first least; a NaN beats both. */
  static Real extreme(RealArray a, int sign) {
    Contents contents = a.storage.contents();
    Strip cells = Strip.of(a.layout);
    contents.touch(cells, false);
    if (a.length() == 0) {
      return Real.of(sign * Double.NEGATIVE_INFINITY);
    }
    MemorySegment values = contents.values().read(0);
    int[] best = {a.layout.cellAt(0)};
    cells.forEachCell(
        (cell, _) -> {
          double record = sign * values.getAtIndex(JAVA_DOUBLE, best[0]);
          if (!Double.isNaN(record) && !(sign * values.getAtIndex(JAVA_DOUBLE, cell) <= record)) {
            best[0] = cell;
          }
        });
    return a.load(best[0]);
  }
}
