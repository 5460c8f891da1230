package io.headcount.cli.count;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.headcount.cli.print.FormatOption;
import io.headcount.cli.run.ForegroundRun;
import io.headcount.job.Job;
import io.headcount.job.connector.source.files.StandardInput;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headcount count}. */
@Command(
    name = "count",
    description = "Count the distinct ids in a file, with no job file.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  headcount count events.csv --id user_id --by platform",
      "  headcount count events.csv --id user_id --time time --window 1w --where \"action = 'buy'\""
    })
public final class CountCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Files, folders or globs, or - for standard input.")
  private List<String> files = new ArrayList<>();

  @Option(names = "--id", paramLabel = "FIELD", required = true, description = "What to count.")
  private String id;

  @Option(
      names = "--id-type",
      paramLabel = "TYPE",
      description = "int64 (the default), uint64, uint32, string, uuid or bitmap.")
  private @Nullable String idType;

  @Option(
      names = "--time",
      paramLabel = "FIELD",
      description = "The events' time; --window needs it.")
  private @Nullable String time;

  @Option(
      names = "--window",
      paramLabel = "WINDOW",
      description = "A span such as 1d, or a window such as 'hop(7d, 1d)'. Default: all the input.")
  private String window = "all";

  @Option(names = "--zone", paramLabel = "ZONE", description = "The time zone. Default: UTC.")
  private @Nullable String zone;

  @Option(
      names = "--by",
      paramLabel = "FIELD,...",
      description = "Fields or expressions to group by.")
  private List<String> by = new ArrayList<>();

  @Option(names = "--where", paramLabel = "PREDICATE", description = "Count only these events.")
  private @Nullable String where;

  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      description = "As input.format, where the file's name does not tell it.")
  private @Nullable String inputFormat;

  @Mixin private FormatOption format;

  @Option(
      names = "--print-job",
      description = "Print the job file that this stands for, and count nothing.")
  private boolean printJob;

  @Override
  public Integer call() throws Exception {
    if (time == null && !window.equals("all")) {
      throw new IllegalArgumentException("--window needs --time, the field with the events' time");
    }
    PrintWriter out = spec.commandLine().getOut();
    Job job = Job.ofText(jobFile(files));
    if (printJob) {
      out.print(jobFile(files));
      return ExitCode.OK;
    }
    if (files.contains(StandardInput.NAME)) {
      String copy = StandardInput.copy(System.in, job.input().format(), files);
      job =
          Job.ofText(
              jobFile(
                  files.stream()
                      .map(file -> file.equals(StandardInput.NAME) ? copy : file)
                      .toList()));
    }
    return new ForegroundRun(job, null, null, new Configuration())
        .run(format.printerOf(job, null, out), spec.commandLine().getErr());
  }

  private String jobFile(List<String> locations) {
    return line("zone", zone)
        + "input:\n  files: "
        + locations.stream().map(CountCommand::yaml).collect(joining(", ", "[", "]\n"))
        + line("  format", inputFormat)
        + (idType == null
            ? line("  id", id)
            : "  id: {field: %s, type: %s}\n".formatted(yaml(id), yaml(idType)))
        + line("  time", time)
        + "metrics:\n  count:\n"
        + line("    window", window.matches("\\d.*") ? "tumble(" + window + ")" : window)
        + line("    by", by.isEmpty() ? null : String.join(", ", by))
        + line("    where", where);
  }

  private static String line(String key, @Nullable String value) {
    return value == null ? "" : key + ": " + yaml(value) + "\n";
  }

  /** A JSON string is YAML too. */
  private static String yaml(String text) {
    if (text.matches("(?!(?i)null$)\\w[\\w./]*")) {
      return text;
    }
    String literal = text.replace("${", "$${");
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(literal)) + '"';
  }
}
