package org.ampi4j.tool;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A buffer for each peer of a collective. The plain, the v and the w form of a call differ only in
 * this.
 */
public final class Parts {
  final List<Buffer> buffers;
  private final Function<Invocation, org.ampi4j.tape.schedule.Parts> opener;

  private Parts(List<Buffer> buffers, Function<Invocation, org.ampi4j.tape.schedule.Parts> opener) {
    this.buffers = buffers;
    this.opener = opener;
  }

  /** Equal parts of one buffer. */
  public static Parts even(Buffer whole) {
    return new Parts(
        List.of(whole), call -> new org.ampi4j.tape.schedule.Parts.Even(call.open(whole)));
  }

  /**
   * The v form, counted in the buffer's elements. With no displacements the parts follow each
   * other.
   */
  public static Parts varying(Buffer whole, int[] counts, int @Nullable [] displacements) {
    int[] lengths = counts.clone();
    int[] starts = displacements == null ? null : displacements.clone();
    return new Parts(
        List.of(whole),
        call -> new org.ampi4j.tape.schedule.Parts.Varying(call.open(whole), lengths, starts));
  }

  /** The w form: a buffer, and so a type, for each peer. */
  public static Parts separate(List<Buffer> buffers) {
    List<Buffer> each = List.copyOf(buffers);
    return new Parts(
        each,
        call ->
            new org.ampi4j.tape.schedule.Parts.Separate(
                each.stream().map(call::open).toArray(org.ampi4j.tape.Buffer[]::new)));
  }

  org.ampi4j.tape.schedule.Parts open(Invocation call) {
    return opener.apply(call);
  }
}
