package org.ampi4j.core;

import java.util.Arrays;
import org.ampi4j.RecordKind;

/** A tape's counters, by kind of record. */
public final class Costs {
  /** Those of one kind. */
  public static final class Line {
    public long records;
    public long bytes;
    public long nanos;
  }

  private final Line[] lines = new Line[RecordKind.values().length];

  Costs() {
    Arrays.setAll(lines, _ -> new Line());
  }

  @SuppressWarnings("EnumOrdinal") // as in an EnumMap
  public Line of(RecordKind kind) {
    return lines[kind.ordinal()];
  }

  void restartClocks() {
    for (Line line : lines) {
      line.nanos = 0;
    }
  }

  Costs copy() {
    Costs copy = new Costs();
    for (RecordKind kind : RecordKind.values()) {
      copy.of(kind).records = of(kind).records;
      copy.of(kind).bytes = of(kind).bytes;
      copy.of(kind).nanos = of(kind).nanos;
    }
    return copy;
  }
}
