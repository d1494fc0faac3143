package org.ampi4j.kernel;

/** The loops that a body is compiled to. */
public enum Sweep {
  /** Stores nothing, and reports each access in turn. */
  INSPECTION,
  VALUES,
  VALUES_AND_TANGENTS,
  /** Leaves the values as they are, so that another direction can follow. */
  TANGENTS,
  ADJOINTS,
  /** Second order: the adjoints and their tangents in one direction. */
  ADJOINTS_AND_TANGENTS;

  boolean isReverse() {
    return this == ADJOINTS || this == ADJOINTS_AND_TANGENTS;
  }
}
