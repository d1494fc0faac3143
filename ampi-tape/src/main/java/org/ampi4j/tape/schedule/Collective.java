package org.ampi4j.tape.schedule;

import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;

/**
 * A collective to start.
 *
 * @param name what the program called
 * @param signature the name with the arguments that all ranks must agree on
 * @param inputs a buffer for each of the schedule's, and so for the outputs
 * @param blocking whether the caller waits for it before it touches the buffers
 */
public record Collective(
    String name,
    String signature,
    Communicator comm,
    Schedule schedule,
    List<Buffer> inputs,
    List<Buffer> outputs,
    boolean blocking) {}
