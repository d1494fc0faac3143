package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.tape.schedule.Movements.Edge;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * The ghost cells of an unstructured mesh: which cells of a rank's arrays mirror which of
 * another's. Cells are counted in row-major order. All ranks make it together, and if their lists
 * do not fit, all get an {@link AmpiException}. It serves any number of evaluations.
 */
public final class Ghosts {
  private static final String NAME = "Ghosts";

  private final Comm comm;
  private final SortedMap<Integer, int[]> sends = new TreeMap<>();
  private final SortedMap<Integer, int[]> receives = new TreeMap<>();

  private Ghosts(Comm comm) {
    this.comm = comm;
    comm.raw.requireUsable(NAME);
  }

  /**
   * From index lists by rank. The k-th cell that one rank sends to another goes to the k-th cell
   * that the other receives from it. A cell may be sent many times, but is received at most once.
   */
  public static Ghosts of(Comm comm, Map<Integer, int[]> sends, Map<Integer, int[]> receives) {
    Ghosts ghosts = new Ghosts(comm);
    sends.forEach((rank, cells) -> ghosts.sends.put(rank, cells.clone()));
    receives.forEach((rank, cells) -> ghosts.receives.put(rank, cells.clone()));
    ghosts.sends.values().removeIf(cells -> cells.length == 0);
    ghosts.receives.values().removeIf(cells -> cells.length == 0);
    ghosts.require(ghosts.badList());
    ghosts.require(ghosts.badLength());
    return ghosts;
  }

  /**
   * From the mesh's own numbers, for arrays that hold a rank's own cells followed by its ghosts.
   * Each ghost's number must be owned by exactly one rank. No rank needs to know the whole mesh.
   */
  public static Ghosts byIds(Comm comm, long[] owned, long[] ghosts) {
    Ghosts made = new Ghosts(comm);
    // Each number has a registrar among the ranks, who introduces its holders to its owner.
    List<List<Long>> owners = made.register(owned, 0);
    List<List<Long>> holders = made.register(ghosts, owned.length);
    Map<Long, List<Long>> ownerOf = new HashMap<>();
    List<List<Long>> toOwners = made.lists();
    List<List<Long>> toHolders = made.lists();
    String fault = null;
    for (int rank = 0; rank < comm.size(); rank++) {
      for (int k = 0; k < owners.get(rank).size(); k += 2) {
        long id = owners.get(rank).get(k);
        if (ownerOf.put(id, List.of((long) rank, owners.get(rank).get(k + 1))) != null) {
          fault = "the cell %d is owned twice".formatted(id);
        }
      }
    }
    for (int rank = 0; rank < comm.size(); rank++) {
      for (int k = 0; k < holders.get(rank).size(); k += 2) {
        long id = holders.get(rank).get(k);
        List<Long> owner = ownerOf.get(id);
        if (owner == null) {
          fault = "no rank owns the cell %d, which is a ghost on rank %d".formatted(id, rank);
        } else {
          toOwners.get(owner.getFirst().intValue()).addAll(List.of((long) rank, owner.getLast()));
          toHolders.get(rank).addAll(List.of(owner.getFirst(), holders.get(rank).get(k + 1)));
        }
      }
    }
    made.require(fault);
    byRank(made.swap(toOwners), made.sends);
    byRank(made.swap(toHolders), made.receives);
    return made;
  }

  /** Tells the registrars each number and its cell, and gives those pairs by sender. */
  private List<List<Long>> register(long[] ids, int firstCell) {
    List<List<Long>> pairs = lists();
    for (int k = 0; k < ids.length; k++) {
      pairs.get(Math.floorMod(ids[k], comm.size())).addAll(List.of(ids[k], (long) firstCell + k));
    }
    return swap(pairs);
  }

  /**
   * Both ends of a list get its pairs of rank and cell in one order: by registrar, then as told.
   */
  private static void byRank(List<List<Long>> pairs, Map<Integer, int[]> into) {
    Map<Integer, IntStream.Builder> cells = new HashMap<>();
    for (List<Long> told : pairs) {
      for (int k = 0; k < told.size(); k += 2) {
        cells
            .computeIfAbsent(told.get(k).intValue(), _ -> IntStream.builder())
            .add(told.get(k + 1).intValue());
      }
    }
    cells.forEach((rank, list) -> into.put(rank, list.build().toArray()));
  }

  private List<List<Long>> lists() {
    return Stream.<List<Long>>generate(ArrayList::new).limit(comm.size()).toList();
  }

  private List<List<Long>> swap(List<List<Long>> to) {
    byte[][] bytes =
        to.stream()
            .map(list -> list.stream().mapToLong(Long::longValue).toArray())
            .map(longs -> MemorySegment.ofArray(longs).toArray(ValueLayout.JAVA_BYTE))
            .toArray(byte[][]::new);
    return Arrays.stream(Housekeeping.allToAll(comm.raw, NAME, bytes))
        .map(part -> MemorySegment.ofArray(part).toArray(ValueLayout.JAVA_LONG_UNALIGNED))
        .map(longs -> Arrays.stream(longs).boxed().toList())
        .toList();
  }

  private @Nullable String badList() {
    int[] received = receives.values().stream().flatMapToInt(Arrays::stream).toArray();
    if (Stream.concat(sends.keySet().stream(), receives.keySet().stream())
        .anyMatch(rank -> rank < 0 || rank >= comm.size())) {
      return "a list is for no rank from 0 to " + (comm.size() - 1);
    }
    if (IntStream.concat(
            Arrays.stream(received), sends.values().stream().flatMapToInt(Arrays::stream))
        .anyMatch(cell -> cell < 0)) {
      return "a list has a negative index";
    }
    return Arrays.stream(received).distinct().count() < received.length
        ? "a cell is received twice"
        : null;
  }

  private @Nullable String badLength() {
    List<List<Long>> lengths = lists();
    for (int rank = 0; rank < comm.size(); rank++) {
      lengths.get(rank).add((long) sends.getOrDefault(rank, new int[0]).length);
    }
    List<List<Long>> sent = swap(lengths);
    for (int rank = 0; rank < comm.size(); rank++) {
      int expected = receives.getOrDefault(rank, new int[0]).length;
      if (sent.get(rank).getFirst() != expected) {
        return "it expects %d cells from rank %d, which sends %d"
            .formatted(expected, rank, sent.get(rank).getFirst());
      }
    }
    return null;
  }

  private void require(@Nullable String fault) {
    String finding =
        Housekeeping.firstFinding(
            comm.raw, NAME, fault == null ? null : comm.raw.where(NAME) + ": " + fault);
    if (finding != null) {
      throw new AmpiException(finding);
    }
  }

  /**
   * Overwrites the arrays' ghost cells by the cells that they mirror. All ranks call it.
   *
   * @throws IndexOutOfBoundsException if an array is too short for the lists
   */
  public void exchange(RealArray... arrays) {
    comm.run(
        "ghost exchange",
        (_, plan) -> plan.exchange(edges(sends, arrays), edges(receives, arrays)));
  }

  private static List<Edge> edges(Map<Integer, int[]> lists, RealArray[] arrays) {
    List<Edge> edges = new ArrayList<>();
    lists.forEach(
        (rank, cells) -> {
          for (RealArray array : arrays) {
            edges.add(new Edge(rank, CellBuffer.of(array.select(cells))));
          }
        });
    return edges;
  }
}
