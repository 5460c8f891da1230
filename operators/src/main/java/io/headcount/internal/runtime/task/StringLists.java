package io.headcount.internal.runtime.task;

import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The string ids since the last flush, of every kind, on a list for each shard. Until a dictionary
 * numbers it, a string stands as the integer with its shard in the high half and its position in
 * the low half.
 */
public final class StringLists {
  private final Shards shards;
  private final @Nullable ByteWriter[] lists;
  private final int[] counts;
  private long bytes;

  public StringLists(Shards shards) {
    this.shards = shards;
    this.lists = new ByteWriter[shards.count()];
    this.counts = new int[shards.count()];
  }

  public static int shardOf(long standIn) {
    return (int) (standIn >>> 32);
  }

  /** Returns the integer that stands for the string. */
  public long add(byte[] utf8, int offset, int length) {
    int shard = shards.ofBytes(utf8, offset, length);
    ByteWriter list = lists[shard];
    if (list == null) {
      list = new ByteWriter();
      lists[shard] = list;
    }
    bytes -= list.size();
    bytes += list.sized(utf8, offset, length).size();
    return (long) shard << 32 | counts[shard]++;
  }

  public long bytes() {
    return bytes;
  }

  public Chunk copy(int shard) {
    ByteWriter list = lists[shard];
    return list == null || counts[shard] == 0
        ? Chunk.EMPTY
        : new Chunk(Arrays.copyOf(list.array(), list.size()), counts[shard]);
  }

  public void forget(int shard) {
    ByteWriter list = lists[shard];
    if (list != null) {
      bytes -= list.size();
      // The room is kept only while it is put to use.
      lists[shard] = list.array().length <= 3L * list.size() ? list.clear() : null;
    }
    counts[shard] = 0;
  }
}
