package org.ampi4j.examples.tools;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The tape of a small overloading tool, which knows nothing of messages. It holds the slopes of
 * each statement, and callbacks. An overwritten variable's identifier is given out again, so there
 * are only as many adjoints as live variables.
 */
final class IndexTape {
  private static final int CHUNK = 1 << 16;

  /**
   * An entry is an argument with its slope, or minus the identifier that a statement sets, or this.
   */
  private static final int CALLBACK = 0;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Chunk(int[] entries, double[] slopes) {}

  private final List<Chunk> chunks = new ArrayList<>();
  private final List<Runnable> callbacks = new ArrayList<>();
  private final Deque<Integer> spare = new ArrayDeque<>();
  private int[] entries = {};
  private double[] slopes = {};
  private int end;
  private int statementStart;
  private int identifiers;

  /** By identifier. */
  double[] adjoints = {};

  /** Makes a variable an independent one, and gives its identifier. */
  int activate(Variable variable) {
    if (variable.identifier == 0) {
      variable.identifier = spare.isEmpty() ? ++identifiers : spare.pop();
    }
    return variable.identifier;
  }

  /** Makes a variable a constant. */
  void assign(Variable target, double value) {
    if (target.identifier != 0) {
      spare.push(target.identifier);
    }
    target.identifier = 0;
    target.value = value;
  }

  /** Records a statement. */
  void assign(Variable target, Term term) {
    statementStart = end;
    term.differentiate(1, this);
    target.value = term.value;
    append(-activate(target), 0);
  }

  void addSlope(int identifier, double slope) {
    for (int at = statementStart; at < end; at++) {
      if (entries[at] == identifier) {
        slopes[at] += slope;
        return;
      }
    }
    append(identifier, slope);
  }

  /** Has the sweep run {@code callback} at this point. */
  void addCallback(Runnable callback) {
    callbacks.add(callback);
    append(CALLBACK, 0);
  }

  private void append(int entry, double slope) {
    if (end == entries.length) {
      entries = new int[CHUNK];
      slopes = new double[CHUNK];
      chunks.add(new Chunk(entries, slopes));
      end = statementStart = 0;
    }
    entries[end] = entry;
    slopes[end++] = slope;
  }

  /** Sets all adjoints to zero, ready for seeds. */
  void clearAdjoints() {
    adjoints = new double[identifiers + 1];
  }

  /** Sweeps backwards from the seeded {@link #adjoints}. */
  void sweep() {
    int callback = callbacks.size();
    double result = 0;
    for (int k = chunks.size() - 1, at = end; k >= 0; k--, at = CHUNK) {
      Chunk chunk = chunks.get(k);
      while (--at >= 0) {
        int entry = chunk.entries[at];
        if (entry > 0) {
          adjoints[entry] += result * chunk.slopes[at];
        } else if (entry == CALLBACK) {
          callbacks.get(--callback).run();
        } else {
          result = adjoints[-entry];
          adjoints[-entry] = 0;
        }
      }
    }
  }

  long bytes() {
    return (long) chunks.size() * CHUNK * (Integer.BYTES + Double.BYTES);
  }
}
