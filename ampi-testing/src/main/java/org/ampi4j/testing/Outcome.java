package org.ampi4j.testing;

/**
 * How a program ended and what it printed. Its text suits the message of an assertion.
 *
 * @param timedOut whether it was killed for passing its time limit
 */
public record Outcome(int exitCode, String out, String err, boolean timedOut) {
  /** Returns this, or throws an {@link AssertionError} with the output unless the code is 0. */
  public Outcome assertSucceeded() {
    if (exitCode != 0 || timedOut) {
      throw new AssertionError(this);
    }
    return this;
  }

  @Override
  public String toString() {
    String end = timedOut ? "killed at its time limit" : "exit code " + exitCode;
    return end + "\n--- standard output\n" + out + "--- standard error\n" + err;
  }
}
