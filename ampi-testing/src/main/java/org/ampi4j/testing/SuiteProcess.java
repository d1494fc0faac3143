package org.ampi4j.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * One process of the job of {@link MpiSuite}. It logs each event as a line of a file of its own.
 */
final class SuiteProcess implements TestExecutionListener {
  enum Event {
    STARTED,
    PASSED,
    SKIPPED,
    FAILED
  }

  private final PrintStream log;

  private SuiteProcess(PrintStream log) {
    this.log = log;
  }

  /** Takes the folder of the test classes, the folder for the log, and a pattern for names. */
  public static void main(String[] arguments) throws IOException {
    List<ClassSelector> classes =
        ReflectionSupport.streamAllClassesInClasspathRoot(
                Path.of(arguments[0]).toUri(), type -> type.getEnclosingClass() == null, _ -> true)
            .sorted(Comparator.comparing(Class::getName))
            .map(DiscoverySelectors::selectClass)
            .toList();
    Pattern wanted = Pattern.compile(arguments[2]);
    PostDiscoveryFilter filter = test -> FilterResult.includedIf(isWanted(test, wanted));
    Path file = Files.createTempFile(Path.of(arguments[1]), "process", ".log");
    try (PrintStream log = new PrintStream(Files.newOutputStream(file), true, UTF_8)) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(classes)
                  .filters(filter)
                  // Each of these would make one process run what the others do not.
                  .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                  .configurationParameter("jqwik.database", "")
                  .configurationParameter("jqwik.shrinking.default", "OFF")
                  .configurationParameter("jqwik.reporting.onlyfailures", "true")
                  .build(),
              new SuiteProcess(log));
    }
    System.exit(0);
  }

  private static boolean isWanted(TestDescriptor test, Pattern wanted) {
    return TimeLimit.mark(test.getSource()).isPresent()
        && wanted.matcher(methodName((MethodSource) test.getSource().orElseThrow())).find();
  }

  private static String methodName(MethodSource method) {
    return method.getJavaClass().getSimpleName() + "." + method.getMethodName();
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      write(Event.STARTED, test);
    }
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    write(Event.SKIPPED, test);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL -> {
        if (test.isTest()) {
          write(Event.PASSED, test);
        }
      }
      case ABORTED -> write(Event.SKIPPED, test);
      case FAILED -> {
        write(Event.FAILED, test);
        result.getThrowable().ifPresent(cause -> cause.printStackTrace(System.err));
        // This process may now be out of step with the others, so it takes the job down.
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private void write(Event event, TestIdentifier test) {
    String name = test.getDisplayName();
    if (test.getSource().orElse(null) instanceof MethodSource method) {
      boolean isInvocation = test.getUniqueIdObject().getLastSegment().getValue().startsWith("#");
      name = methodName(method) + (isInvocation ? " " + name : "");
    }
    log.println(String.join("\t", event.name(), oneLine(test.getUniqueId()), oneLine(name)));
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\s", " ");
  }
}
