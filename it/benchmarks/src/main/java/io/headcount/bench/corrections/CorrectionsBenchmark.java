package io.headcount.bench.corrections;

import static java.util.Objects.requireNonNull;

import io.headcount.bench.measure.Table;
import io.headcount.bench.throughput.Comparison;
import io.headcount.bench.throughput.Measurement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

/** Measures what corrections cost, with and without late events. */
@Command(
    name = "it/bench corrections",
    mixinStandardHelpOptions = true,
    description =
        "Runs workloads with corrections off, by default, and with one event in a hundred up to"
            + " three days late, each in a fresh JVM with a 1 GB heap and three checkpoints. Fails"
            + " unless the last rows equal those of a run that waits for the late events. Other"
            + " options are those of it/bench, as --scale=0.5.")
public final class CorrectionsBenchmark implements Callable<Integer> {
  private static final List<String> WITH_LATE_EVENTS = List.of("daily", "daily-4d", "retention");

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Some of daily, daily-4d, retention, small and top. Default: ${DEFAULT-VALUE}.")
  private List<String> names = new ArrayList<>(List.of("daily", "retention", "small"));

  @Option(names = "--runs", description = "The median counts. Default: ${DEFAULT-VALUE}.")
  private int runs = 3;

  @Unmatched private List<String> options = new ArrayList<>();

  private final Table table =
      new Table(
          "workload | seconds | CPU seconds | speed beside off | rows | sent again | state, MB");

  public static void main(String[] args) {
    System.exit(new CommandLine(new CorrectionsBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (options.stream().noneMatch(option -> option.startsWith("--checkpoints"))) {
      options.add("--checkpoints=3");
    }
    boolean right = true;
    for (String name : names) {
      right &= compare(name);
    }
    return right ? 0 : 1;
  }

  private boolean compare(String name) throws Exception {
    boolean late = WITH_LATE_EVENTS.contains(name);
    List<String> variants = List.of(name + "-off", name, name + "-late").subList(0, late ? 3 : 2);
    Map<String, List<Measurement>> all = new LinkedHashMap<>();
    for (int round = 0; round < runs; round++) {
      for (String variant : variants) {
        all.computeIfAbsent(variant, first -> new ArrayList<>())
            .add(Comparison.once(variant, options));
      }
    }
    Map<String, Measurement> medians = new LinkedHashMap<>();
    all.forEach(
        (variant, results) -> {
          results.sort(Comparator.comparingDouble(result -> result.cost().seconds()));
          medians.put(variant, results.get(runs / 2));
        });
    Measurement off = requireNonNull(medians.get(name + "-off"));
    medians.forEach((variant, result) -> print(variant, result, off));
    boolean right = agree(requireNonNull(all.get(name + "-off")), off);
    right &= agree(requireNonNull(all.get(name)), off);
    if (late) {
      Measurement waiting = Comparison.once(name + "-late-off", options);
      right &= agree(requireNonNull(all.get(name + "-late")), waiting);
    }
    if (!right) {
      System.out.println("FAILED " + name + ": the rows differ from those without corrections");
    }
    return right;
  }

  private static boolean agree(List<Measurement> results, Measurement expected) {
    return results.stream().allMatch(result -> result.counts().equals(expected.counts()));
  }

  private void print(String variant, Measurement result, Measurement off) {
    table.row(
        "%s | %.2f | %.1f | %.0f%% | %,d | %,d | %.1f",
        variant,
        result.cost().seconds(),
        result.cost().cpuSeconds(),
        100 * off.cost().seconds() / result.cost().seconds(),
        result.counts().rows(),
        result.revisedRows(),
        result.checkpoints().stream().mapToLong(each -> each.stateBytes()).max().orElse(0) / 1e6);
  }
}
