package io.headcount.cli.dashboard.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.Snapshot;

/**
 * One metric's rows at one moment, or in a long scan a little later. Each lookup costs one seek.
 * Not for concurrent use.
 */
public final class MetricRows implements AutoCloseable {
  private final int metric;
  private final ScanCopies copies;
  private final RocksDB db;
  private final Snapshot moment;
  private final KeyRange all;

  MetricRows(int metric, ScanCopies copies, RocksDB db) {
    this.copies = copies;
    this.metric = metric;
    this.db = db;
    moment = db.getSnapshot();
    all =
        new KeyRange(
            db,
            moment,
            RowBytes.prefix(metric, Long.MIN_VALUE, 0),
            RowBytes.prefix(metric + 1, Long.MIN_VALUE, 0));
  }

  /** A row of the last window that ends at or before the time. */
  public @Nullable StoredRow floor(long millis) {
    all.cursor.seekForPrev(RowBytes.prefix(metric, millis, Integer.MAX_VALUE));
    return current();
  }

  /** A row of the first window that ends at or after the time. */
  public @Nullable StoredRow ceiling(long millis) {
    all.cursor.seek(RowBytes.prefix(metric, millis, 0));
    return current();
  }

  /** A group's row, for a metric without {@code top}. */
  public @Nullable StoredRow find(WindowBounds window, int level, List<@Nullable String> group) {
    byte[] key = RowBytes.key(new RowKey(metric, window.end(), level, group, 0));
    all.cursor.seek(key);
    return all.hasRow() && Arrays.equals(all.cursor.key(), key) ? current() : null;
  }

  /** Visits a level's rows in a window, in the order of their groups or ranks. */
  public void scan(WindowBounds window, int level, Consumer<PackedRow> visitor) {
    copies.visit(RowBytes.prefix(metric, window.end(), level), moment, visitor);
  }

  /** The rows of a group's cohort, by period. */
  public List<PackedRow> periods(WindowBounds window, int level, List<@Nullable String> group) {
    byte[] key = RowBytes.key(new RowKey(metric, window.end(), level, group, 0));
    int shared = key.length - Integer.BYTES;
    List<PackedRow> rows = new ArrayList<>();
    for (all.cursor.seek(key); all.hasRow(); all.cursor.next()) {
      if (Arrays.mismatch(all.cursor.key(), Arrays.copyOf(key, shared)) != shared) {
        break;
      }
      rows.add(PackedRow.of(all.cursor.value()));
    }
    return rows;
  }

  /**
   * Visits the groups of every level, each as a row without values in its last window. An overlap's
   * pairs are not kept.
   */
  public void scanGroups(Consumer<PackedRow> visitor) {
    copies.visit(RowBytes.groupPrefix(metric), moment, visitor);
  }

  @Override
  public void close() {
    all.close();
    db.releaseSnapshot(moment);
  }

  private @Nullable StoredRow current() {
    return all.hasRow() ? PackedRow.of(all.cursor.value()).unpack() : null;
  }
}
