package io.headcount.bench.throughput;

import io.headcount.bench.workloads.Workload;
import io.headcount.bench.workloads.Workloads;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that shape a run. Each run's JVM is given them again. */
final class Options {
  @Option(names = "--seed", description = "Fixes the events. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Option(
      names = "--scale",
      description = "Multiplies the number of events. Default: ${DEFAULT-VALUE}.")
  double scale = 1;

  @Option(
      names = "--checkpoints",
      paramLabel = "N",
      description =
          "Takes N checkpoints at even places in generated input, and not one every 10 s, so"
              + " that checkpoint bytes compare.")
  @Nullable Integer checkpoints;

  @Option(
      names = "--flink",
      paramLabel = "KEY=VALUE",
      description = "A Flink option for every contender. May be repeated.")
  Map<String, String> flink = new LinkedHashMap<>();

  /** A command line that reads contenders and sources as they are printed. */
  static CommandLine commandLine(Object command) {
    return new CommandLine(command).setCaseInsensitiveEnumValuesAllowed(true);
  }

  /** The workloads of this name, changed by these options. */
  List<Workload> workloads(String name) {
    return Workloads.named(name).stream()
        .map(workload -> workload.scaled(scale))
        .map(workload -> checkpoints == null ? workload : workload.checkpoints(checkpoints))
        .toList();
  }

  List<String> arguments() {
    List<String> arguments = new ArrayList<>(List.of("--seed=" + seed, "--scale=" + scale));
    if (checkpoints != null) {
      arguments.add("--checkpoints=" + checkpoints);
    }
    flink.forEach((key, value) -> arguments.add("--flink=" + key + "=" + value));
    return arguments;
  }
}
