package org.ampi4j.core;

import java.util.EnumMap;
import java.util.Map;
import org.ampi4j.RecordKind;

/** A tape's counters, by kind of record. */
public final class Costs {
  /** Those of one kind. */
  public static final class Line {
    public long records;
    public long bytes;
    public long nanos;
  }

  private final Map<RecordKind, Line> lines = new EnumMap<>(RecordKind.class);

  public Line of(RecordKind kind) {
    Line line = lines.get(kind);
    if (line == null) {
      line = new Line();
      lines.put(kind, line);
    }
    return line;
  }

  void restartClocks() {
    lines.values().forEach(line -> line.nanos = 0);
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
