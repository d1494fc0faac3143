package org.ampi4j.examples.cli;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Programs that are chosen by name on a command line. */
public final class Menu<P extends Program> {
  /** The exit status after {@link BadInput}. */
  public static final int BAD_INPUT = 2;

  /**
   * What a command line asks for.
   *
   * @param program with its options set; null if none is named
   * @param help the text to print instead of running, if help is asked for
   */
  public record Choice<P>(@Nullable P program, String name, boolean json, @Nullable String help) {}

  private final String command;
  private final List<Supplier<P>> programs;

  /** {@code command} is what the user types before a program's name. */
  public Menu(String command, List<Supplier<P>> programs) {
    this.command = command;
    this.programs = List.copyOf(programs);
  }

  /** Each program's description by its name, in order. */
  public Map<String, String> descriptions() {
    Map<String, String> descriptions = new LinkedHashMap<>();
    for (Supplier<P> program : programs) {
      CommandSpec spec = CommandSpec.forAnnotatedObject(program.get());
      descriptions.put(spec.name(), String.join(" ", spec.usageMessage().description()));
    }
    return descriptions;
  }

  /**
   * Reads a command line into a new instance of the program that it names.
   *
   * @throws BadInput if the name, an option or a value is wrong
   */
  public Choice<P> choose(String... args) {
    var line = new CommandLine(withCommonOptions(CommandSpec.create().name(command)));
    for (Supplier<P> program : programs) {
      line.addSubcommand(withCommonOptions(CommandSpec.forAnnotatedObject(program.get())));
    }
    line.setExpandAtFiles(false);
    try {
      ParseResult all = line.parseArgs(args);
      ParseResult last = all.hasSubcommand() ? all.subcommand() : all;
      CommandLine chosen = last.commandSpec().commandLine();
      return new Choice<>(
          all.hasSubcommand() ? chosen.<P>getCommand() : null,
          chosen.getCommandName(),
          all.hasMatchedOption("--json") || last.hasMatchedOption("--json"),
          all.isUsageHelpRequested() || last.isUsageHelpRequested()
              ? chosen.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing()
              : null);
    } catch (ParameterException e) {
      String where = e.getCommandLine().getCommandSpec().qualifiedName();
      throw new BadInput(e.getMessage() + "; see " + where + " --help", e);
    }
  }

  private static CommandSpec withCommonOptions(CommandSpec spec) {
    spec.usageMessage()
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .showDefaultValues(true)
        .footer("%n-n RANKS sets the number of ranks (default 2); --mpi starts them with mpirun.");
    return spec.addOption(
            OptionSpec.builder("--json").description("Print one JSON object.").build())
        .addOption(
            OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this.").build());
  }

  /** Runs a command line on this job's ranks, and returns the process's exit status. */
  public int runJob(String... args) {
    var status = new AtomicInteger();
    Ampi.run(world -> status.accumulateAndGet(run(world, System.out, System.err, args), Math::max));
    return status.get();
  }

  /**
   * One rank's share of {@link #runJob}; only rank 0 prints. Without a name, lists the programs.
   */
  public int run(Comm world, PrintStream out, PrintStream err, String... args) {
    try {
      String output = output(world, choose(args));
      if (world.rank() == 0) {
        out.println(output);
      }
      return 0;
    } catch (BadInput e) {
      return world.rank() == 0 ? complain(e, err) : BAD_INPUT;
    }
  }

  /** Prints the fault as one line, and returns the exit status. */
  public static int complain(BadInput fault, PrintStream err) {
    err.println("ampi: " + String.valueOf(fault.getMessage()).replaceAll("\\R", " "));
    return BAD_INPUT;
  }

  private String output(Comm world, Choice<P> choice) {
    if (choice.help() != null) {
      return choice.help();
    }
    Report report;
    if (choice.program() == null) {
      report = new Report();
      descriptions().forEach(report::add);
    } else {
      report = choice.program().run(world);
    }
    return choice.json() ? report.json() : report.text();
  }
}
