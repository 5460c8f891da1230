package io.headcount.api;

import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactionStyle;
import org.rocksdb.DBOptions;

/**
 * Lets RocksDB gather many files before it merges them, where its compaction style is universal.
 * Name it in {@code state.backend.rocksdb.options-factory}.
 *
 * <p>Each checkpoint flushes a file that spans all shards. By default RocksDB merges every four of
 * them into all that it already holds, and the next checkpoint must upload the result: hundreds of
 * bytes for each new id.
 */
public final class TieredCompaction implements RocksDBOptionsFactory {
  private static final long serialVersionUID = 1;
  private static final int SORTED_RUNS = 32;

  @Override
  public DBOptions createDBOptions(DBOptions current, Collection<AutoCloseable> toClose) {
    return current;
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions current, Collection<AutoCloseable> toClose) {
    return current.compactionStyle() != CompactionStyle.UNIVERSAL
        ? current
        : current
            .setLevel0FileNumCompactionTrigger(SORTED_RUNS)
            .setLevel0SlowdownWritesTrigger(2 * SORTED_RUNS)
            .setLevel0StopWritesTrigger(3 * SORTED_RUNS);
  }
}
