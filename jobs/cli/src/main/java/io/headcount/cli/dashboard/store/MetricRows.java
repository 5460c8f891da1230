package io.headcount.cli.dashboard.store;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** One metric's rows at one moment. Each lookup costs one seek. Not for concurrent use. */
public final class MetricRows implements AutoCloseable {
  private final int metric;
  private final Slice lowerBound;
  private final Slice upperBound;
  private final ReadOptions options;
  private final RocksIterator cursor;

  MetricRows(int metric, RocksDB db) {
    this.metric = metric;
    lowerBound = new Slice(RowBytes.prefix(metric, Long.MIN_VALUE, 0));
    upperBound = new Slice(RowBytes.prefix(metric + 1, Long.MIN_VALUE, 0));
    options = new ReadOptions().setIterateLowerBound(lowerBound).setIterateUpperBound(upperBound);
    cursor = db.newIterator(options);
  }

  /** A row of the last window that ends at or before the time. */
  public @Nullable StoredRow floor(long millis) {
    cursor.seekForPrev(RowBytes.prefix(metric, millis, Integer.MAX_VALUE));
    return current();
  }

  /** A row of the first window that ends at or after the time. */
  public @Nullable StoredRow ceiling(long millis) {
    cursor.seek(RowBytes.prefix(metric, millis, 0));
    return current();
  }

  /** A group's row, for a metric without {@code top}. */
  public @Nullable StoredRow find(Window window, int level, List<@Nullable String> group) {
    byte[] key = RowBytes.key(new RowKey(metric, window.end(), level, group, 0));
    cursor.seek(key);
    return isAt(key) ? current() : null;
  }

  /** Visits a level's rows in a window, in the order of their groups or ranks. */
  public void scan(Window window, int level, Consumer<StoredRow> visitor) {
    byte[] prefix = RowBytes.prefix(metric, window.end(), level);
    for (cursor.seek(prefix); isAt(prefix); cursor.next()) {
      visitor.accept(RowBytes.row(cursor.value()));
    }
  }

  @Override
  public void close() {
    cursor.close();
    options.close();
    lowerBound.close();
    upperBound.close();
  }

  private @Nullable StoredRow current() {
    return cursor.isValid() ? RowBytes.row(cursor.value()) : null;
  }

  private boolean isAt(byte[] prefix) {
    if (!cursor.isValid()) {
      return false;
    }
    int mismatch = Arrays.mismatch(cursor.key(), prefix);
    return mismatch < 0 || mismatch == prefix.length;
  }
}
