package io.headcount.bench.throughput;

import io.headcount.bench.workloads.Workload;
import java.nio.file.Path;
import java.util.List;

/**
 * What one contender is given for one run.
 *
 * @param servers Kafka's address; empty for generated input
 * @param clickHouse ClickHouse's section of a job file; empty unless the workload has stores
 * @param folder an empty folder for state and results; its name is unique within the command
 */
record Run(
    Workload workload,
    Feed feed,
    long seed,
    String servers,
    String input,
    String clickHouse,
    Path folder) {

  /** Names the job and its outputs. */
  String name() {
    return folder.getFileName().toString();
  }

  Path standardOutput() {
    return folder.resolve("stdout");
  }

  Path measurement() {
    return folder.resolve("measurement.json");
  }

  /** This run as {@link Trial} reads it. */
  List<String> arguments() {
    return List.of(
        "--workload=" + workload.name(),
        "--source=" + feed,
        "--servers=" + servers,
        "--input=" + input,
        "--clickhouse=" + clickHouse,
        "--folder=" + folder);
  }
}
