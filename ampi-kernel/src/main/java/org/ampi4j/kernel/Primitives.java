package org.ampi4j.kernel;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a body other than {@link Math}'s, mostly named after their bytecodes. The
 * tracer keeps zero from the divisors, and adds the statements that throw where Java would.
 */
final class Primitives {
  static final int FRACTION_BITS = 52;
  static final long SIGN_AND_FRACTION = Long.MIN_VALUE | ((1L << FRACTION_BITS) - 1);
  static final long ONE = Double.doubleToRawLongBits(1);

  /** The bits of the first double whose fraction counts in ones. */
  static final long INTEGERS = Double.doubleToRawLongBits(0x1p52);

  /** The angle up to which {@link Elementary} can take away multiples of pi. */
  static final double FAR = 0x1p28;

  private Primitives() {}

  static double dadd(double a, double b) {
    return a + b;
  }

  static double dsub(double a, double b) {
    return a - b;
  }

  static double dmul(double a, double b) {
    return a * b;
  }

  static double ddiv(double a, double b) {
    return a / b;
  }

  static double drem(double a, double b) {
    return a % b;
  }

  static double dneg(double a) {
    return -a;
  }

  /** The sign of a NaN differs between the tiers, and so must not show. */
  static double copySign(double size, double sign) {
    return StrictMath.copySign(size, sign);
  }

  /** A derivative times a partial: 0 where the derivative is 0, even if the partial is NaN. */
  static double scale(double derivative, double partial) {
    return derivative == 0 ? derivative : derivative * partial;
  }

  static double addIf(double a, double b, boolean taken) {
    return taken ? a + b : a;
  }

  static double subtractIf(double a, double b, boolean taken) {
    return taken ? a - b : a;
  }

  /** The number with its sign and digits, and a size from 1 up to 2. */
  static double significand(double a) {
    return Double.longBitsToDouble((Double.doubleToRawLongBits(a) & SIGN_AND_FRACTION) | ONE);
  }

  /** 2^52 plus the biased exponent of a positive number. */
  static double exponent(double a) {
    return Double.longBitsToDouble((Double.doubleToRawLongBits(a) >>> FRACTION_BITS) | INTEGERS);
  }

  /** The power of two whose biased exponent stands in the last bits of a number. */
  static double twoTo(double a) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(a) << FRACTION_BITS);
  }

  static double farSin(double a) {
    return Math.abs(a) < FAR ? 0 : Math.sin(a);
  }

  static double farCos(double a) {
    return Math.abs(a) < FAR ? 0 : Math.cos(a);
  }

  /** {@code pow(a, b - 1)}, given {@code y = pow(a, b)}: a division, unless y has lost digits. */
  static double powerBelow(double a, double b, double y) {
    double size = Math.abs(y);
    return size >= Double.MIN_NORMAL && size <= Double.MAX_VALUE && a != 0 && Double.isFinite(a)
        ? y / a
        : Math.pow(a, b - 1);
  }

  /** Floats are held as doubles; rounding after each operation gives float arithmetic. */
  static double d2f(double a) {
    return (float) a;
  }

  static boolean dlt(double a, double b) {
    return a < b;
  }

  static boolean dle(double a, double b) {
    return a <= b;
  }

  static boolean deq(double a, double b) {
    return a == b;
  }

  static boolean llt(long a, long b) {
    return a < b;
  }

  static boolean leq(long a, long b) {
    return a == b;
  }

  static boolean ilt(int a, int b) {
    return a < b;
  }

  static boolean ieq(int a, int b) {
    return a == b;
  }

  static int iadd(int a, int b) {
    return a + b;
  }

  static int imul(int a, int b) {
    return a * b;
  }

  static int isub(int a, int b) {
    return a - b;
  }

  static int idiv(int a, int b) {
    return a / b;
  }

  static int irem(int a, int b) {
    return a % b;
  }

  static int ishl(int a, int b) {
    return a << b;
  }

  static int ishr(int a, int b) {
    return a >> b;
  }

  static int iushr(int a, int b) {
    return a >>> b;
  }

  static int iand(int a, int b) {
    return a & b;
  }

  static int ior(int a, int b) {
    return a | b;
  }

  static int ixor(int a, int b) {
    return a ^ b;
  }

  static long ladd(long a, long b) {
    return a + b;
  }

  static long lsub(long a, long b) {
    return a - b;
  }

  static long lmul(long a, long b) {
    return a * b;
  }

  static long ldiv(long a, long b) {
    return a / b;
  }

  static long lrem(long a, long b) {
    return a % b;
  }

  static long land(long a, long b) {
    return a & b;
  }

  static long lor(long a, long b) {
    return a | b;
  }

  static long lxor(long a, long b) {
    return a ^ b;
  }

  static long lshl(long a, int b) {
    return a << b;
  }

  static long lshr(long a, int b) {
    return a >> b;
  }

  static long lushr(long a, int b) {
    return a >>> b;
  }

  static double i2d(int a) {
    return a;
  }

  static double l2d(long a) {
    return (double) a;
  }

  static long i2l(int a) {
    return a;
  }

  static int l2i(long a) {
    return (int) a;
  }

  static int d2i(double a) {
    return (int) a;
  }

  static long d2l(double a) {
    return (long) a;
  }

  static double daload(Object array, int i) {
    return array instanceof double[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static double faload(Object array, int i) {
    return array instanceof float[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static int iaload(Object array, int i) {
    return array instanceof int[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static long laload(Object array, int i) {
    return array instanceof long[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static int saload(Object array, int i) {
    return array instanceof short[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static int caload(Object array, int i) {
    return array instanceof char[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static int baload(Object array, int i) {
    if (array instanceof boolean[] a) {
      return i >= 0 && i < a.length && a[i] ? 1 : 0;
    }
    return array instanceof byte[] a && i >= 0 && i < a.length ? a[i] : 0;
  }

  static @Nullable Object aaload(Object array, int i) {
    return array instanceof Object[] a && i >= 0 && i < a.length ? a[i] : null;
  }

  static int ilength(Object array) {
    return ((int[]) array).length;
  }

  static int dlength(Object array) {
    return ((double[]) array).length;
  }

  static int length(@Nullable Object array) {
    return array == null ? 0 : Array.getLength(array);
  }
}
