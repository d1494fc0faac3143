package org.ampi4j;

import static org.ampi4j.tape.wire.Encoding.plane;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Planes;
import org.ampi4j.core.RecordedCells;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Strip;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * Arrays as the buffer of one call. A message takes a cell from each of its parts in turn: {@code
 * array} and, for complex numbers, {@code imaginary}.
 *
 * @param single whether the numbers travel as floats
 * @param first the element of the arrays at which it starts
 * @param early whether its call started outside any evaluation, so that what it receives is
 *     constant
 */
record CellBuffer(
    RealArray array,
    @Nullable RealArray imaginary,
    boolean single,
    Datatype type,
    long first,
    long count,
    boolean early)
    implements ReverseBuffer, TangentBuffer {

  static CellBuffer of(RealArray array) {
    return of(array, null, false, Datatype.ACTIVE_DOUBLE, array.length());
  }

  /** During a pause it travels passive, and what it receives is constant. */
  static CellBuffer of(
      RealArray array, @Nullable RealArray imaginary, boolean single, Datatype type, long count) {
    var _ = array.storage.contents();
    if (imaginary != null) {
      var _ = imaginary.storage.contents();
    }
    RankState owner = array.storage.owner;
    return new CellBuffer(
        array,
        imaginary,
        single,
        owner.isPaused() ? type.passive() : type,
        0,
        count,
        owner.evaluation == null);
  }

  private int parts() {
    return imaginary == null ? 1 : 2;
  }

  private RealArray part(int part) {
    return part == 0 || imaginary == null ? array : imaginary;
  }

  private int numberBytes() {
    return single ? Float.BYTES : Double.BYTES;
  }

  private long numbers() {
    return single ? bytes() / Float.BYTES : bytes() / Double.BYTES;
  }

  /** The cells of one part among the first {@code numbers} of a message. */
  private Strip strip(int part, long numbers) {
    int n = parts();
    if (n == 1 && first == 0) {
      return numbers == array.length()
          ? array.layout.strip()
          : new Strip(array.layout, 0, (int) numbers, 0, 1);
    }
    int start = (int) (first * type.size() / numberBytes() / n);
    return new Strip(part(part).layout, start, (int) Math.ceilDiv(numbers - part, n), part, n);
  }

  private Contents contents(int part) {
    return part(part).storage.contents();
  }

  private RankState state() {
    return array.storage.owner;
  }

  private Evaluation evaluation() {
    return Objects.requireNonNull(state().evaluation);
  }

  @Override
  public CellBuffer slice(long first, long count) {
    return new CellBuffer(array, imaginary, single, type, this.first + first, count, early);
  }

  @Override
  public void pack(MemorySegment to) {
    for (int part = 0; part < parts(); part++) {
      contents(part).touch(strip(part, numbers()), false);
      MemorySegment values = contents(part).values().read(0);
      if (single) {
        strip(part, numbers()).readFloats(values, to);
      } else {
        strip(part, numbers()).read(values, to);
      }
    }
  }

  @Override
  public void unpack(MemorySegment from) {
    MemorySegment direct = direct();
    boolean inPlace = direct != null && from.isNative() && direct.address() == from.address();
    if (inPlace && !early && type.actives() > 0) {
      return;
    }
    for (int part = 0; part < parts(); part++) {
      Strip cells = strip(part, from.byteSize() / numberBytes());
      if (cells.count() == 0) {
        continue;
      }
      contents(part).touch(cells, true);
      if (single) {
        cells.writeFloats(from, contents(part).values().write(0));
      } else if (!inPlace) {
        cells.write(from, contents(part).values().write(0));
      }
      if (early || type.actives() == 0) {
        part(part).overwritten(cells);
      }
    }
  }

  @Override
  public @Nullable MemorySegment direct() {
    Contents contents = directContents();
    return contents == null ? null : within(contents.values().read(0));
  }

  @Override
  public @Nullable MemorySegment directForWrite() {
    Contents contents = directContents();
    return contents == null ? null : within(contents.values().write(0));
  }

  /** Its contents, if they hold the numbers just as a message does. */
  private @Nullable Contents directContents() {
    if (single || imaginary != null || count == 0 || !array.layout.isContiguous()) {
      return null;
    }
    Contents contents = array.storage.contents();
    return contents.isWatched() ? null : contents;
  }

  private MemorySegment within(MemorySegment values) {
    long start = (long) array.layout.offset() * Double.BYTES + first * type.size();
    return bytes() == values.byteSize() ? values : values.asSlice(start, bytes());
  }

  @Override
  public boolean isDistinct() {
    if (imaginary == null && array.layout.isContiguous()) {
      return true;
    }
    for (int part = 0; part < parts(); part++) {
      Strip cells = strip(part, numbers());
      if (!cells.layout().isDistinct(cells.first(), cells.count())) {
        return false;
      }
    }
    if (parts() == 1 || !array.storage.equals(part(1).storage)) {
      return true;
    }
    BitSet real = new BitSet();
    BitSet imaginary = new BitSet();
    strip(0, numbers()).forEachCell((cell, _) -> real.set(cell));
    strip(1, numbers()).forEachCell((cell, _) -> imaginary.set(cell));
    return !real.intersects(imaginary);
  }

  @Override
  public void footprint(Footprint to) {
    for (int part = 0; part < parts(); part++) {
      Storage storage = part(part).storage;
      strip(part, numbers()).forEachInterval((from, end) -> to.covers(storage, from, end));
    }
  }

  @Override
  public Source sent() {
    long numbers = numbers();
    Source first = sent(0, numbers);
    if (parts() == 1) {
      return first;
    }
    Source second = sent(1, numbers);
    return adjoints -> {
      first.add(adjoints);
      second.add(adjoints);
    };
  }

  private Source sent(int part, long numbers) {
    Contents contents = contents(part);
    return contents.isActive() ? recorded(contents, strip(part, numbers), numbers) : _ -> {};
  }

  @Override
  public Target received(long actives) {
    Target first = received(0, actives);
    if (parts() == 1) {
      return first;
    }
    Target second = received(1, actives);
    return into -> {
      first.take(into);
      second.take(into);
    };
  }

  private Target received(int part, long actives) {
    Contents contents = evaluation().activate(contents(part));
    Strip cells = strip(part, actives);
    evaluation().check(contents, cells);
    return recorded(contents, cells, actives);
  }

  private RecordedCells recorded(Contents contents, Strip cells, long numbers) {
    return Objects.requireNonNull(evaluation().recording).cells(contents, cells, numbers);
  }

  @Override
  public void packTangents(MemorySegment to) {
    long numbers = numbers();
    if (!contents(0).isActive() || !contents(parts() - 1).isActive()) {
      to.fill((byte) 0);
    }
    for (int part = 0; part < parts(); part++) {
      Contents contents = contents(part);
      for (int lane = 0; contents.isActive() && lane < evaluation().tangents; lane++) {
        strip(part, numbers).read(contents.tangents().read(lane), plane(to, 0, numbers, lane));
      }
    }
  }

  @Override
  public void unpackTangents(MemorySegment from, long actives) {
    for (int part = 0; part < parts(); part++) {
      Planes tangents = evaluation().activate(contents(part)).tangents();
      for (int lane = 0; lane < tangents.lanes(); lane++) {
        strip(part, actives).write(plane(from, 0, actives, lane), tangents.write(lane));
      }
      evaluation().check(contents(part), strip(part, actives));
    }
  }

  /** A local copy, which is a message to oneself that needs no transport. */
  void copyTo(CellBuffer target) {
    Evaluation evaluation = state().differentiating();
    boolean active =
        evaluation != null && (contents(0).isActive() || contents(parts() - 1).isActive());
    boolean straight =
        directContents() != null
            && target.parts() == 1
            && !target.single
            && !contents(0).equals(target.contents(0));
    CellBuffer receiver = active ? target : target.passive();
    if (straight) {
      receiver.unpack(within(contents(0).values().read(0)));
    } else {
      through(bytes(), this::pack, receiver::unpack);
    }
    if (evaluation == null || !active) {
      return;
    }
    long numbers = numbers();
    if (evaluation.tangents > 0) {
      through(
          numbers * evaluation.tangents * Double.BYTES,
          this::packTangents,
          dots -> target.unpackTangents(dots, numbers));
    }
    Recording recording = evaluation.recording;
    if (recording != null && straight) {
      Contents from = contents(0);
      Contents to = evaluation.activate(target.contents(0));
      Strip cells = target.strip(0, numbers);
      recording.external(
          () -> {
            Planes taken = to.adjointsIfAny();
            for (int lane = 0; taken != null && lane < taken.lanes(); lane++) {
              cells.drain(taken.write(lane), within(recording.adjoints(from).write(lane)));
            }
          });
    } else if (recording != null) {
      Source source = sent();
      Target written = target.received(numbers);
      recording.external(
          () ->
              through(
                  numbers * recording.sweep().lanes() * Double.BYTES, written::take, source::add));
    }
  }

  private CellBuffer passive() {
    return new CellBuffer(array, imaginary, single, type.passive(), first, count, early);
  }

  private void through(long bytes, Consumer<MemorySegment> fill, Consumer<MemorySegment> use) {
    Block block = state().rank.pool().take(bytes);
    fill.accept(block.memory());
    use.accept(block.memory());
    block.release();
  }
}
