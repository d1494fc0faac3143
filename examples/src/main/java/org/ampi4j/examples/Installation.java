package org.ampi4j.examples;

import org.ampi4j.Ampi;

/** {@code ampi info}. */
public final class Installation {
  private Installation() {}

  public static void main(String[] args) {
    System.out.println(Ampi.describe().stripTrailing());
  }
}
