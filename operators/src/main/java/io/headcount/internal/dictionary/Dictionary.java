package io.headcount.internal.dictionary;

import io.headcount.internal.plan.Shards;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import org.apache.flink.runtime.state.KeyGroupRange;

/** The dictionaries of one task's shards, within one budget of heap. */
final class Dictionary {
  /** The filters get this part of the budget, once strings have outgrown it. */
  private static final int FILTER_DIVISOR = 4;

  private final Int2ObjectMap<ShardDictionary> owned = new Int2ObjectLinkedOpenHashMap<>();
  private final long budgetBytes;
  private volatile long heapBytes;

  /** Reads all of the shards' blocks, to fill the caches and filters. */
  Dictionary(DictionaryState state, Shards shards, KeyGroupRange range, long budgetBytes)
      throws Exception {
    this.budgetBytes = budgetBytes;
    long filterBytes = budgetBytes / FILTER_DIVISOR / range.getNumberOfKeyGroups();
    for (int shard : range) {
      var dictionary = new ShardDictionary(shard, shards, state, filterBytes);
      owned.put(shard, dictionary);
      while (dictionary.restoreBlock()) {
        keepBudget();
      }
    }
  }

  ShardDictionary shard(int shard) {
    return owned.get(shard);
  }

  Collection<ShardDictionary> shards() {
    return owned.values();
  }

  /** Puts every string into state. */
  void seal() throws Exception {
    for (ShardDictionary shard : shards()) {
      shard.seal();
    }
  }

  /** Empties the largest caches until the rest fit. */
  void keepBudget() throws Exception {
    for (int left = owned.size(); left > 0 && isOverBudget(); left--) {
      Collections.max(shards(), Comparator.comparingLong(ShardDictionary::cacheBytes)).evict();
    }
  }

  private boolean isOverBudget() {
    long total = 0;
    long largest = 0;
    for (ShardDictionary shard : shards()) {
      total += shard.heapBytes();
      largest = Math.max(largest, shard.cacheBytes());
    }
    heapBytes = total;
    return total > budgetBytes || largest > StringCache.MAX_BYTES;
  }

  /** As of the last {@link #keepBudget}; for any thread. */
  long heapBytes() {
    return heapBytes;
  }

  long size() {
    return shards().stream().mapToLong(ShardDictionary::size).sum();
  }
}
