package org.ampi4j.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.Stream;
import org.ampi4j.Ampi;
import org.ampi4j.examples.cli.Menu;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Outcome;

/**
 * Runs an example from its command line, as in {@code Run.onThreads(3, "lattice", "--size", "4")}.
 */
public final class Run {
  private Run() {}

  /** Its JSON report from thread ranks of this JVM. */
  public static JsonObject onThreads(int ranks, String... args) {
    return report(inThisJvm(ranks, withJson(args)));
  }

  /** Its JSON report from processes under {@code mpirun}. */
  public static JsonObject onMpi(int ranks, String... args) {
    return report(Launch.java(Examples.class, withJson(args)).onMpi(ranks).run());
  }

  /** As {@link #onMpi}, for a run that is long enough to repay the optimising JIT. */
  public static JsonObject atLengthOnMpi(int ranks, String... args) {
    return report(Launch.solver(ranks, Examples.class, withJson(args)).run());
  }

  /** Asserts that it refuses its input with one line and no results, and returns the line. */
  public static String refusal(int ranks, String... args) {
    Outcome outcome = inThisJvm(ranks, args);
    assertThat(outcome.exitCode()).as("%s", outcome).isEqualTo(Menu.BAD_INPUT);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).hasLineCount(1).startsWith("ampi: ");
    return outcome.err();
  }

  private static Outcome inThisJvm(int ranks, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int[] statuses = new int[ranks];
    Ampi.run(
        ranks,
        world ->
            statuses[world.rank()] =
                Examples.MENU.run(
                    world,
                    new PrintStream(out, true, UTF_8),
                    new PrintStream(err, true, UTF_8),
                    args));
    assertThat(statuses).containsOnly(statuses[0]);
    return new Outcome(statuses[0], out.toString(UTF_8), err.toString(UTF_8), false);
  }

  private static String[] withJson(String... args) {
    return Stream.concat(Stream.of("--json"), Stream.of(args)).toArray(String[]::new);
  }

  private static JsonObject report(Outcome outcome) {
    return JsonParser.parseString(outcome.assertSucceeded().out()).getAsJsonObject();
  }
}
