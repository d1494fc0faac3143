package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A program while it is drawn: its steps so far, its model, and the cells that calls are using. */
public final class Draft {
  /** Greater values are folded back by a sine, so that programs stay well conditioned. */
  private static final double TAME = 1.3;

  private static final int WRITER = -1;

  private final SplittableRandom random;
  private final int ranks;
  private final Model model;
  private final List<Phase.Step> steps = new ArrayList<>();

  /** By rank and cell: how many calls read it, or {@link #WRITER}. */
  private final int[][] users;

  private int numbers = 100;

  Draft(SplittableRandom random, int ranks, Model model) {
    this.random = random;
    this.ranks = ranks;
    this.model = model;
    users = new int[ranks][Program.CELLS];
  }

  public int ranks() {
    return ranks;
  }

  public Model model() {
    return model;
  }

  /** From 0 to {@code most}, both included. */
  public int upTo(int most) {
    return random.nextInt(most + 1);
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** From -1 to 1. */
  public double number() {
    return random.nextDouble(-1, 1);
  }

  public <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public <T> T oneOf(T[] choices) {
    return oneOf(Arrays.asList(choices));
  }

  public <T> List<T> shuffled(List<T> list) {
    List<T> copy = new ArrayList<>(list);
    Collections.shuffle(copy, random);
    return copy;
  }

  /** A number above 100 that the program has not had yet, for a tag or a name. */
  public int freshNumber() {
    return ++numbers;
  }

  /** Adds a step of one rank. */
  public void step(int rank, Supplier<String> words, Consumer<Player> action) {
    steps.add(new Phase.Step(rank, words, action));
  }

  /** Ends a phase. */
  Phase cut() {
    Phase phase = new Phase(List.copyOf(steps));
    steps.clear();
    return phase;
  }

  private List<Integer> available(int rank, boolean written) {
    return IntStream.range(0, Program.CELLS)
        .filter(cell -> written ? users[rank][cell] == 0 : users[rank][cell] != WRITER)
        .boxed()
        .toList();
  }

  /** The cells that one rank's side of a call holds, from its drawing until it is complete. */
  public final class Lease {
    private final int rank;
    private final List<Integer> read = new ArrayList<>();
    private final List<Integer> written = new ArrayList<>();
    private boolean met = true;

    private Lease(int rank) {
      this.rank = rank;
    }

    /** Any cells; those to read may repeat. */
    public Cells any(int count, boolean writing) {
      List<Integer> pool = shuffled(available(rank, writing));
      if (pool.size() < count || chance(0.5)) {
        return even(count, 1, writing);
      }
      List<Integer> cells = new ArrayList<>(pool.subList(0, count));
      if (!writing && count > 1 && chance(0.3)) {
        cells.set(count - 1, cells.getFirst());
      }
      return hold(cells, 1, writing);
    }

    /** Evenly spaced cells, for so many elements. */
    public Cells even(int count, int width, boolean writing) {
      Set<Integer> pool = Set.copyOf(available(rank, writing));
      int start = upTo(Program.CELLS - 1);
      for (int stride = chance(0.3) ? 2 + upTo(1) : 1; stride > 0; stride--) {
        for (int k = 0; k < Program.CELLS; k++) {
          int apart = stride;
          List<Integer> cells =
              IntStream.iterate((start + k) % Program.CELLS, cell -> cell + apart)
                  .limit((long) count * width)
                  .boxed()
                  .toList();
          if (pool.containsAll(cells)) {
            return hold(cells, width, writing);
          }
        }
      }
      met = false;
      return new Cells(Collections.nCopies(count * width, 0), width);
    }

    private Cells hold(List<Integer> cells, int width, boolean writing) {
      (writing ? written : read).addAll(cells);
      cells.forEach(cell -> users[rank][cell] = writing ? WRITER : users[rank][cell] + 1);
      return new Cells(List.copyOf(cells), width);
    }

    private void cancel() {
      read.forEach(cell -> users[rank][cell]--);
      written.forEach(cell -> users[rank][cell] = 0);
    }

    /** Gives the cells back, and adds the steps that keep the written ones small. */
    public void release() {
      cancel();
      written.forEach(cell -> tame(rank, cell));
    }
  }

  public Lease lease(int rank) {
    return new Lease(rank);
  }

  /**
   * Whether all the leases got their cells. If not, they are cancelled and their cells mean
   * nothing.
   */
  public boolean granted(List<Lease> leases) {
    boolean met = leases.stream().allMatch(lease -> lease.met);
    if (!met) {
      leases.forEach(Lease::cancel);
    }
    return met;
  }

  /** Adds a statement on cells that no call is using. */
  public void compute(int rank) {
    List<Integer> free = available(rank, true);
    if (free.isEmpty()) {
      return;
    }
    List<Integer> readable = available(rank, false);
    int result = oneOf(free);
    int a = chance(0.3) ? result : oneOf(readable);
    if (chance(0.1)) {
      constant(rank, result, chance(0.5) ? 0 : number());
    } else if (chance(0.3)) {
      sine(rank, result, a);
    } else {
      int b = oneOf(readable);
      int c = oneOf(readable);
      model.set(
          rank,
          result,
          model.sum(model.product(model.get(rank, a), model.get(rank, b)), model.get(rank, c)));
      step(
          rank,
          () -> "x%d = x%d * x%d + x%d".formatted(result, a, b, c),
          player -> player.multiplyAdd(result, a, b, c));
      tame(rank, result);
    }
  }

  /** Adds a statement that sets a cell to a constant. */
  public void constant(int rank, int result, double value) {
    model.set(rank, result, model.constant(value));
    step(rank, () -> "x%d = %s".formatted(result, value), player -> player.constant(result, value));
  }

  private void sine(int rank, int result, int a) {
    model.set(rank, result, model.sine(model.get(rank, a)));
    step(rank, () -> "x%d = sin(x%d)".formatted(result, a), player -> player.sine(result, a));
  }

  private void tame(int rank, int cell) {
    if (Math.abs(model.get(rank, cell).value()) > TAME) {
      sine(rank, cell, cell);
    }
  }
}
