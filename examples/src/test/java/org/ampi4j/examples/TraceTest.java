package org.ampi4j.examples;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import com.google.gson.annotations.SerializedName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.testing.Launch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class TraceTest {
  private static final String SETTING = "ampi.trace";

  record Event(
      String name,
      int tid,
      double ts,
      @SerializedName("bind_id") String arrow,
      @SerializedName("flow_out") boolean outgoing) {}

  record Events(List<Event> traceEvents) {}

  static final class Program {
    private Program() {}

    public static void main(String[] args) {
      Ampi.run(Program::run);
    }

    static void run(Comm world) {
      Objective f =
          (comm, x) -> {
            Kernel.forEach(x.indices(), i -> x.put(i, x.at(i) * x.at(i)));
            var _ = comm.sendRecvReplace(x, 1 - comm.rank(), 7, Comm.ANY_SOURCE, 7);
            return comm.allReduce(x.get(0), Op.of("a \"quoted\"\n\\ name", Real::add));
          };
      var _ = Derivatives.gradient(world, f, new double[3]);
    }
  }

  @AfterEach
  void stopTracing() {
    System.clearProperty(SETTING);
  }

  @Test
  void onThreads(@TempDir Path folder) throws IOException {
    System.setProperty(SETTING, folder.resolve("a trace.json").toString());
    Ampi.run(2, Program::run);
    assertBothSweepsWithArrows(folder.resolve("a trace.json"));
  }

  @Test
  void onMpi(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("trace.json");
    var _ =
        Launch.java(Program.class)
            .with("AMPI_TRACE", file.toString())
            .onMpi(2)
            .run()
            .assertSucceeded();
    assertBothSweepsWithArrows(file);
  }

  private static void assertBothSweepsWithArrows(Path file) throws IOException {
    Gson gson = new GsonBuilder().setStrictness(Strictness.STRICT).create();
    List<Event> events = gson.fromJson(Files.readString(file), Events.class).traceEvents;
    for (List<Event> rank : events.stream().collect(groupingBy(Event::tid)).values()) {
      assertThat(rank.stream().map(Event::name))
          .containsSubsequence(
              "kernel",
              "send: tag 7, 24 bytes",
              "forward sweep",
              "send: derivative of a message, 64 bytes",
              "reverse: kernel",
              "reverse sweep");
    }
    var arrows = events.stream().filter(e -> e.arrow != null).collect(groupingBy(Event::arrow));
    assertThat(arrows.values())
        .hasSizeGreaterThan(8)
        .allSatisfy(
            ends -> {
              assertThat(ends.stream().map(Event::outgoing)).containsExactlyInAnyOrder(true, false);
              assertThat(ends.getFirst().tid).isNotEqualTo(ends.getLast().tid);
              double delay = ends.getLast().ts - ends.getFirst().ts;
              assertThat(ends.getFirst().outgoing ? delay : -delay).isPositive();
            });
  }

  @Test
  void aFileThatCannotBeWrittenIsNamedBeforeTheProgramRuns(@TempDir Path folder) {
    System.setProperty(SETTING, folder.resolve("no/such.json").toString());
    assertThatThrownBy(() -> Ampi.run(2, _ -> assertThat("the program").isNull()))
        .hasMessageContainingAll("AMPI_TRACE", "such.json");
  }
}
