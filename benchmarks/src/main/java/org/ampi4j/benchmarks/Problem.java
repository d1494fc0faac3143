package org.ampi4j.benchmarks;

import org.ampi4j.Objective;

/** An objective, and one rank's part of the point at which it is differentiated. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and the input is large.
record Problem(Objective f, double[] x) {}
