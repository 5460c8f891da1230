package io.headcount.bench.startup;

import io.headcount.bench.Launcher;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.traffic.Visits;
import io.headcount.it.services.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code ./headcount run} on a small file, from the command's start to its exit. */
@Command(
    name = "it/bench startup",
    mixinStandardHelpOptions = true,
    description = "Times ./headcount run on a small file.")
public final class StartupBenchmark implements Callable<Integer> {
  private static final String JOB =
      """
      name: startup
      input: {files: visits.jsonl, id: user_id, time: ts}
      metrics:
        hourly: {window: tumble(1h), by: [page]}
      """;

  @Option(names = "--events", description = "Default: ${DEFAULT-VALUE}.")
  private int events = 10_000;

  @Option(names = "--runs", description = "Default: ${DEFAULT-VALUE}.")
  private int runs = 5;

  @Option(names = "--seed", description = "Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  public static void main(String[] args) {
    System.exit(new CommandLine(new StartupBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create("startup")) {
      Traffic traffic = Traffic.of(events, Duration.ofHours(4));
      Visits visits = new Visits(traffic, seed);
      Files.write(
          scratch.dir().resolve("visits.jsonl"),
          LongStream.range(0, events)
              .mapToObj(i -> traffic.encoding().spell(visits.at(i), traffic.ids()))
              .toList());
      Path job = Files.writeString(scratch.dir().resolve("job.yaml"), JOB);
      Launcher headcount = new Launcher(scratch.dir(), Map.of());
      // The launcher may build on its first use.
      time(headcount, job);
      double[] seconds = new double[runs];
      for (int i = 0; i < runs; i++) {
        seconds[i] = time(headcount, job);
      }
      Arrays.sort(seconds);
      System.out.printf(
          "| events | rows | runs | median seconds | slowest |%n| --- | --- | --- | --- | --- |%n"
              + "| %,d | %,d | %d | %.2f | %.2f |%n",
          events, headcount.outLines().size(), runs, seconds[runs / 2], seconds[runs - 1]);
    }
    return 0;
  }

  private static double time(Launcher headcount, Path job)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    headcount.run(List.of("run", job.toString()));
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
