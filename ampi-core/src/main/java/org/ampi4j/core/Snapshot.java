package org.ampi4j.core;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.jspecify.annotations.Nullable;

/** The state of a time loop before one step, as blocks that are held in memory or in a file. */
public final class Snapshot {
  /** A byte buffer cannot span more than 2 GiB. */
  private static final int PIECE_BYTES = 1 << 26;

  /** Where the system allows it the file has no name, so not even a crash leaves it behind. */
  private record Spilled(Path path, FileChannel channel) {
    void delete() throws IOException {
      channel.close();
      Files.deleteIfExists(path);
    }
  }

  private final int step;
  private final long[] sizes;
  private List<Block> blocks;
  private @Nullable Spilled file;

  /** Takes over a hold on each block. */
  public Snapshot(int step, List<Block> blocks) {
    this.step = step;
    this.blocks = blocks;
    sizes = blocks.stream().mapToLong(block -> block.memory().byteSize()).toArray();
  }

  public int step() {
    return step;
  }

  /** The memory that it holds. */
  public long bytes() {
    return blocks.stream().mapToLong(block -> block.memory().byteSize()).sum();
  }

  public boolean isSpilled() {
    return file != null;
  }

  /** Moves to a file in a folder. If that fails, it stays in memory and leaves no file. */
  public void spill(Path folder) throws IOException {
    Path path = Files.createTempFile(folder, "snapshot-", ".bin");
    Spilled spilled = null;
    try {
      spilled = new Spilled(path, FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE));
      for (Block block : blocks) {
        for (ByteBuffer piece : pieces(block.memory())) {
          while (piece.hasRemaining()) {
            spilled.channel.write(piece);
          }
        }
      }
    } catch (IOException e) {
      if (spilled != null) {
        spilled.delete();
      }
      Files.deleteIfExists(path);
      throw e;
    }
    release();
    file = spilled;
  }

  /** A new hold on each of its blocks. */
  public List<Block> read(Pool pool) {
    if (file == null) {
      return blocks.stream().map(Block::retain).toList();
    }
    List<Block> loaded = new ArrayList<>();
    try {
      file.channel.position(0);
      for (long size : sizes) {
        loaded.add(pool.take(size));
        for (ByteBuffer piece : pieces(loaded.getLast().memory())) {
          while (piece.hasRemaining()) {
            if (file.channel.read(piece) < 0) {
              throw new EOFException();
            }
          }
        }
      }
    } catch (IOException e) {
      loaded.forEach(Block::release);
      throw new UncheckedIOException("the snapshot in %s cannot be read".formatted(file.path), e);
    }
    return loaded;
  }

  private static List<ByteBuffer> pieces(MemorySegment memory) {
    List<ByteBuffer> pieces = new ArrayList<>();
    for (long at = 0; at < memory.byteSize(); at += PIECE_BYTES) {
      pieces.add(memory.asSlice(at, Math.min(PIECE_BYTES, memory.byteSize() - at)).asByteBuffer());
    }
    return pieces;
  }

  public void release() {
    blocks.forEach(Block::release);
    blocks = List.of();
    try {
      if (file != null) {
        file.delete();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      file = null;
    }
  }
}
