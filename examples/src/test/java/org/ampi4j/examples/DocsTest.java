package org.ampi4j.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs every {@code ```java} block of README.md, CONTRIBUTING.md and docs/*.md. Each
 * block stands alone, and is one of two kinds:
 *
 * <ul>
 *   <li>A block that holds {@code void main(} is a whole compact source file, imports included.
 *   <li>Any other block is statements, which run on every rank inside {@code Ampi.run(world -> {
 *       ... })}. It sees {@code java.base}, {@code org.ampi4j.*}, {@code org.ampi4j.check.*} and
 *       {@code org.ampi4j.types.*}, and may start with imports of its own.
 * </ul>
 *
 * <p>Comments right above the fence, which readers do not see, prepare the block:
 *
 * <ul>
 *   <li>{@code <!-- ranks: 4 -->} sets the number of thread ranks, by default 3.
 *   <li>{@code <!-- given: double[] x = {1, 2}; -->} puts statements before the block's, and {@code
 *       <!-- then: assert y == 3; -->} after them. Both may span lines. Assertions are on.
 * </ul>
 *
 * <p>If the next fence is {@code ```output}, the block must print just its lines, in any order.
 * Code that cannot run here, such as a signature, goes in a {@code ```text} block.
 */
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK =
      Pattern.compile(
          "((?:<!--(?:[^-]++|-(?!->))*+-->\\s*+)*+)^ *```java\\n(.*?)^ *```$"
              + "(?:(?:[^`]++|`(?!``))*+```output\\n(.*?)^ *```$)?",
          Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern IMPORT = Pattern.compile("(?m)^ *import .*;$");
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:|#)([^)#\\s]+)");

  @TempDir Path scratch;

  private static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  @TestFactory
  List<DynamicTest> everyJavaBlockRuns() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      String text = Files.readString(page);
      List<MatchResult> blocks = BLOCK.matcher(text).results().toList();
      assertThat(blocks).as("blocks of %s", page).hasSize(text.split("```java", -1).length - 1);
      for (MatchResult block : blocks) {
        String name =
            ROOT.relativize(page) + ":" + text.substring(0, block.start(2)).lines().count();
        tests.add(
            dynamicTest(
                name,
                () -> assertTimeoutPreemptively(Duration.ofMinutes(2), () -> check(name, block))));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    for (Path page : pages()) {
      String prose = Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
      LINK.matcher(prose)
          .results()
          .forEach(
              link -> assertThat(page.resolveSibling(link.group(1))).as("in %s", page).exists());
    }
  }

  private void check(String name, MatchResult block) throws IOException {
    String comments = block.group(1);
    Path folder = Files.createTempDirectory(scratch, "block");
    String source = source(comments, block.group(2));
    Path file = Files.writeString(folder.resolve("Sample.java"), source);
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-g",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "" + file);
    assertThat(status).as("%s%n%s", name, errors.toString(UTF_8)).isZero();

    PrintStream out = System.out;
    var printed = new ByteArrayOutputStream();
    System.setProperty("ampi.ranks", comment(comments, "ranks", "3"));
    System.setOut(new PrintStream(printed, true, UTF_8));
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      runMain(loader.loadClass("Sample"));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(name + " failed", Objects.requireNonNullElse(e.getCause(), e));
    } finally {
      System.setOut(out);
      System.clearProperty("ampi.ranks");
    }
    if (block.group(3) != null) {
      assertThat(printed.toString(UTF_8).lines().map(String::strip))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(block.group(3).lines().map(String::strip).toList());
    }
  }

  private static String source(String comments, String code) {
    if (code.contains("void main(")) {
      return code;
    }
    String all = comment(comments, "given", "") + "\n" + code + comment(comments, "then", "");
    List<String> imports = IMPORT.matcher(all).results().map(MatchResult::group).toList();
    return """
        import org.ampi4j.*; import org.ampi4j.check.*; import org.ampi4j.types.*; %s
        void main() { Ampi.run(world -> {
        %s
        }); }
        """
        .formatted(String.join(" ", imports), IMPORT.matcher(all).replaceAll(""));
  }

  private static String comment(String comments, String key, String otherwise) {
    Matcher found = Pattern.compile("(?s)<!--\\s*" + key + ":(.*?)-->").matcher(comments);
    return found.find() ? found.group(1).strip() : otherwise;
  }

  private static void runMain(Class<?> sample) throws ReflectiveOperationException {
    Method main =
        Stream.of(sample.getDeclaredMethods())
            .filter(method -> method.getName().equals("main"))
            .findFirst()
            .orElseThrow();
    var constructor = sample.getDeclaredConstructor();
    constructor.setAccessible(true);
    main.setAccessible(true);
    main.invoke(
        Modifier.isStatic(main.getModifiers()) ? null : constructor.newInstance(),
        main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
  }
}
