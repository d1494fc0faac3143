package org.ampi4j;

/** Hints to the JIT, which change no result. */
final class Jit {
  private Jit() {}

  /**
   * Has the calling method optimised again. Each operation after a branch repeats the tests and
   * loads that find the tape. C2 needs several passes to see that, but gives a method with no loop
   * just one. These loops outlast its early passes, and then compile to nothing.
   */
  static void expectBranch() {
    int limit = 2;
    while (limit < 4) {
      limit *= 2;
    }
    int count = 2;
    while (count < limit) {
      count++;
    }
  }
}
