package io.headcount.internal.merge;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Shards;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.GroupKey;
import io.headcount.internal.wire.Tally;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a window's counts to their groups' buckets, each of which gets the base exactly once.
 *
 * <pre>
 * partial   u8      1 if the window reaches back before the metric was added
 * base      varint  for each count
 * for each group:
 *   key     varint length, then a GroupKey
 *   active  u8      1 if an event gives the group a row
 *   tally   Tally, if active
 *   excess  signed varint for each count
 * </pre>
 */
final class ShareWriter implements CountSink {
  private static final int MAX_HELD_BYTES = 2 << 20;

  private final Step step;
  private final boolean partial;
  private final int sender;
  private final Shards buckets;
  private final Consumer<Message> out;
  private final ByteWriter[] writers;
  private final int[] cells;
  private final boolean[] hasBase;
  private final long[] base;

  /** The writers, one for each bucket, are empty before and after. */
  ShareWriter(
      Step step,
      boolean partial,
      int sender,
      Shards buckets,
      ByteWriter[] writers,
      Consumer<Message> out) {
    this.step = step;
    this.partial = partial;
    this.sender = sender;
    this.buckets = buckets;
    this.out = out;
    this.writers = writers;
    this.cells = new int[buckets.count()];
    this.hasBase = new boolean[buckets.count()];
    this.base = new long[Sums.widthOf(step.plan())];
  }

  @Override
  public void addBase(long[] counts) {
    Arrays.setAll(base, i -> base[i] + counts[i]);
  }

  @Override
  public void add(
      byte[] key, int keyOffset, int keyLength, @Nullable Tally tally, long[] counts, int offset) {
    int bucket = bucketOf(step.plan(), key, keyOffset, keyLength);
    if (cells[bucket]++ == 0) {
      begin(bucket);
    }
    ByteWriter writer = writers[bucket];
    writer.sized(key, keyOffset, keyLength).varint(tally == null ? 0 : 1);
    if (tally != null) {
      tally.write(writer);
    }
    for (int i = 0; i < base.length; i++) {
      writer.signed(counts[offset + i]);
    }
    if (writer.size() >= MAX_HELD_BYTES / writers.length) {
      send(bucket);
    }
  }

  /** Sends what is left. */
  void close() {
    boolean anyBase = Arrays.stream(base).anyMatch(count -> count != 0);
    for (int bucket = 0; bucket < writers.length; bucket++) {
      if (anyBase && !hasBase[bucket]) {
        begin(bucket);
      }
      if (writers[bucket].size() > 0) {
        send(bucket);
      }
    }
  }

  private void begin(int bucket) {
    writers[bucket].varint(partial ? 1 : 0);
    for (long count : base) {
      writers[bucket].varint(hasBase[bucket] ? 0 : count);
    }
    hasBase[bucket] = true;
  }

  private void send(int bucket) {
    Chunk content = new Chunk(writers[bucket].take(), cells[bucket]);
    cells[bucket] = 0;
    out.accept(new Message.Share(bucket, sender, step.plan().name(), step.sliceMillis(), content));
  }

  private int bucketOf(Plan plan, byte[] key, int offset, int length) {
    if (plan.metric().overlap() == null) {
      return buckets.ofBytes(key, offset, length);
    }
    // All values and pairs of one group must meet.
    int level = GroupKey.level(key, offset);
    List<Integer> outer =
        IntStream.range(0, plan.levels().get(level).fields().size() - 1).boxed().toList();
    ByteWriter group = GroupKey.start(new ByteWriter(), level);
    GroupKey.project(key, offset, outer, group);
    return buckets.ofBytes(group.array(), 0, group.size());
  }
}
