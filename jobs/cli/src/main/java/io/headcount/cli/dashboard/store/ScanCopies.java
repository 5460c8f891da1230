package io.headcount.cli.dashboard.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Snapshot;

/**
 * A {@link ScanCopy} of each of the last few long scans. Readers ask for copies, and the store's
 * writer makes them between two rows, so that none can miss a change.
 */
final class ScanCopies {
  private static final int MAX_COPIES = 16;

  /** A scan of fewer bytes is quick without a copy. */
  private static final int MIN_COPY_BYTES = 2 << 20;

  /** For the changes of all copies. One that is read with a quarter of this is made again. */
  private static final int MAX_CHANGE_BYTES = 32 << 20;

  private final RocksDB db;
  private final Path dir;

  /** By prefix. The least recently used comes first. */
  private final Map<ByteBuffer, ScanCopy> copies = new LinkedHashMap<>(16, 0.75f, true);

  private final Set<ByteBuffer> wanted = new LinkedHashSet<>();

  /** Whoever deletes the folder deletes the copies. */
  ScanCopies(RocksDB db, Path dir) {
    this.db = db;
    this.dir = dir;
  }

  /** Visits the rows under a key prefix, as they were at the moment or later. */
  void visit(byte[] prefix, Snapshot moment, Consumer<PackedRow> visitor) {
    try {
      if (visitCopy(prefix, visitor)) {
        return;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long bytes = 0;
    try (KeyRange range = KeyRange.under(db, moment, prefix)) {
      for (; range.hasRow(); range.cursor.next()) {
        byte[] row = range.cursor.value();
        bytes += row.length;
        visitor.accept(PackedRow.of(row));
      }
    }
    if (bytes >= MIN_COPY_BYTES) {
      want(prefix);
    }
  }

  /** The writer calls this after each write. */
  synchronized void changed(byte[] key) throws IOException, RocksDBException {
    long changeBytes = 0;
    ScanCopy covering = null;
    for (ScanCopy copy : copies.values()) {
      changeBytes += copy.changeBytes();
      covering = copy.covers(key) ? copy : covering;
    }
    if (covering != null && changeBytes > MAX_CHANGE_BYTES) {
      drop(covering);
    } else if (covering != null) {
      covering.change(key, db.get(key));
    }
  }

  /** The writer calls this when it has time. */
  void makeWanted() throws IOException {
    List<ByteBuffer> prefixes;
    synchronized (this) {
      prefixes = List.copyOf(wanted);
    }
    for (ByteBuffer prefix : prefixes) {
      make(prefix.array());
    }
  }

  /** For the writer. Returns whether the scan is long enough for its copy to be kept. */
  boolean make(byte[] prefix) throws IOException {
    ScanCopy copy;
    Path file = Files.createTempFile(dir, "scan", ".copy");
    try (KeyRange range = KeyRange.under(db, null, prefix)) {
      copy = new ScanCopy(prefix, range, file);
    } catch (IOException e) {
      Files.delete(file);
      throw e;
    }
    synchronized (this) {
      wanted.remove(ByteBuffer.wrap(prefix));
      ScanCopy old = copies.put(ByteBuffer.wrap(prefix), copy);
      if (old != null) {
        drop(old);
      }
      if (copy.rowBytes() < MIN_COPY_BYTES) {
        drop(copy);
        return false;
      }
      if (copies.size() > MAX_COPIES) {
        drop(copies.values().iterator().next());
      }
      return true;
    }
  }

  synchronized void clear() throws IOException {
    for (ScanCopy copy : List.copyOf(copies.values())) {
      drop(copy);
    }
  }

  private boolean visitCopy(byte[] prefix, Consumer<PackedRow> visitor) throws IOException {
    ScanCopy copy;
    FileChannel in;
    // An open file stays readable when the writer drops its copy.
    synchronized (this) {
      copy = copies.get(ByteBuffer.wrap(prefix));
      if (copy == null) {
        return false;
      }
      if (copy.changeBytes() > MAX_CHANGE_BYTES / 4) {
        want(prefix);
      }
      in = FileChannel.open(copy.file());
    }
    try (in) {
      copy.read(in, visitor);
    }
    return true;
  }

  private synchronized void want(byte[] prefix) {
    if (wanted.size() < MAX_COPIES) {
      wanted.add(ByteBuffer.wrap(prefix));
    }
  }

  private void drop(ScanCopy copy) throws IOException {
    copies.values().remove(copy);
    Files.delete(copy.file());
  }
}
