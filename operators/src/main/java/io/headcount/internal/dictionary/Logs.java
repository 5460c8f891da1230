package io.headcount.internal.dictionary;

import io.headcount.api.DictionaryBlock;
import io.headcount.api.DictionaryLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Keeps a task's dictionary and the outputs' logs equal, so that outside the job a string has one
 * integer and an integer one string. Each shard's blocks form a chain; of two chains, one must be
 * the beginning of the other, and the shorter is then extended.
 */
final class Logs implements AutoCloseable {
  private static final int APPEND_BYTES = 8 << 20;
  private static final int NOT_OWNED = Integer.MAX_VALUE;

  /** An open log, and how many of each shard's blocks it holds. */
  private record Open(DictionaryLog log, DictionaryLog.Session session, int[] held) {}

  private final Dictionary dictionary;
  private final int shards;
  private final List<Open> logs = new ArrayList<>();

  Logs(Dictionary dictionary, int shards) {
    this.dictionary = dictionary;
    this.shards = shards;
  }

  /** Takes over what the logs know beyond the state, then gives each what it lacks. */
  void join(List<DictionaryLog> outputs) throws Exception {
    // The newest block's lineage vouches for all before it.
    int[] newest = new int[shards];
    Arrays.fill(newest, NOT_OWNED);
    dictionary.shards().forEach(one -> newest[one.shard()] = Math.max(0, one.blockCount() - 1));

    for (DictionaryLog log : outputs) {
      int[] held = Arrays.stream(newest).map(from -> from == NOT_OWNED ? from : 0).toArray();
      readAtStart(log, newest, held);
      if (IntStream.range(0, shards).anyMatch(shard -> held[shard] < newest[shard])) {
        // The log is behind the state, by how much only its earlier blocks can tell.
        logs.remove(logs.size() - 1).session().close();
        readAtStart(log, held.clone(), held);
      }
    }
    write();
  }

  private void readAtStart(DictionaryLog log, int[] from, int[] held) throws IOException {
    var open = new Open(log, log.open(), held);
    logs.add(open);
    read(
        open,
        from,
        block -> {
          ShardDictionary shard = dictionary.shard(block.shard());
          if (shard.isContinuedBy(block)) {
            shard.adopt(block);
            dictionary.keepBudget();
          } else if (block.number() > shard.blockCount()) {
            throw refusal(log, "lacks some of its earlier string ids");
          } else if (!isKnown(block)) {
            throw refusal(log, "numbers string ids differently from this job's state or outputs");
          }
        });
  }

  /** Returns once every log holds every string. */
  void write() throws Exception {
    dictionary.seal();
    List<Open> lagging = logs.stream().filter(this::lags).toList();
    for (Open open : lagging) {
      read(
          open,
          open.held().clone(),
          block -> {
            if (!isKnown(block)) {
              // None of the clashing integers has left, so a restart can take over the other's.
              throw new IOException(
                  "another job, or an earlier attempt of this one, added string ids to %s; run one job at a time on it"
                      .formatted(open.log()));
            }
          });
    }
    for (Open open : lagging) {
      append(open);
    }
  }

  private boolean lags(Open open) {
    return dictionary.shards().stream()
        .anyMatch(one -> open.held()[one.shard()] < one.blockCount());
  }

  private void append(Open open) throws Exception {
    List<DictionaryBlock> blocks = new ArrayList<>();
    long bytes = 0;
    for (ShardDictionary shard : dictionary.shards()) {
      while (open.held()[shard.shard()] < shard.blockCount()) {
        DictionaryBlock block = shard.block(open.held()[shard.shard()]++);
        blocks.add(block);
        bytes += block.toBytes().length;
        if (bytes >= APPEND_BYTES) {
          open.session().append(blocks);
          blocks = new ArrayList<>();
          bytes = 0;
        }
      }
    }
    if (!blocks.isEmpty()) {
      open.session().append(blocks);
    }
  }

  private void read(Open open, int[] from, ThrowingConsumer<DictionaryBlock, Exception> check)
      throws IOException {
    open.session()
        .read(
            from,
            block -> {
              if (block.shards() != shards) {
                throw refusal(
                    open.log(),
                    "was written with %d shards, but this job has %d"
                        .formatted(block.shards(), shards));
              }
              if (block.number() >= from[block.shard()]) {
                try {
                  check.accept(block);
                } catch (Exception e) {
                  ExceptionUtils.rethrowIOException(e);
                }
                int[] held = open.held();
                held[block.shard()] = Math.max(held[block.shard()], block.number() + 1);
              }
            });
  }

  private boolean isKnown(DictionaryBlock block) throws Exception {
    ShardDictionary shard = dictionary.shard(block.shard());
    return block.number() < shard.blockCount()
        && Arrays.equals(shard.block(block.number()).toBytes(), block.toBytes());
  }

  private static SuppressRestartsException refusal(DictionaryLog log, String reason) {
    return new SuppressRestartsException(
        new IOException(
            "%s %s, so its bitmaps would mix different users. Start from the state that wrote it, or write to a new place"
                .formatted(log, reason)));
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(logs.stream().map(Open::session).toList());
  }
}
