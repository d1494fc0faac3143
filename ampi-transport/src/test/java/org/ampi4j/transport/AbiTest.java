package org.ampi4j.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Mpirun;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the table of the library's ABI with the library's own {@code mpi.h}. */
class AbiTest {
  private static final List<String> HANDLE_TYPES =
      List.of("Comm", "Group", "Datatype", "Op", "Request", "Message", "Win", "Info", "Errhandler");

  @TempDir Path folder;
  private Abi abi;
  private Path compiler;

  @BeforeEach
  void findTheLibrarysCompiler() {
    Path mpirun = Mpirun.require();
    abi = MpiLibrary.get().abi;
    compiler = mpirun.resolveSibling(abi == Abi.STANDARD ? "mpicc_abi" : "mpicc");
    if (!Files.isExecutable(compiler)) {
      throw Mpirun.skip(compiler + " was not found");
    }
  }

  @Test
  void everyEntryOfTheTableIsAsInTheHeader() throws IOException {
    assertThat(mismatches(abi)).isEmpty();
  }

  @Test
  void anotherTableIsFoundOut() throws IOException {
    assertThat(mismatches(abi == Abi.MPICH ? Abi.STANDARD : Abi.MPICH))
        .contains("sizeof(MPI_Status)", "MPI_ANY_SOURCE", "MPI_DOUBLE");
  }

  private List<String> mismatches(Abi table) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("#include <mpi.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>");
    lines.add("#define CHECK(a, b) if ((intptr_t) (a) != (intptr_t) (b)) puts(#a);");
    lines.add("int main(void) {");
    lines.add("CHECK(sizeof(MPI_Aint), 8) CHECK(sizeof(MPI_Count), 8) CHECK(MPI_SUCCESS, 0)");
    for (String limit : List.of("MPI_MAX_ERROR_STRING", "MPI_MAX_LIBRARY_VERSION_STRING")) {
      lines.add("CHECK(%s <= %d, 1)".formatted(limit, MpiLibrary.TEXT_BYTES));
    }
    for (Constant constant : Constant.values()) {
      for (String expression : inHeader(constant)) {
        lines.add("CHECK(%s, %s)".formatted(expression, inTable(table, constant)));
      }
    }
    lines.add("return 0; }");
    Files.write(folder.resolve("check.c"), lines);
    // Conda's wrappers would otherwise call the compiler that they were built with.
    Launch.of(compiler.toString(), "check.c", "-o", "check")
        .with("MPICH_CC", "cc")
        .with("OMPI_CC", "cc")
        .in(folder)
        .run()
        .assertSucceeded();
    String check = folder.resolve("check").toString();
    String libraries = compiler.resolveSibling("../lib").toString();
    return Launch.of(check)
        .with("LD_LIBRARY_PATH", libraries)
        .run()
        .assertSucceeded()
        .out()
        .lines()
        .toList();
  }

  private static List<String> inHeader(Constant constant) {
    return switch (constant) {
      case HANDLE_BYTES -> HANDLE_TYPES.stream().map("sizeof(MPI_%s)"::formatted).toList();
      case STATUS_BYTES -> List.of("sizeof(MPI_Status)");
      case SOURCE_OFFSET -> List.of("offsetof(MPI_Status, MPI_SOURCE)");
      case TAG_OFFSET -> List.of("offsetof(MPI_Status, MPI_TAG)");
      default -> List.of(constant.name());
    };
  }

  private static String inTable(Abi table, Constant constant) {
    List<String> symbols = new ArrayList<>();
    long value =
        table.value(
            constant,
            symbol -> {
              symbols.add(symbol);
              return 0;
            });
    return symbols.isEmpty() ? Long.toString(value) : "&" + symbols.getFirst();
  }
}
