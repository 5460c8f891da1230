package io.headcount.internal.runtime.dictionary;

import io.headcount.api.DictionaryBlock;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.runtime.task.Shards;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One shard's strings, each with the position at which it first came. Position p is the p-th id, in
 * rising order, of those that belong to the shard; so the integers are dense and need no lock.
 *
 * <p>Every string is in the cache or in the state's index. Until the first {@link #index} the index
 * is empty, and a string costs no state access but its share of a block.
 */
final class ShardDictionary {
  private static final int BLOCK_BYTES = 200 << 10;
  private static final int RANGE_BITS = 16;
  private static final int RANGE_MASK = (1 << RANGE_BITS) - 1;

  private final int shard;
  private final Shards shards;
  private final DictionaryState state;
  private final long filterBytes;

  /** The first id of each of this shard's ranges of 65,536, as far as they are in use. */
  private final LongArrayList rangeStarts = new LongArrayList();

  /** The cache's references to the strings that are in no block yet. */
  private final IntArrayList unsealed = new IntArrayList();

  private StringCache cache = new StringCache();
  private @Nullable BloomFilter indexed;
  private int indexedSize;
  private long unindexedBytes;

  /** The size of the blocks that are indexed, but not in the stored filter. */
  private long unfilteredBytes;

  private int unsealedBytes;
  private int size;
  private int blockCount;
  private long lineage;

  ShardDictionary(int shard, Shards shards, DictionaryState state, long filterBytes) {
    this.shard = shard;
    this.shards = shards;
    this.state = state;
    this.filterBytes = filterBytes;
  }

  /**
   * Takes up the indexed blocks, reading only those that the stored filter lacks. Call it first.
   */
  void restoreIndexed() throws Exception {
    int indexedBlocks = state.indexedBlocks(shard);
    if (indexedBlocks == 0) {
      return;
    }
    int filtered = state.readFilter(shard, filter());
    for (int number = filtered; number < indexedBlocks; number++) {
      DictionaryBlock block = block(number);
      for (int i = 0; i < block.size(); i++) {
        byte[] string = block.utf8(i);
        filter().add(KeyTable.hash(string, 0, string.length));
      }
      unfilteredBytes += block.toBytes().length;
    }
    DictionaryBlock last = block(indexedBlocks - 1);
    blockCount = indexedBlocks;
    lineage = last.lineage();
    size = positionOf(last.firstId()) + last.size();
    indexedSize = size;
    storeFilterIfDue();
  }

  /** Takes the next block from state into the cache, or returns false when there is none. */
  boolean restoreBlock() throws Exception {
    DictionaryBlock block = state.block(shard, blockCount);
    if (block != null) {
      load(block);
    }
    return block != null;
  }

  /** Whether a block from outside is exactly one that could be sealed next. */
  boolean isContinuedBy(DictionaryBlock block) {
    return unsealed.isEmpty()
        && block.number() == blockCount
        && block.firstId() == idAt(size)
        && block.lineage() == block.lineageAfter(lineage);
  }

  /** Adds a block that {@link #isContinuedBy continues} this shard. */
  void adopt(DictionaryBlock block) throws Exception {
    state.add(block);
    load(block);
  }

  private void load(DictionaryBlock block) {
    for (int i = 0; i < block.size(); i++) {
      byte[] string = block.utf8(i);
      cache.put(KeyTable.hash(string, 0, string.length), string, 0, string.length, size++);
    }
    extendBy(block);
  }

  private void extendBy(DictionaryBlock block) {
    blockCount++;
    lineage = block.lineage();
    unindexedBytes += block.toBytes().length;
  }

  /** Readies the cache for so many look-ups. */
  void warm(int lookUps) {
    cache.warm(lookUps);
  }

  /** Readies {@link #idOf} for the strings with these hashes. It fills in a guess for each. */
  void prefetch(long[] hashes, int count, int[] guesses) {
    cache.prefetch(hashes, count, guesses);
  }

  /**
   * The integer of {@code text[from, to)}, which gets the next one if it is new. The hash is its
   * {@link KeyTable#hash}.
   */
  long idOf(int guess, long hash, byte[] text, int from, int to) throws Exception {
    int position = cache.get(guess, hash, text, from, to);
    return idAt(position != StringCache.ABSENT ? position : fetchOrAdd(hash, text, from, to));
  }

  private int fetchOrAdd(long hash, byte[] text, int from, int to) throws Exception {
    if (indexed != null && indexed.mayContain(hash)) {
      int position = state.lookUp(shard, text, from, to);
      if (position != StringCache.ABSENT) {
        cache.put(hash, text, from, to, position);
        return position;
      }
    }

    if (size == Integer.MAX_VALUE) {
      throw new IOException("a shard holds at most %d string ids; use more shards".formatted(size));
    }
    int position = size++;
    unsealed.add(cache.put(hash, text, from, to, position));
    unsealedBytes += Integer.BYTES + to - from;
    // A block's integers are consecutive, so it ends with its range.
    if (unsealedBytes >= BLOCK_BYTES || (size & RANGE_MASK) == 0) {
      seal();
    }
    return position;
  }

  /** Puts the newest strings into state, as a block. */
  void seal() throws Exception {
    if (unsealed.isEmpty()) {
      return;
    }
    List<byte[]> strings = new ArrayList<>(unsealed.size());
    unsealed.forEach((int reference) -> strings.add(cache.string(reference)));
    long firstId = idAt(size - strings.size());
    DictionaryBlock block =
        DictionaryBlock.of(shards.count(), shard, blockCount, 0, firstId, strings).after(lineage);
    state.add(block);
    extendBy(block);
    unsealed.clear();
    unsealedBytes = 0;
  }

  /** Empties the cache, indexing what only it could find. */
  void evict() throws Exception {
    seal();
    cache = new StringCache();
    unsealed.trim();
    index();
  }

  /** Indexes every sealed string, so that a restart need not read it. */
  void index() throws Exception {
    if (unindexedBytes > 0) {
      state.index(shard, blockCount, indexedSize, filter());
      indexedSize = size - unsealed.size();
      unfilteredBytes += unindexedBytes;
      unindexedBytes = 0;
      storeFilterIfDue();
    }
  }

  /** So checkpoints carry fewer bytes of filters than of strings. */
  private void storeFilterIfDue() throws Exception {
    if (unfilteredBytes > filter().heapBytes()) {
      state.writeFilter(shard, filter(), blockCount);
      unfilteredBytes = 0;
    }
  }

  DictionaryBlock block(int number) throws Exception {
    return Objects.requireNonNull(state.block(shard, number));
  }

  int shard() {
    return shard;
  }

  int blockCount() {
    return blockCount;
  }

  /** How many blocks hold all the strings so far, once they are sealed. */
  int blocksNeeded() {
    return unsealed.isEmpty() ? blockCount : blockCount + 1;
  }

  long unindexedBytes() {
    return unindexedBytes;
  }

  int size() {
    return size;
  }

  long cacheBytes() {
    return cache.heapBytes();
  }

  long heapBytes() {
    return cacheBytes() + (indexed == null ? 0 : indexed.heapBytes());
  }

  private BloomFilter filter() {
    if (indexed == null) {
      indexed = new BloomFilter(filterBytes);
    }
    return indexed;
  }

  private int positionOf(long id) {
    int position = (int) (id & RANGE_MASK);
    while (idAt(position) < id) {
      position += 1 << RANGE_BITS;
    }
    return position;
  }

  private long idAt(int position) {
    int range = position >>> RANGE_BITS;
    while (range >= rangeStarts.size()) {
      long id = rangeStarts.isEmpty() ? 0 : rangeStarts.topLong() + (1 << RANGE_BITS);
      while (shards.ofId(id) != shard) {
        id += 1 << RANGE_BITS;
      }
      rangeStarts.add(id);
    }
    return rangeStarts.getLong(range) | (position & RANGE_MASK);
  }
}
