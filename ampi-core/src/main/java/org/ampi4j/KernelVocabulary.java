package org.ampi4j;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Set;
import org.ampi4j.core.Layout;
import org.ampi4j.kernel.Shape;
import org.ampi4j.kernel.Vocabulary;
import org.jspecify.annotations.Nullable;

/**
 * What this package's types mean in a body. An operand that is no {@link RealArray} is a scalar.
 */
final class KernelVocabulary implements Vocabulary {
  private static final Shape SCALAR = new Shape(1, 0, new int[0], new long[0], false);

  /** The methods that have no effect and give nothing that has a derivative. */
  private static final Set<String> QUERIES =
      Set.of(
          "length",
          "dimensions",
          "extent",
          "indices",
          "from",
          "to",
          "offset",
          "count",
          "interior",
          "rank",
          "size");

  @Override
  public Role role(Executable callee) {
    Class<?> owner = callee.getDeclaringClass();
    String name = callee.getName();
    if (owner == RealArray.class && (name.equals("put") || name.equals("add"))) {
      return name.equals("put") ? Role.PUT : Role.ADD;
    } else if ((owner == RealArray.class || owner == Real.class) && name.equals("at")) {
      return Role.READ;
    } else if (!isOurs(owner) || callee.isSynthetic()) { // This package has bodies of its own.
      return Role.ORDINARY;
    }
    return callee instanceof Method && QUERIES.contains(name) ? Role.QUERY : Role.FORBIDDEN;
  }

  /** By where it was loaded from too, since on the class path anyone can use the package's name. */
  private static boolean isOurs(Class<?> type) {
    return type.getPackageName().equals(Kernel.class.getPackageName())
        && type.getProtectionDomain().equals(Kernel.class.getProtectionDomain());
  }

  /** What a body's indices address: for a selection, the whole storage, by way of its list. */
  static Layout addressed(RealArray array) {
    return array.layout.cells() == null
        ? array.layout
        : Layout.of(array.storage.contents().cells());
  }

  static long[] strides(Layout layout) {
    long[] strides = new long[layout.dimensions()];
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = layout.stride(axis);
    }
    return strides;
  }

  /**
   * Whether a message or a put may arrive in the storage at any time, so that it must stay where it
   * is.
   */
  static boolean isPinned(Storage storage) {
    return storage.owner.rank.claims().touches(storage) || storage.contents().isWatched();
  }

  @Override
  public Shape shape(Object operand) {
    if (!(operand instanceof RealArray array)) {
      return SCALAR;
    }
    int cells = array.storage.contents().cells();
    Layout layout = addressed(array);
    return new Shape(
        cells, layout.offset(), layout.shape(), strides(layout), isPinned(array.storage));
  }

  @Override
  public Object storage(Object operand) {
    return operand instanceof RealArray array ? array.storage : operand;
  }

  @Override
  public int @Nullable [] indexList(Object operand) {
    return operand instanceof RealArray array ? array.layout.cells() : null;
  }
}
