package io.headcount.cli.check;

import io.headcount.job.Job;
import io.headcount.job.clickhouse.ClickHouseOutput;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headcount check}. */
@Command(
    name = "check",
    description = {
      "Validate a job file and try it on the first records of its input.",
      "Shows how records decode, which fields never appear and which sets never match. Writes to no output."
    },
    footer = {"%nExample:", "  headcount check docs/examples/shop.yaml --records 5000"})
public final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "JOB", description = "The job file.")
  private String jobFile;

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "How many records to try; 0 checks only the file. Default: ${DEFAULT-VALUE}.")
  private int records = 1_000;

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description = "Try this file or folder instead, and leave the outputs unchecked.")
  private @Nullable String input;

  @Override
  public Integer call() throws Exception {
    if (records < 0) {
      throw new IllegalArgumentException("--records may not be negative, but was " + records);
    }
    PrintWriter out = spec.commandLine().getOut();
    Job job = input == null ? Job.load(jobFile) : Job.trial(jobFile, input);
    int metrics = job.metrics().size();
    out.printf("%s is valid: %d metric%s%n", jobFile, metrics, metrics == 1 ? "" : "s");
    if (records == 0) {
      return ExitCode.OK;
    }
    Sample sample = new Sample(job);
    job.input().sample(job.fields(), records, sample::add);
    sample.report(out);
    ClickHouseOutput clickhouse = job.outputs().clickhouse();
    if (clickhouse != null) {
      clickhouse.sink().check();
      out.println("ClickHouse answers, and any tables that it has fit");
    }
    var failure = sample.failure();
    failure.ifPresent(reason -> spec.commandLine().getErr().println("error: " + reason));
    return failure.isPresent() ? ExitCode.SOFTWARE : ExitCode.OK;
  }
}
