package io.headcount.internal.store;

import io.headcount.internal.plan.Shards;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.Varints;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/**
 * The {@link Log}s of one operator, over its keyed state. A page is written once and never changed,
 * so an incremental checkpoint holds only what was appended. There is no index: a restore reads the
 * pages' names, {@code KIND/TIME/PAGE/OWNER}, and their heads.
 *
 * <pre>
 * version  u8      1
 * bytes    varint  in all chunks
 * cells    varint  in all chunks
 * for each chunk:
 *   cells  varint
 *   size   varint
 *   body   bytes
 * </pre>
 */
public final class Store {
  private static final int VERSION = 1;

  /** RocksDB's map iterator holds 128 values at once, so they stay small. */
  static final int PAGE_BYTES = 128 << 10;

  private static final int HEAP_BYTES_PER_CHUNK = 96;

  private final Pages pages;
  private final long budgetBytes;
  private final ByteWriter page = new ByteWriter();
  private final Queue<Log> queue = new ArrayDeque<>();
  private long unwrittenBytes;
  private int unwrittenLogs;
  private long stateBytes;

  /** The operator must be keyed by {@link Shards#key}, and call {@link #flush} in each snapshot. */
  public Store(AbstractStreamOperator<?> operator, Shards shards, long budgetBytes) {
    this.pages = new Pages(operator, shards);
    this.budgetBytes = budgetBytes;
  }

  /** The shards that this task owns. */
  public KeyGroupRange shards() {
    return pages.shards();
  }

  /** A new, empty log. The caller sees to it that no other live log has the same four values. */
  public Log create(int shard, String owner, int kind, long time) {
    return new Log(this, shard, owner, kind, time);
  }

  /** The logs that a shard has in state. Call it once, before any other use of the shard. */
  public Collection<Log> restore(int shard) throws IOException {
    Map<String, Log> logs = new HashMap<>();
    for (Map.Entry<String, byte[]> entry : pages.all(shard)) {
      String[] name = entry.getKey().split("/", 4);
      Log log =
          logs.computeIfAbsent(
              name[0] + '/' + name[1] + '/' + name[3],
              key -> create(shard, name[3], Integer.parseInt(name[0]), Long.parseLong(name[1])));
      ByteBuffer head = open(entry.getValue());
      long bytes = Varints.read(head);
      log.pages++;
      log.bytes += bytes;
      log.compactBytes = log.bytes / 2;
      log.cells += Varints.read(head);
      stateBytes += bytes;
    }
    return logs.values();
  }

  /** Writes every chunk that waits on the heap. */
  public void flush() {
    while (!queue.isEmpty()) {
      writeNext();
    }
  }

  /** The size of all logs, written or not. */
  public long bytes() {
    return stateBytes;
  }

  void appended(Log log, Chunk chunk) {
    stateBytes += chunk.bytes().length;
    unwrittenBytes += chunk.bytes().length + HEAP_BYTES_PER_CHUNK;
    if (log.unwritten.size() == 1) {
      unwrittenLogs++;
    }
    if (!log.queued) {
      log.queued = true;
      queue.add(log);
    }
    // The longest waiting go first, and the rest may yet be deleted unwritten.
    while (unwrittenBytes > budgetBytes) {
      writeNext();
    }
    if (queue.size() > 2 * unwrittenLogs + 1024) {
      queue.forEach(waiting -> waiting.queued = !waiting.unwritten.isEmpty());
      queue.removeIf(waiting -> !waiting.queued);
    }
  }

  void readPage(Log log, int number, Log.Reader reader) throws IOException {
    ByteBuffer in = open(pages.get(log.shard, name(log, number)));
    Varints.read(in);
    Varints.read(in);
    while (in.hasRemaining()) {
      reader.read(Chunk.read(in));
    }
  }

  void delete(Log log) {
    stateBytes -= log.bytes;
    takeUnwritten(log);
    while (log.pages > 0) {
      pages.remove(log.shard, name(log, --log.pages));
    }
  }

  private void writeNext() {
    Log log = queue.remove();
    log.queued = false;
    List<Chunk> chunks = takeUnwritten(log);
    for (int from = 0, to = 0; from < chunks.size(); from = to) {
      long bytes = 0;
      long cells = 0;
      for (; to < chunks.size() && bytes < PAGE_BYTES; to++) {
        bytes += chunks.get(to).bytes().length;
        cells += chunks.get(to).cells();
      }
      page.varint(VERSION).varint(bytes).varint(cells);
      chunks.subList(from, to).forEach(chunk -> chunk.write(page));
      pages.put(log.shard, name(log, log.pages++), page.take());
    }
  }

  private List<Chunk> takeUnwritten(Log log) {
    List<Chunk> chunks = log.unwritten;
    log.unwritten = List.of();
    for (Chunk chunk : chunks) {
      unwrittenBytes -= chunk.bytes().length + HEAP_BYTES_PER_CHUNK;
    }
    unwrittenLogs -= chunks.isEmpty() ? 0 : 1;
    return chunks;
  }

  private static ByteBuffer open(byte[] page) throws IOException {
    if (page[0] != VERSION) {
      throw new IOException(
          "this release reads version %d of its state, but found version %d"
              .formatted(VERSION, page[0]));
    }
    return ByteBuffer.wrap(page).position(1);
  }

  private static String name(Log log, int number) {
    return log.kind() + "/" + log.time() + "/" + number + "/" + log.owner();
  }
}
