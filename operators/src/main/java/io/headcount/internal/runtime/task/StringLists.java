package io.headcount.internal.runtime.task;

import io.headcount.api.IdKind;
import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The string ids since the last flush, on a list for each shard and dictionary. Until a dictionary
 * numbers it, a string stands as the integer with its shard in the high half and its position in
 * the low half.
 */
public final class StringLists {
  private final Shards shards;

  /** A shard's lists lie side by side, in the order in which a batch meets their dictionaries. */
  private final @Nullable ByteWriter[] lists;

  private final int listsOfShard;
  private final int[] counts;
  private long bytes;

  public StringLists(JobPlan<?> job) {
    this.shards = job.shards();
    this.listsOfShard = job.hasStringKinds() && job.ids() instanceof IdSource.Strings ? 2 : 1;
    this.lists = new ByteWriter[listsOfShard * shards.count()];
    this.counts = new int[lists.length];
  }

  public static int shardOf(long standIn) {
    return (int) (standIn >>> 32);
  }

  /** Returns the integer that stands for the string. The kind is null for the job's own ids. */
  public long add(@Nullable IdKind<?> kind, byte[] utf8, int offset, int length) {
    int shard = shards.ofBytes(utf8, offset, length);
    int index = shard * listsOfShard + (kind == null ? listsOfShard - 1 : 0);
    ByteWriter list = lists[index];
    if (list == null) {
      list = new ByteWriter();
      lists[index] = list;
    }
    bytes -= list.size();
    bytes += list.sized(utf8, offset, length).size();
    return (long) shard << 32 | counts[index]++;
  }

  public long bytes() {
    return bytes;
  }

  /** The shard's lists, as a batch carries them. */
  public Chunk copy(int shard) {
    int strings = 0;
    int size = 0;
    for (int index = shard * listsOfShard; index < (shard + 1) * listsOfShard; index++) {
      strings += counts[index];
      size += Integer.BYTES + (lists[index] == null ? 0 : lists[index].size());
    }
    if (strings == 0) {
      return Chunk.EMPTY;
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (int index = shard * listsOfShard; index < (shard + 1) * listsOfShard; index++) {
      ByteWriter list = lists[index];
      out.putInt(counts[index]);
      if (list != null) {
        out.put(list.array(), 0, list.size());
      }
    }
    return new Chunk(out.array(), strings);
  }

  public void forget(int shard) {
    for (int index = shard * listsOfShard; index < (shard + 1) * listsOfShard; index++) {
      ByteWriter list = lists[index];
      if (list != null) {
        bytes -= list.size();
        // The room is kept only while it is put to use.
        lists[index] = list.array().length <= 3L * list.size() ? list.clear() : null;
      }
      counts[index] = 0;
    }
  }
}
