package io.headcount.internal.store;

import io.headcount.internal.wire.Chunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of chunks that only grows until it is deleted. The newest wait on the heap and the rest
 * are pages in state, so appending never reads and a short-lived log never reaches RocksDB.
 */
public final class Log {
  private static final int HEAP_BYTES_PER_CELL = 64;

  private final @Nullable Store store;
  final int shard;
  private final String owner;
  private final int kind;
  private final long time;

  List<Chunk> unwritten = List.of();
  boolean queued;
  int pages;
  long bytes;
  long cells;
  long compactBytes;

  /** Takes a log's chunks one by one. */
  @FunctionalInterface
  public interface Reader {
    void read(Chunk chunk) throws IOException;
  }

  Log(@Nullable Store store, int shard, String owner, int kind, long time) {
    this.store = store;
    this.shard = shard;
    this.owner = owner;
    this.kind = kind;
    this.time = time;
  }

  /** A log that stays on the heap and is no part of any state. */
  public static Log detached() {
    return new Log(null, 0, "", 0, 0);
  }

  public String owner() {
    return owner;
  }

  public int kind() {
    return kind;
  }

  public long time() {
    return time;
  }

  public long bytes() {
    return bytes;
  }

  /** Whether reading the log takes far more pages than its size needs. */
  public boolean isFragmented() {
    return pages > 256 + 32 * bytes / Store.PAGE_BYTES;
  }

  /** The size up to which the log is taken to hold few repeats. */
  public long compactBytes() {
    return compactBytes;
  }

  public void markCompact(long atBytes) {
    compactBytes = atBytes;
  }

  /** Roughly the most heap that the content can take once decoded. */
  public long weight() {
    return weight(bytes, cells);
  }

  public static long weightOf(Chunk chunk) {
    return weight(chunk.bytes().length, chunk.cells());
  }

  private static long weight(long bytes, long cells) {
    return 3 * bytes + HEAP_BYTES_PER_CELL * cells;
  }

  /** A log that was given only an empty chunk still comes back from a restore. */
  public void append(Chunk chunk) {
    if (unwritten.isEmpty()) {
      unwritten = new ArrayList<>(2);
    }
    unwritten.add(chunk);
    bytes += chunk.bytes().length;
    cells += chunk.cells();
    if (store != null) {
      store.appended(this, chunk);
    }
  }

  /** Reads the chunks that the log has now, in order, while the reader may append to any log. */
  public void read(Reader reader) throws IOException {
    int written = pages;
    List<Chunk> rest = List.copyOf(unwritten);
    for (int page = 0; store != null && page < written; page++) {
      store.readPage(this, page, reader);
    }
    for (Chunk chunk : rest) {
      reader.read(chunk);
    }
  }

  /** Removes every chunk; the log may be used again. */
  public void delete() {
    if (store != null) {
      store.delete(this);
    }
    unwritten = List.of();
    compactBytes = 0;
    bytes = 0;
    cells = 0;
  }
}
