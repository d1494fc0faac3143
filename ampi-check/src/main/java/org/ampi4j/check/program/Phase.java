package org.ampi4j.check.program;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A stretch of a program that leaves no request open, no message unreceived and no communicator
 * behind. Ranks do not wait for each other at its ends. It can be played again, by any player.
 *
 * @param steps of all ranks, in one order in which they could run if every send were synchronous
 */
public record Phase(List<Step> steps) {
  /** Something that one rank does. */
  public record Step(int rank, Supplier<String> words, Consumer<Player> action) {}

  /** A kind of phase. */
  @FunctionalInterface
  public interface Kind {
    /**
     * Adds random steps to a draft, about {@code length} calls' worth, and their effect to its
     * model.
     */
    void draw(Draft draft, int length);
  }

  /** Does one rank's steps. */
  public void play(int rank, Player player) {
    for (Step step : steps) {
      if (step.rank == rank) {
        step.action.accept(player);
      }
    }
  }
}
