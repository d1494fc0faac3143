package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Which cells the accesses of a trace reach over one box. Where a branch guards an access that
 * would leave its array at the edge of the box, the edge is split off, and only it needs checks.
 */
final class Reach {
  /** A part of the box, with what holds throughout it. */
  record Part(Box box, Addressing addressing) {}

  final Trace trace;
  final Box box;
  final List<Shape> shapes;
  final Aliases aliases;
  final List<Part> parts = new ArrayList<>();

  /** The storages on which only a look at every access can tell whether iterations collide. */
  final BitSet doubtful;

  /** The extents of all arrays, three for each. */
  final int[] extents;

  /** For each access, each index as a linear form; null where one is not. */
  private final long[] @Nullable [][] forms;

  Reach(Trace trace, @Nullable Object[] values, Box box, List<Shape> shapes, Aliases aliases) {
    this.trace = trace;
    this.box = box;
    this.shapes = shapes;
    this.aliases = aliases;
    extents = new int[Affine.FREE * shapes.size()];
    for (int array = 0; array < shapes.size(); array++) {
      System.arraycopy(extents(array), 0, extents, Affine.FREE * array, extents(array).length);
    }
    forms = new long[trace.accesses.size()][][];
    Box core = box;
    for (Access access : trace.accesses) {
      requireDimensions(access);
      forms[access.number] = evaluate(access, values);
      core = confine(access, core);
    }
    split(2 * core.size() >= box.size() ? core : box);
    doubtful = Independence.doubtful(this);
  }

  long @Nullable [][] forms(Access access) {
    return forms[access.number];
  }

  private int[] extents(int array) {
    return shapes.get(array).extents();
  }

  private void requireDimensions(Access access) {
    int[] extents = extents(access.array);
    if (extents.length != access.indices.size()) {
      throw new IllegalArgumentException(
          "A kernel gives %d indices to an array of shape %s, at %s"
              .formatted(access.indices.size(), Arrays.toString(extents), access.site));
    }
  }

  private long @Nullable [][] evaluate(Access access, @Nullable Object[] values) {
    if (access.affine == null) {
      return null;
    }
    long[][] indices = new long[access.affine.size()][];
    for (int axis = 0; axis < indices.length; axis++) {
      indices[axis] = access.affine.get(axis).evaluate(values);
      if (Affine.least(indices[axis], box) < Integer.MIN_VALUE
          || Affine.greatest(indices[axis], box) > Integer.MAX_VALUE) {
        return null; // Java's ints wrap around, which no linear form does.
      }
    }
    return indices;
  }

  /** The part of {@code core} where the access is within bounds, if that is simple to tell. */
  private Box confine(Access access, Box core) {
    long[][] indices = forms(access);
    Box confined = core;
    for (int axis = 0; indices != null && axis < indices.length; axis++) {
      long[] form = indices[axis];
      int extent = extents(access.array)[axis];
      long least = Affine.least(form, box);
      long greatest = Affine.greatest(form, box);
      if (access.certain && (least < 0 || greatest >= extent)) {
        throw Stage.outside(access.site, (int) (least < 0 ? least : greatest), extent);
      }
      int along = soleAxis(form);
      if (along >= 0 && form[along] == 1) {
        int from = Math.clamp(-form[Affine.FREE], confined.from()[along], confined.to()[along]);
        confined =
            confined.with(
                along, from, Math.clamp(extent - form[Affine.FREE], from, confined.to()[along]));
      }
    }
    return confined;
  }

  /** The one loop index that a form depends on; -1 if none, and -2 if several. */
  private static int soleAxis(long[] form) {
    int sole = -1;
    for (int axis = 0; axis < Affine.FREE; axis++) {
      if (form[axis] != 0) {
        sole = sole == -1 ? axis : -2;
      }
    }
    return sole;
  }

  private void split(Box core) {
    parts.add(new Part(core, addressing(core)));
    Addressing anywhere = addressing(box);
    Box rest = box;
    for (int axis = 0; axis < Affine.FREE; axis++) {
      for (Box edge :
          List.of(
              rest.with(axis, box.from()[axis], core.from()[axis]),
              rest.with(axis, core.to()[axis], box.to()[axis]))) {
        if (edge.size() > 0) {
          parts.add(
              new Part(
                  edge,
                  new Addressing(
                      anywhere.safe(),
                      new BitSet(),
                      anywhere.packed(),
                      anywhere.exposed(),
                      List.of())));
        }
      }
      rest = rest.with(axis, core.from()[axis], core.to()[axis]);
    }
  }

  private Addressing addressing(Box part) {
    BitSet packed = new BitSet();
    BitSet exposed = new BitSet();
    for (int array = 0; array < shapes.size(); array++) {
      int axes = extents(array).length;
      packed.set(array, axes > 0 && shapes.get(array).strides()[axes - 1] == 1);
      exposed.set(array, shapes.get(array).exposed() && trace.written.get(array));
    }
    BitSet safe = new BitSet();
    BitSet consecutive = new BitSet();
    for (Access access : trace.accesses) {
      long[][] indices = forms(access);
      boolean inside = indices != null;
      boolean steps = packed.get(access.array);
      for (int axis = 0; indices != null && axis < indices.length; axis++) {
        inside &=
            Affine.least(indices[axis], part) >= 0
                && Affine.greatest(indices[axis], part) < extents(access.array)[axis];
        steps &= indices[axis][Node.INNER] == (axis == indices.length - 1 ? 1 : 0);
      }
      safe.set(access.number, inside);
      consecutive.set(access.number, inside && steps);
    }
    List<List<Long>> strides = new ArrayList<>();
    for (int array = 0; array < shapes.size() && trace.crossesRows; array++) {
      strides.add(Arrays.stream(shapes.get(array).strides()).boxed().toList());
    }
    return new Addressing(safe, consecutive, packed, exposed, strides);
  }

  /** A box of an array's indices that holds every cell that the kernel reads or writes. */
  Box footprint(int array) {
    int[] extents = extents(array);
    Box hull = new Box(extents.clone(), new int[extents.length]);
    for (Access access : trace.accesses) {
      if (access.array == array) {
        Box reached = reached(access);
        Arrays.setAll(hull.from(), axis -> Math.min(hull.from()[axis], reached.from()[axis]));
        Arrays.setAll(hull.to(), axis -> Math.max(hull.to()[axis], reached.to()[axis]));
      }
    }
    return hull;
  }

  private Box reached(Access access) {
    int[] extents = extents(access.array);
    Box reached = new Box(new int[extents.length], extents.clone());
    long[][] indices = forms(access);
    for (int axis = 0; indices != null && axis < indices.length; axis++) {
      reached.from()[axis] = Math.clamp(Affine.least(indices[axis], box), 0, extents[axis]);
      reached.to()[axis] = Math.clamp(Affine.greatest(indices[axis], box) + 1, 0, extents[axis]);
    }
    return reached;
  }

  /** The box of an array's indices that is put in full, if that is all that is written to it. */
  @Nullable Box overwritten(int array) {
    Box filled = null;
    for (Access access : trace.accesses) {
      if (access.array == array && access.writes()) {
        if (filled != null || access.kind != Op.PUT || !fillsBox(access)) {
          return null;
        }
        filled = reached(access);
      }
    }
    return filled;
  }

  /** Boxes of an array's indices of which every cell is sure to be written, or to be read. */
  List<Box> surelyTouched(int array, boolean written) {
    return trace.accesses.stream()
        .filter(access -> access.array == array && access.writes() == written && fillsBox(access))
        .map(this::reached)
        .toList();
  }

  private boolean fillsBox(Access access) {
    long[][] indices = forms(access);
    if (indices == null || !access.certain) {
      return false;
    }
    BitSet used = new BitSet();
    for (long[] form : indices) {
      int along = soleAxis(form);
      if (along == -2 || (along >= 0 && (Math.abs(form[along]) != 1 || used.get(along)))) {
        return false;
      } else if (along >= 0) {
        used.set(along);
      }
    }
    return true;
  }
}
