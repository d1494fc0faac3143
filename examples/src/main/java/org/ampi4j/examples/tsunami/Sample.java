package org.ampi4j.examples.tsunami;

import org.ampi4j.examples.grid.Position;

/**
 * One reading of a gauge.
 *
 * @param time in seconds since the sea was displaced
 * @param height in metres above the sea at rest
 */
record Sample(Position gauge, double time, double height) {}
