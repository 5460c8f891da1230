package io.headcount.job.compile;

import io.headcount.api.NeededOptions;
import io.headcount.api.TieredCompaction;
import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;

/**
 * A job's Flink options: those that it needs, the job file's, then the cluster's own, then
 * Headcount's defaults.
 */
public final class FlinkOptions {
  private static final NeededOptions NEEDED =
      NeededOptions.OF_COUNTING
          .and(PipelineOptions.OPERATOR_CHAINING, true, "decoded events cannot leave their task")
          .and(
              CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH,
              true,
              "the last rows and files would never be committed");

  private final ReadableConfig cluster;
  private final Configuration options;

  private FlinkOptions(ReadableConfig cluster, Configuration file) {
    this.cluster = cluster;
    check(file);
    this.options = new Configuration(file);
    options.addAll(NEEDED.values());
  }

  /** Refuses a job file's options if they ask for what would make its counts wrong. */
  public static void check(Configuration file) {
    NEEDED.check(file);
  }

  /** Refuses an endless job whose state would be gone after a cancel or a crash. */
  public static void checkDurable(ReadableConfig cluster, Configuration file) {
    if (!hasCheckpointFolder(cluster, file)) {
      throw new IllegalArgumentException(
          ("a job on endless input needs a checkpoint folder, or a cancel would lose all its state."
                  + " Set %s to a durable location, in the configuration of the cluster and its"
                  + " client or under the job file's flink key")
              .formatted(CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()));
    }
  }

  /** The options to lay over the cluster's. */
  public static Configuration over(ReadableConfig cluster, Configuration file, boolean bounded) {
    return new FlinkOptions(cluster, file)
        .orElse(PipelineOptions.OBJECT_REUSE, true)
        .orElse(PipelineOptions.GENERIC_TYPES, false)
        .orElse(StateBackendOptions.STATE_BACKEND, "rocksdb")
        .orElse(RocksDBConfigurableOptions.COMPACTION_STYLE, CompactionStyle.UNIVERSAL)
        .orElse(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true)
        // Flink's build of Snappy, its default, takes several times as long.
        .orElse(
            RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL,
            List.of(CompressionType.LZ4_COMPRESSION))
        .orElse(RocksDBOptions.OPTIONS_FACTORY, TieredCompaction.class.getName())
        .orElse(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(10))
        .orElse(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
        .orElse(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            !bounded && hasCheckpointFolder(cluster, file)
                ? ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION
                : ExternalizedCheckpointRetention.NO_EXTERNALIZED_CHECKPOINTS)
        // The end of bounded input fires every open window, which can outlast many checkpoints.
        .orElse(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, bounded ? 100 : 3)
        .options;
  }

  private static boolean hasCheckpointFolder(ReadableConfig cluster, Configuration file) {
    return cluster.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY).isPresent()
        || file.contains(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
  }

  private <T> FlinkOptions orElse(ConfigOption<T> option, T value) {
    if (!options.contains(option) && cluster.getOptional(option).isEmpty()) {
      options.set(option, value);
    }
    return this;
  }
}
