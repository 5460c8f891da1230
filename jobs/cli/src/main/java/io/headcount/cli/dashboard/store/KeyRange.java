package io.headcount.cli.dashboard.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/** A cursor between two keys, and the native objects that must outlive it. */
final class KeyRange implements AutoCloseable {
  final RocksIterator cursor;

  private final Slice lowerBound;
  private final Slice upperBound;
  private final ReadOptions options;

  /** Without a snapshot it has the rows of now. */
  KeyRange(RocksDB db, @Nullable Snapshot moment, byte[] from, byte[] to) {
    lowerBound = new Slice(from);
    upperBound = new Slice(to);
    options = new ReadOptions().setSnapshot(moment);
    cursor =
        db.newIterator(options.setIterateLowerBound(lowerBound).setIterateUpperBound(upperBound));
  }

  /** The keys that open with these bytes, with the cursor on the first. */
  static KeyRange under(RocksDB db, @Nullable Snapshot moment, byte[] prefix) {
    KeyRange range = new KeyRange(db, moment, prefix, RowBytes.after(prefix));
    range.cursor.seekToFirst();
    return range;
  }

  /** Whether the cursor is on a row. To RocksDB's cursor, a failed read looks like the end. */
  boolean hasRow() {
    if (cursor.isValid()) {
      return true;
    }
    try {
      cursor.status();
    } catch (RocksDBException e) {
      throw new UncheckedIOException(new IOException("cannot read rows: " + e.getMessage(), e));
    }
    return false;
  }

  @Override
  public void close() {
    cursor.close();
    options.close();
    lowerBound.close();
    upperBound.close();
  }
}
