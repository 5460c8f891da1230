package io.headcount.internal.store;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.store.IndexBlock.Field;
import java.io.IOException;

/**
 * The address of a list of chunks that only grows until it is deleted. The newest wait on the heap
 * and the rest are pages in state, so appending never reads a page and a short-lived log never
 * reaches RocksDB. An address may be kept or dropped at will.
 */
public record Log(Series series, long time) {
  /** Takes a log's chunks one by one. */
  @FunctionalInterface
  public interface Reader {
    void read(Chunk chunk) throws IOException;
  }

  public static long weightOf(Chunk chunk) {
    return weightOf(chunk.bytes().length, chunk.cells());
  }

  /** Roughly the most heap that chunks can take once decoded. */
  static long weightOf(long bytes, long cells) {
    return 3 * bytes + 64 * cells;
  }

  public long bytes() {
    return get(Field.BYTES);
  }

  public long weight() {
    return weightOf(bytes(), get(Field.CELLS));
  }

  /** Whether reading the log takes far more pages than its size needs. */
  public boolean isFragmented() {
    return get(Field.PAGES) > 256 + 32 * bytes() / LogPages.PAGE_BYTES;
  }

  /** The same, by the stricter measure for a log that every correction reads. */
  public boolean isPatchy() {
    return get(Field.PAGES) > 8 + 8 * bytes() / LogPages.PAGE_BYTES;
  }

  /** The size up to which the log is taken to hold few repeats. */
  public long compactBytes() {
    return get(Field.COMPACT_BYTES);
  }

  public void markCompact(long atBytes) {
    if (series.has(time)) {
      add(Field.COMPACT_BYTES, atBytes - compactBytes());
    }
  }

  /** A log that was given only an empty chunk still exists, and comes back from a restore. */
  public void append(Chunk chunk) {
    add(Field.BYTES, chunk.bytes().length);
    add(Field.CELLS, chunk.cells());
    series.content.append(this, chunk);
  }

  /** Reads the chunks that the log has now, in order, while the reader may append to any log. */
  public void read(Reader reader) throws IOException {
    series.content.read(this, reader);
  }

  /** Removes every chunk; the log may be used again. */
  public void delete() {
    series.content.delete(this);
    series.unlist(time);
  }

  long get(Field field) {
    return series.valueOf(time, field);
  }

  void add(Field field, long amount) {
    series.add(time, field, amount);
  }
}
