package org.ampi4j.check.program;

import java.util.List;

/**
 * A number type and its calls: all that a program needs of core, or of a tool's binding. It serves
 * one rank, which has {@link Program#CELLS} active cells.
 */
public interface Player {
  /** The ways to complete several requests. Those that test give up after a few tries, and wait. */
  enum Completion {
    WAIT_EACH,
    WAIT_ALL,
    WAIT_ANY,
    WAIT_SOME,
    TEST,
    TEST_ALL,
    TEST_ANY,
    TEST_SOME
  }

  /** What a receive got: so many numbers and, if it was passive, this buffer. */
  record Receipt(int source, int tag, int count, List<Double> passive) {}

  /** How often to test or to poll before waiting. */
  int TRIES = 3;

  /** Sets a cell to a constant. */
  void constant(int result, double value);

  /** Sets a cell to a x b + c. Any of the cells may be the same. */
  void multiplyAdd(int result, int a, int b, int c);

  /** Sets a cell to the sine of a cell. */
  void sine(int result, int a);

  /** Takes part in making a communicator, as a member or not. */
  void create(Team team);

  void free(Team team);

  /** Makes a blocking call. */
  void run(Move move);

  void start(Move move);

  /** Completes all of these started calls. */
  void complete(Completion how, List<Move> moves);

  /** What a complete receive or sendRecv got. */
  Receipt receipt(Move move);

  /** Makes a one-sided call. */
  void remote(Remote call);
}
