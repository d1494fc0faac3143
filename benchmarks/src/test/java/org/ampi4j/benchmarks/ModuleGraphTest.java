package org.ampi4j.benchmarks;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the compiled modules to the layers of the design. This module is built after all others.
 */
class ModuleGraphTest {
  private static final Path ROOT = Path.of("..");

  /** The folders directly below each. A module may use those, and all that is below them. */
  private static final Map<String, List<String>> BELOW =
      Map.ofEntries(
          Map.entry("ampi-types", List.of()),
          Map.entry("ampi-transport", List.of("ampi-types")),
          Map.entry("ampi-tape", List.of("ampi-transport")),
          Map.entry("ampi-forward", List.of("ampi-tape")),
          Map.entry("ampi-reverse", List.of("ampi-tape")),
          Map.entry("ampi-tangent", List.of("ampi-tape")),
          Map.entry("ampi-tool", List.of("ampi-forward", "ampi-reverse", "ampi-tangent")),
          Map.entry("ampi-kernel", List.of()),
          Map.entry(
              "ampi-core", List.of("ampi-forward", "ampi-reverse", "ampi-tangent", "ampi-kernel")),
          Map.entry("ampi-check", List.of("ampi-core", "ampi-tool")),
          Map.entry("examples", List.of("ampi-check")),
          Map.entry("benchmarks", List.of("examples")));

  static Set<String> folders() {
    return BELOW.keySet();
  }

  private static String name(String folder) {
    return folder.equals("ampi-core") ? "org.ampi4j" : "org.ampi4j." + folder.replace("ampi-", "");
  }

  private static Stream<String> allBelow(String folder) {
    return BELOW.get(folder).stream()
        .flatMap(lower -> Stream.concat(Stream.of(lower), allBelow(lower)));
  }

  private static ModuleDescriptor descriptor(String folder) throws IOException {
    Path file = ROOT.resolve(folder, "target", "classes", "module-info.class");
    return ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(file)));
  }

  @Test
  void everyModuleButTheTestHarnessHasALayer() throws IOException {
    Stream<String> built =
        Pattern.compile("<module>(.*)</module>")
            .matcher(Files.readString(ROOT.resolve("pom.xml")))
            .results()
            .map(found -> found.group(1));
    assertThat(built.filter(folder -> !folder.equals("ampi-testing")))
        .containsExactlyInAnyOrderElementsOf(folders());
  }

  @ParameterizedTest
  @MethodSource("folders")
  void aModuleUsesOnlyWhatIsBelowIt(String folder) throws IOException {
    ModuleDescriptor module = descriptor(folder);
    assertThat(module.name()).isEqualTo(name(folder));
    Set<String> allowed = allBelow(folder).map(ModuleGraphTest::name).collect(toSet());
    assertThat(module.requires().stream().map(ModuleDescriptor.Requires::name))
        .filteredOn(required -> required.startsWith("org.ampi4j"))
        .allMatch(allowed::contains, "is one of " + allowed);
  }

  @ParameterizedTest
  @MethodSource("folders")
  void aModuleKeepsToItsOwnPackages(String folder) throws IOException {
    Path sources = ROOT.resolve(folder, "src", "main", "java");
    String own = folder.equals("ampi-core") ? "(\\.core(\\..*)?)?" : "(\\..*)?";
    try (Stream<Path> files = Files.walk(sources.resolve("org"))) {
      assertThat(files.filter(Files::isRegularFile))
          .map(file -> sources.relativize(file.getParent()).toString().replace('/', '.'))
          .isNotEmpty()
          .allMatch(name -> name.matches(Pattern.quote(name(folder)) + own));
    }
  }

  /** A package that everyone may use stays for good, so a new one must be added here on purpose. */
  @Test
  void onlyTheApiIsExportedToEveryone() throws IOException {
    var exported = Stream.<String>builder();
    for (String folder : folders()) {
      descriptor(folder).exports().stream()
          .filter(export -> !export.isQualified())
          .forEach(export -> exported.add(export.source()));
    }
    assertThat(exported.build())
        .containsExactlyInAnyOrder(
            "org.ampi4j",
            "org.ampi4j.check",
            "org.ampi4j.check.kit",
            "org.ampi4j.tool",
            "org.ampi4j.types");
  }
}
