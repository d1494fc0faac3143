package org.ampi4j.tape.window;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Region;
import org.ampi4j.tape.wire.Claims;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.transport.Exposure;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** One region of this rank in a window. */
final class Exposed {
  final long address;
  final Datatype element;

  /** Whether it was attached during an evaluation, and so goes with it. */
  final boolean temporary;

  private final Site window;
  private final Region region;
  private final long count;
  private final Surface surface;
  private final Exposure exposure;
  private final Claims.Claim claim;
  private final Conflicts conflicts = new Conflicts();
  private final long values;
  private List<MemorySegment> tangents = List.of();
  private long tangentAddress;
  private long laneBytes;
  private @Nullable Buffer whole;

  Exposed(Site window, Region region, long address, boolean temporary) {
    this.window = window;
    this.region = region;
    this.address = address;
    this.temporary = temporary;
    Rank owner = window.comm.owner();
    Buffer buffer = region.buffer();
    element = buffer.type();
    count = buffer.count();
    exposure = window.port.exposure;
    Region.Pinned pinned = count == 0 ? null : region.pin(this::touched);
    surface =
        pinned == null ? new Mirror(region, buffer, owner.pool()) : new Surface.InPlace(pinned);
    values = count == 0 ? 0 : exposure.attach(surface.values());
    claim = owner.windows().exposed().claim(window.isTwin() ? List.of() : List.of(buffer));
  }

  Directory.Entry entry() {
    return new Directory.Entry(address, count, element, values, tangentAddress, laneBytes);
  }

  void openTangents(int lanes) {
    long bytes = count * element.actives() * Double.BYTES;
    if (lanes > 0 && bytes > 0) {
      tangents = surface.openTangents(lanes);
      long[] addresses = tangents.stream().mapToLong(exposure::attach).toArray();
      tangentAddress = addresses[0];
      laneBytes = lanes == 1 ? bytes : addresses[1] - addresses[0];
    }
  }

  private void closeTangents() {
    tangents.forEach(exposure::detach);
    tangents = List.of();
    laneBytes = 0;
  }

  void endEvaluation() {
    closeTangents();
    surface.endEvaluation();
  }

  void publish() {
    surface.publish();
  }

  /** Some of its elements, as buffers. */
  List<Buffer> parts(Spans spans) {
    if (whole == null) {
      whole = region.buffer();
    }
    List<Buffer> parts = new ArrayList<>();
    for (Spans.Span span : spans.list()) {
      parts.add(whole.slice(span.first(), span.count()));
    }
    return parts;
  }

  /** Gives its {@link #parts} what other ranks wrote. */
  void takeIn(Spans spans, List<Buffer> parts) {
    for (int k = 0; k < parts.size(); k++) {
      surface.takeIn(parts.get(k), spans.list().get(k).first());
    }
  }

  void written() {
    region.written();
  }

  /** The program goes on, and may change what a buffer has seen. */
  void forgetBuffer() {
    whole = null;
  }

  private void touched(long from, long to, boolean write) {
    Reduction op = write ? Reduction.REPLACE : Reduction.NO_OP;
    Conflicts.Use use = new Conflicts.Use(window.comm.rank(), 0, null, op);
    window.epochs.forEachLocalEpoch(epoch -> requireNoRace(epoch, from, to, use));
  }

  void requireNoRace(long epoch, long from, long to, Conflicts.Use use) {
    String race = conflicts.enter(epoch, from, to, use);
    if (race != null) {
      throw new AmpiException(
          "%s: %s of this rank's %s; they share an epoch, so put a fence, a lock or, under locks, a flush and a message between them"
              .formatted(
                  window.comm.where("window"),
                  race,
                  address == 0 ? "memory" : "memory at address 0x%x".formatted(address)));
    }
  }

  /** Stops other ranks from reaching it. No directory may list it any more. */
  void withdraw() {
    closeTangents();
    if (count > 0) {
      exposure.detach(surface.values());
    }
    surface.close();
    claim.release();
  }
}
