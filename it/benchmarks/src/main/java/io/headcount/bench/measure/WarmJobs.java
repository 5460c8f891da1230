package io.headcount.bench.measure;

import io.headcount.cli.Main;
import io.headcount.it.services.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Jobs that take turns over one file in this JVM, after a turn to warm up. The time of a job over
 * one record is taken off each, which leaves what its records cost.
 */
public final class WarmJobs {
  /** A job's median speed, and its rows. */
  public record Result(double eventsPerSecond, Tally.Counts counts) {}

  private WarmJobs() {}

  /** Each job file has {@code %s} in place of its input's name. */
  public static List<Result> race(List<String> jobs, int events, IntFunction<String> json, int runs)
      throws IOException {
    try (Scratch scratch = Scratch.create("jobs")) {
      Path all = Lines.write(scratch.dir().resolve("events.jsonl"), events, json);
      Path one = Lines.write(scratch.dir().resolve("one.jsonl"), 1, json);
      List<List<Double>> seconds =
          jobs.stream().<List<Double>>map(job -> new ArrayList<>()).toList();
      for (int turn = 0; turn < (runs + 1) * jobs.size(); turn++) {
        int job = turn % jobs.size();
        double start = time(jobs.get(job), one, job);
        seconds.get(job).add(time(jobs.get(job), all, job) - start);
      }
      List<Result> results = new ArrayList<>();
      for (int job = 0; job < jobs.size(); job++) {
        double median = Median.of(seconds.get(job).subList(1, runs + 1));
        results.add(new Result(events / median, Tally.ofJson(rows(all, job))));
      }
      return results;
    }
  }

  /** Runs a {@code headcount} command in this JVM, and throws unless it succeeds. */
  public static void execute(PrintWriter out, String... args) throws IOException {
    StringWriter err = new StringWriter();
    if (Main.execute(out, new PrintWriter(err), args) != 0) {
      throw new IOException(err.toString());
    }
  }

  private static double time(String yaml, Path input, int job) throws IOException {
    Path file =
        Files.writeString(input.resolveSibling("job.yaml"), yaml.formatted(input.getFileName()));

    try (var out = new PrintWriter(Files.newBufferedWriter(rows(input, job)))) {
      long startNanos = System.nanoTime();
      execute(out, "run", file.toString());
      return (System.nanoTime() - startNanos) / 1e9;
    }
  }

  private static Path rows(Path input, int job) {
    return input.resolveSibling("rows-" + job);
  }
}
