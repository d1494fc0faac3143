package org.ampi4j.examples.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.examples.grid.MapImage;

/** The folder of {@code --out}, and the files that were written there. */
public final class OutputFolder {
  /** Writes one file. */
  @FunctionalInterface
  public interface Writing {
    void to(Path file) throws IOException;
  }

  private final Path folder;
  private final List<String> written = new ArrayList<>();
  private boolean fontless;

  public OutputFolder(Path folder) {
    this.folder = folder;
  }

  /** Comes before the solve, so that a wrong folder costs no run. */
  public void create() {
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    BadInput.require(
        Files.isWritable(folder), "cannot write in '" + folder + "'; choose another --out");
  }

  public void write(String name, Writing writing) {
    Path file = folder.resolve(name);
    try {
      writing.to(file);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    written.add(file.toString());
  }

  /** Writes a picture or, on a machine without fonts, says once that there are none. */
  public void draw(String name, Writing drawing) {
    try {
      if (!fontless) {
        MapImage.requireFonts();
      }
    } catch (BadInput noFonts) {
      fontless = true;
      System.err.println("ampi: wrote no pictures: " + noFonts.getMessage());
    }
    if (!fontless) {
      write(name, drawing);
    }
  }

  public List<String> written() {
    return List.copyOf(written);
  }

  private BadInput cannotWrite(IOException e) {
    return new BadInput("cannot write in '" + folder + "' (" + e + "); choose another --out", e);
  }
}
