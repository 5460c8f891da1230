package io.headcount.internal.store;

import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.Varints;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Chunks that wait for their time, in one shard. A few hundred times get a log each. Past that, as
 * when a file holds years of minutes, chunks go to coarse logs of a thousand steps, each behind its
 * time as a signed varint, and are sorted out when their turn nears. Uses the log kinds 0 and 1.
 */
public final class Agenda {
  /** The kind of a log that holds the chunks of one time. */
  public static final int EXACT = 0;

  private static final int COARSE = 1;
  private static final int MAX_EXACT_LOGS = 512;
  private static final int STEPS_PER_COARSE_LOG = 1024;

  private final Store store;
  private final int shard;
  private final String owner;
  private final long coarseMillis;
  private final NavigableMap<Long, Log> exact = new TreeMap<>();
  private final NavigableMap<Long, Log> coarse = new TreeMap<>();

  public Agenda(Store store, int shard, String owner, long stepMillis) {
    this.store = store;
    this.shard = shard;
    this.owner = owner;
    this.coarseMillis = stepMillis * STEPS_PER_COARSE_LOG;
  }

  /** Takes a restored log if it is of an agenda's kinds. */
  public boolean adopt(Log log) {
    boolean mine = log.kind() == EXACT || log.kind() == COARSE;
    if (mine) {
      (log.kind() == EXACT ? exact : coarse).put(log.time(), log);
    }
    return mine;
  }

  /** Returns the time's own log, or null if the chunk went to a coarse one. */
  public @Nullable Log add(long time, Chunk chunk) {
    if (exact.size() < MAX_EXACT_LOGS || exact.containsKey(time)) {
      Log log = log(exact, EXACT, time);
      log.append(chunk);
      return log;
    }
    ByteWriter timed = new ByteWriter().signed(time);
    chunk.write(timed);
    log(coarse, COARSE, time - Math.floorMod(time, coarseMillis))
        .append(new Chunk(timed.take(), chunk.cells()));
    return null;
  }

  /**
   * The first time that has chunks, if it is before {@code limit}; its log then has them all.
   * Otherwise a time from {@code limit} up to the first, or {@link Long#MAX_VALUE} if there is
   * none.
   */
  public long first(long limit) throws IOException {
    while (!coarse.isEmpty() && coarse.firstKey() < limit && coarse.firstKey() <= firstOf(exact)) {
      Log mixed = coarse.pollFirstEntry().getValue();
      mixed.read(
          timed -> {
            ByteBuffer in = timed.buffer();
            log(exact, EXACT, Varints.readSigned(in)).append(Chunk.read(in));
          });
      mixed.delete();
    }
    return Math.min(firstOf(exact), firstOf(coarse));
  }

  /** The logs that are sorted out, by time. A caller that removes one must delete it. */
  public NavigableMap<Long, Log> logs() {
    return exact;
  }

  /** Whether {@link #logs} has every chunk. */
  public boolean isSortedOut() {
    return coarse.isEmpty();
  }

  private Log log(NavigableMap<Long, Log> logs, int kind, long time) {
    return logs.computeIfAbsent(time, key -> store.create(shard, owner, kind, time));
  }

  private static long firstOf(NavigableMap<Long, Log> logs) {
    return logs.isEmpty() ? Long.MAX_VALUE : logs.firstKey();
  }
}
