package org.ampi4j.tape.schedule;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.wire.Claims;
import org.jspecify.annotations.Nullable;

/**
 * One buffer for each peer of a collective: the plain, the v and the w form of a call differ only
 * here.
 */
public sealed interface Parts {
  /** The {@code peers} buffers, checked for reading or for writing. */
  Buffer[] cut(Arguments check, int peers, boolean written);

  /** Equal parts of one buffer. */
  record Even(Buffer whole) implements Parts {
    @Override
    public Buffer[] cut(Arguments check, int peers, boolean written) {
      require(check, whole, written);
      if (peers > 0 && whole.count() % peers != 0) {
        throw check.bad(
            "a buffer of %d elements does not split into %d equal parts"
                .formatted(whole.count(), peers));
      }
      Buffer[] parts = new Buffer[peers];
      Arrays.setAll(parts, p -> whole.slice(p * (whole.count() / peers), whole.count() / peers));
      return parts;
    }
  }

  /** Parts of one buffer, counted in its elements; with no displacements they follow each other. */
  @SuppressWarnings("ArrayRecordComponent") // read once, by cut
  record Varying(Buffer whole, int[] counts, int @Nullable [] displacements) implements Parts {
    @Override
    public Buffer[] cut(Arguments check, int peers, boolean written) {
      check.readable(whole);
      requireOneEach(check, "counts", counts.length, peers);
      requireOneEach(
          check, "displacements", displacements == null ? peers : displacements.length, peers);
      Buffer[] parts = new Buffer[peers];
      long[] starts = new long[peers];
      for (int p = 0; p < peers; p++) {
        starts[p] =
            displacements != null ? displacements[p] : p == 0 ? 0 : starts[p - 1] + counts[p - 1];
        if (counts[p] < 0
            || (counts[p] > 0 && (starts[p] < 0 || starts[p] + counts[p] > whole.count()))) {
          throw check.bad(
              "part %d, with count %d at displacement %d, does not lie in a buffer of %d elements"
                  .formatted(p, counts[p], starts[p], whole.count()));
        }
        parts[p] = whole.slice(counts[p] == 0 ? 0 : starts[p], counts[p]);
      }
      if (!written) {
        return parts;
      }
      Integer[] order =
          IntStream.range(0, peers).filter(p -> counts[p] > 0).boxed().toArray(Integer[]::new);
      Arrays.sort(order, Comparator.comparingLong(p -> starts[p]));
      boolean apart = whole.isDistinct();
      for (int k = 0; k < order.length; k++) {
        check.writable(parts[order[k]]);
        apart &= k == 0 || starts[order[k - 1]] + counts[order[k - 1]] <= starts[order[k]];
      }
      return apart ? parts : new Separate(parts).cut(check, peers, true);
    }
  }

  /** A buffer, with a type, of its own for each peer. */
  @SuppressWarnings("ArrayRecordComponent") // read once, by cut
  record Separate(Buffer[] parts) implements Parts {
    @Override
    public Buffer[] cut(Arguments check, int peers, boolean written) {
      requireOneEach(check, "buffers", parts.length, peers);
      Claims earlier = new Claims();
      for (int p = 0; p < peers; p++) {
        require(check, parts[p], written);
        if (written) {
          if (earlier.overlaps(parts[p])) {
            throw check.bad("receive part %d overlaps an earlier part".formatted(p));
          }
          var _ = earlier.claim(List.of(parts[p]));
        }
      }
      return parts;
    }
  }

  private static void require(Arguments check, Buffer buffer, boolean written) {
    if (written) {
      check.writable(buffer);
    } else {
      check.readable(buffer);
    }
  }

  private static void requireOneEach(Arguments check, String what, int given, int peers) {
    if (given != peers) {
      throw check.bad("there are %d %s for %d peers".formatted(given, what, peers));
    }
  }
}
