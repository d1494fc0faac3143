package org.ampi4j.tape.schedule;

import org.ampi4j.tape.Communicator;

/**
 * A collective to start.
 *
 * @param name what the program called
 * @param signature the name with the arguments that all ranks must agree on
 * @param blocking whether the caller waits for it before it touches the buffers
 */
public record Collective(
    String name, String signature, Communicator comm, Schedule schedule, boolean blocking) {}
