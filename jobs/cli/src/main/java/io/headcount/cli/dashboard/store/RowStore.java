package io.headcount.cli.dashboard.store;

import io.headcount.api.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

/**
 * The latest row of every key, as a compacted topic would hold them. They are kept in a temporary
 * RocksDB, so memory does not grow with them. One thread may write while others read.
 */
public final class RowStore implements AutoCloseable {
  private static final long WRITE_BUFFER_BYTES = 8 << 20;

  private final List<Layout> layouts;
  private final RowParser parser;
  private final AtomicLongArray versions;
  private final Path dir;
  private final Options options;
  private final WriteOptions unlogged;
  private final RocksDB db;

  /** Makes an empty store for the rows of these metrics. */
  public RowStore(List<? extends Metric<?>> metrics) throws IOException {
    layouts =
        IntStream.range(0, metrics.size()).mapToObj(i -> Layout.of(i, metrics.get(i))).toList();
    parser = new RowParser(layouts);
    versions = new AtomicLongArray(layouts.size());
    RocksDB.loadLibrary();
    dir = Files.createTempDirectory("headcount-dashboard");
    // A bound on open files is also one on the indexes held in memory.
    options =
        new Options()
            .setCreateIfMissing(true)
            .setWriteBufferSize(WRITE_BUFFER_BYTES)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setMaxOpenFiles(64)
            .setAvoidFlushDuringShutdown(true);
    unlogged = new WriteOptions().setDisableWAL(true);
    try {
      db = RocksDB.open(options, dir.toString());
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  public List<Layout> layouts() {
    return layouts;
  }

  /** Adds the row that this JSON holds, in place of any with its key. */
  public void put(byte[] json) throws IOException, ForeignRecordException {
    RowParser.Entry entry = parser.row(json);
    try {
      db.put(unlogged, RowBytes.key(entry.key()), RowBytes.value(entry.row()));
    } catch (RocksDBException e) {
      throw failure(e);
    }
    versions.incrementAndGet(entry.key().metric());
  }

  /** Removes the row that has this Kafka key. */
  public void remove(byte[] keyJson) throws IOException, ForeignRecordException {
    RowKey key = parser.key(keyJson);
    try {
      db.delete(unlogged, RowBytes.key(key));
    } catch (RocksDBException e) {
      throw failure(e);
    }
    versions.incrementAndGet(key.metric());
  }

  /** Removes every row. */
  public void clear() throws IOException {
    try {
      db.deleteRange(unlogged, new byte[0], RowBytes.prefix(layouts.size(), 0, 0));
    } catch (RocksDBException e) {
      throw failure(e);
    }
    layouts.forEach(layout -> versions.incrementAndGet(layout.index()));
  }

  /** A number that changes whenever the metric's rows do. */
  public long version(Layout layout) {
    return versions.get(layout.index());
  }

  /** The metric's rows as they are now. Close the result before the store. */
  public MetricRows read(Layout layout) {
    return new MetricRows(layout.index(), db);
  }

  @Override
  public void close() throws IOException {
    db.close();
    unlogged.close();
    options.close();
    FileUtils.deleteDirectory(dir.toFile());
  }

  private IOException failure(RocksDBException e) {
    return new IOException("cannot keep rows in %s: %s".formatted(dir, e.getMessage()), e);
  }
}
