package io.headcount.cli.dashboard.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows under a key prefix as a flat file, and on the heap those that have changed since.
 * Reading it is many times faster than calling RocksDB for each row. One thread may note changes
 * while others read.
 *
 * <pre>
 * file   blocks
 * block  its rows, and then their keys, which are read only if a change falls among them
 * row    i32 length, and a {@link PackedRow}
 * key    i32 length, and its bytes
 * </pre>
 */
final class ScanCopy {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final int BYTES_PER_CHANGE = 80;
  private static final byte[] GONE = new byte[0];

  private final byte[] prefix;
  private final Path file;
  private final List<Block> blocks = new ArrayList<>();
  private final NavigableMap<byte[], byte[]> changes =
      new ConcurrentSkipListMap<>(Arrays::compareUnsigned);
  private long rowBytes;
  private long changeBytes;

  private record Block(int rowBytes, int keyBytes, byte[] lastKey) {}

  /** Writes the rest of the range's rows to the file. */
  ScanCopy(byte[] prefix, KeyRange range, Path file) throws IOException {
    this.prefix = prefix;
    this.file = file;
    ByteBuffer rows = ByteBuffer.allocate(2 * BLOCK_BYTES);
    ByteBuffer keys = ByteBuffer.allocate(2 * BLOCK_BYTES);
    try (OutputStream out = Files.newOutputStream(file)) {
      while (range.hasRow()) {
        byte[] key = range.cursor.key();
        rows = append(range.cursor.value(), rows);
        keys = append(key, keys);
        range.cursor.next();
        if (rows.position() >= BLOCK_BYTES || !range.hasRow()) {
          out.write(rows.array(), 0, rows.position());
          out.write(keys.array(), 0, keys.position());
          blocks.add(new Block(rows.position(), keys.position(), key));
          rowBytes += rows.position();
          rows.clear();
          keys.clear();
        }
      }
    }
  }

  Path file() {
    return file;
  }

  /** The size of the rows in the file. */
  long rowBytes() {
    return rowBytes;
  }

  /** About how much heap the changes take. Not for use during a {@link #change}. */
  long changeBytes() {
    return changeBytes;
  }

  boolean covers(byte[] key) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }

  /** Notes a key's new row, or null for its removal. */
  void change(byte[] key, byte @Nullable [] row) {
    byte[] now = row == null ? GONE : row;
    byte[] old = changes.put(key, now);
    changeBytes += now.length;
    changeBytes += old == null ? key.length + BYTES_PER_CHANGE : -old.length;
  }

  /** Visits the rows in the order of their keys, from the file as it was just opened. */
  void read(FileChannel in, Consumer<PackedRow> visitor) throws IOException {
    Merge merge = new Merge(visitor);
    ByteBuffer bytes = ByteBuffer.allocate(0);
    long position = 0;
    for (Block block : blocks) {
      boolean changed = merge.hasChangeUpTo(block.lastKey(), 0, block.lastKey().length);
      int length = block.rowBytes() + (changed ? block.keyBytes() : 0);
      bytes = length > bytes.capacity() ? ByteBuffer.allocate(2 * length) : bytes.clear();
      for (bytes.limit(length); bytes.hasRemaining(); ) {
        if (in.read(bytes, position + bytes.position()) < 0) {
          throw new EOFException(file + " was cut short");
        }
      }
      if (changed) {
        merge.visitWithChanges(bytes, block.rowBytes());
      } else {
        visitAll(bytes, visitor);
      }
      position += block.rowBytes() + block.keyBytes();
    }
    merge.finish();
  }

  private static void visitAll(ByteBuffer rows, Consumer<PackedRow> visitor) {
    for (int at = 0, length; at < rows.limit(); at += Integer.BYTES + length) {
      length = rows.getInt(at);
      visitor.accept(new PackedRow(rows, at + Integer.BYTES, length));
    }
  }

  private static ByteBuffer append(byte[] bytes, ByteBuffer to) {
    int length = Integer.BYTES + bytes.length;
    ByteBuffer out =
        to.remaining() >= length ? to : ByteBuffer.allocate(to.capacity() + length).put(to.flip());
    return out.putInt(bytes.length).put(bytes);
  }

  /** One reader's way through the changes. */
  private final class Merge {
    private final Consumer<PackedRow> visitor;
    private final Iterator<Map.Entry<byte[], byte[]>> rest = changes.entrySet().iterator();
    private byte[] key = RowBytes.end();
    private byte[] row = GONE;

    Merge(Consumer<PackedRow> visitor) {
      this.visitor = visitor;
      visitChange();
    }

    boolean hasChangeUpTo(byte[] bytes, int from, int to) {
      return Arrays.compareUnsigned(key, 0, key.length, bytes, from, to) <= 0;
    }

    void visitWithChanges(ByteBuffer block, int keysAt) {
      for (int rowAt = 0, keyAt = keysAt; rowAt < keysAt; ) {
        int rowLength = block.getInt(rowAt);
        int keyStart = keyAt + Integer.BYTES;
        keyAt = keyStart + block.getInt(keyAt);
        boolean replaced = false;
        while (hasChangeUpTo(block.array(), keyStart, keyAt)) {
          replaced = Arrays.equals(key, 0, key.length, block.array(), keyStart, keyAt);
          visitChange();
        }
        if (!replaced) {
          visitor.accept(new PackedRow(block, rowAt + Integer.BYTES, rowLength));
        }
        rowAt += Integer.BYTES + rowLength;
      }
    }

    void finish() {
      while (covers(key)) {
        visitChange();
      }
    }

    /** Moves on to the next change, or to a key beyond all. */
    private void visitChange() {
      if (row.length > 0) {
        visitor.accept(PackedRow.of(row));
      }
      Map.Entry<byte[], byte[]> next =
          rest.hasNext() ? rest.next() : Map.entry(RowBytes.end(), GONE);
      key = next.getKey();
      row = next.getValue();
    }
  }
}
