package org.ampi4j.types;

/** What a {@link Datatype} is made of. A complex number is its real and then its imaginary part. */
public enum Primitive {
  BOOLEAN(1, 0),
  BYTE(1, 0),
  CHAR(2, 0),
  SHORT(2, 0),
  INT(4, 0),
  LONG(8, 0),
  FLOAT(4, 0),
  DOUBLE(8, 0),
  COMPLEX(16, 0),
  ACTIVE_FLOAT(4, 1),
  ACTIVE_DOUBLE(8, 1),
  ACTIVE_COMPLEX(16, 2);

  private final int size;
  private final int actives;

  Primitive(int size, int actives) {
    this.size = size;
    this.actives = actives;
  }

  /** Its length in bytes. */
  public int size() {
    return size;
  }

  /** How many real numbers with a derivative it holds. */
  public int actives() {
    return actives;
  }

  /** The primitive with the same bytes and no derivative. */
  public Primitive passive() {
    return switch (this) {
      case ACTIVE_FLOAT -> FLOAT;
      case ACTIVE_DOUBLE -> DOUBLE;
      case ACTIVE_COMPLEX -> COMPLEX;
      default -> this;
    };
  }

  int alignment() {
    return Math.min(size, Double.BYTES);
  }
}
