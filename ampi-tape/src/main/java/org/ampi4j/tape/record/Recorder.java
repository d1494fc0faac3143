package org.ampi4j.tape.record;

import org.ampi4j.tape.wire.Block;

/** An AD tool's tape, as forward calls see it. */
public interface Recorder {
  /** Places a record, for the tool to hand back when its reverse sweep gets there. */
  void record(Call call);

  /** Has {@code release} run when the tape is cleared; {@code bytes} is what is held until then. */
  void keep(long bytes, Runnable release);

  /** Holds a block, unchanged, until the tape is cleared. */
  default Block keep(Block block) {
    keep(block.memory().byteSize(), block.retain()::release);
    return block;
  }
}
