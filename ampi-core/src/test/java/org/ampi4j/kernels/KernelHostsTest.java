package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernels in JShell, in a named module, and in a JVM without the Vector API. */
class KernelHostsTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private static final String SESSION =
      """
      import org.ampi4j.*
      double term(double a) { return a * a * a; }
      Objective f = (comm, x) -> Kernel.sum(x.indices(), i -> term(x.at(i)))
      void show() { Ampi.run(1, w -> IO.println(Derivatives.gradient(w, f, new double[] {2}).toArray()[0])); }
      show()
      double term(double a) { return a * a; }
      show()
      /exit
      """;

  @Test
  void aKernelFollowsAMethodThatIsDefinedAgain() throws IOException {
    Outcome outcome =
        Launch.of(
                tool("jshell"),
                "-J-XX:TieredStopAtLevel=1",
                "-J-Djava.util.prefs.userRoot=" + folder,
                "--class-path=" + CLASS_PATH,
                Files.writeString(folder.resolve("session.jsh"), SESSION).toString())
            .run()
            .assertSucceeded();
    assertThat(outcome.out().lines()).containsExactly("12.0", "4.0");
  }

  private static final String MAIN =
      """
      package demo;
      import org.ampi4j.*;
      public class Main {
        void main() {
          Ampi.run(1, world -> {
            RealArray x = RealArray.zeros(1000);
            x.fill(2);
            IO.println(world.dot(x, x).getReal());
            IO.println(Kernel.sum(x.indices(), i -> x.at(i)).getReal());
          });
        }
      }
      """;

  @Test
  void aModuleIsToldToOpenItsOwnKernels() throws IOException {
    String modules =
        Stream.of(CLASS_PATH.split(File.pathSeparator, -1))
            .filter(
                entry ->
                    entry.matches(
                        ".*(ampi-[a-z]+(.target.classes|[^/]*jar)|(commons-math3|jspecify)[^/]*jar)"))
            .filter(entry -> !entry.contains("ampi-testing"))
            .collect(Collectors.joining(File.pathSeparator));
    Path main = Files.writeString(folder.resolve("Main.java"), MAIN);
    Path info =
        Files.writeString(
            folder.resolve("module-info.java"), "module demo { requires org.ampi4j; }");
    Path classes = folder.resolve("classes");
    Launch.of(tool("javac"), "-p", modules, "-d", "" + classes, "" + info, "" + main)
        .run()
        .assertSucceeded();

    Outcome closed =
        Launch.of(
                tool("java"), "-p", modules + File.pathSeparator + classes, "-m", "demo/demo.Main")
            .run();
    assertThat(closed.out().lines()).as("the library's own kernel").containsExactly("4000.0");
    assertThat(closed.err()).contains("opens demo to org.ampi4j.kernel;");
  }

  static final class Plain {
    private Plain() {}

    public static void main(String[] args) {
      new RandomKernelTest().agreeWithReal(1);
      new StencilKernelTest().twentySevenPoints(11);
    }
  }

  @Test
  void withoutVectorsKernelsAreRightAndSaySoOnce() {
    Outcome outcome =
        Launch.of(tool("java"), "-cp", CLASS_PATH, Plain.class.getName()).run().assertSucceeded();
    assertThat(outcome.err()).containsOnlyOnce("--add-modules jdk.incubator.vector");
  }
}
