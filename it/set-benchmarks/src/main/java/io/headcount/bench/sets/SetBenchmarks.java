package io.headcount.bench.sets;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Prints stored sizes, then each JMH benchmark's median time beside its peer's. */
public final class SetBenchmarks {
  static final String HEADCOUNT = "headcount";
  static final String PEER = "roaring";

  private static final int ROUNDS = 3;
  private static final int MEASURED_MILLIS = 900;

  /** From one JVM to the next, the compiler makes the library's merge loop up to twice as slow. */
  private static final int REAL_SET_FORKS = 5;

  private SetBenchmarks() {}

  /** Each argument is a number of small sets or a folder of real sets' zips. */
  public static void main(String[] args) throws IOException, RunnerException {
    SplittableRandom random = new SplittableRandom(1);
    printSize(
        "1M ids below 50M",
        List.of(IdSet.of(random.longs(0, 50_000_000).distinct().limit(1_000_000).toArray())));
    printSize("1M random 64-bit ids", List.of(IdSet.of(random.longs(1_000_000).toArray())));
    for (String arg : args.length == 0 ? List.of("100000", "10000000") : Arrays.asList(args)) {
      if (arg.matches("\\d+")) {
        int rounds = Integer.parseInt(arg) > SmallSets.WARM_UP_SETS ? 1 : ROUNDS;
        compare(SmallSets.class, arg, arg + " small sets", rounds);
        continue;
      }
      try (Stream<Path> files = Files.list(Path.of(arg))) {
        for (Path zip : files.filter(file -> file.toString().endsWith(".zip")).sorted().toList()) {
          String name = zip.getFileName().toString();
          printSize(name, RealSets.read(zip).stream().map(RealSets::idSet).toList());
          compare(RealSets.class, zip.toString(), name, ROUNDS);
        }
      }
    }
  }

  static long checked(long count, long expected) {
    if (count != expected) {
      throw new IllegalStateException("counted %d ids, not %d".formatted(count, expected));
    }
    return count;
  }

  private static void printSize(String name, List<IdSet> sets) {
    double bytes = sets.stream().mapToLong(set -> IdSetFormat.toBytes(set).length).sum();
    long ids = sets.stream().mapToLong(IdSet::size).sum();
    System.out.printf("%-24s stored        %.3f bytes an id%n", name, bytes / (double) ids);
  }

  private static void compare(Class<?> benchmark, String input, String name, int rounds)
      throws RunnerException {
    for (String operation : List.of("union", "intersection")) {
      double ours = millis(benchmark, operation, input, HEADCOUNT, rounds);
      double peer = millis(benchmark, operation, input, PEER, rounds);
      System.out.printf(
          "%-24s %-13s headcount %10.4f ms   roaring %10.4f ms   %5.2fx%n",
          name, operation, ours, peer, peer / ours);
    }
  }

  private static double millis(
      Class<?> benchmark, String operation, String input, String side, int rounds)
      throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(benchmark.getSimpleName() + "." + operation)
                .param("input", input)
                .param("side", side)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(benchmark == RealSets.class ? REAL_SET_FORKS : 1)
                .jvmArgs("-Xms2g", "-Xmx2g", "-Xmn64m", "-XX:+UseParallelGC")
                .warmupIterations(1)
                .warmupTime(TimeValue.milliseconds(1200))
                .measurementIterations(rounds)
                .measurementTime(TimeValue.milliseconds(MEASURED_MILLIS / rounds))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle()
        .getPrimaryResult()
        .getStatistics()
        .getPercentile(50);
  }
}
