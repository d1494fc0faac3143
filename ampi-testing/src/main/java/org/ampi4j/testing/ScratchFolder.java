package org.ampi4j.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary folder that is deleted with all that it holds. */
record ScratchFolder(Path path) implements AutoCloseable {
  static ScratchFolder create() throws IOException {
    return new ScratchFolder(Files.createTempDirectory("ampi"));
  }

  @Override
  public void close() {
    delete(path.toFile());
  }

  /** A daemon of MPI may be deleting its own files meanwhile, which fails a {@link Files#walk}. */
  private static void delete(File file) {
    File[] entries = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (entries != null) {
      Stream.of(entries).forEach(ScratchFolder::delete);
    }
    file.delete();
  }
}
