package io.headcount.internal.fold;

import io.headcount.state.IdSet;
import it.unimi.dsi.fastutil.HashCommon;
import org.jspecify.annotations.Nullable;

/**
 * Some of a shard's ids. A shard too big for the heap is read once for each part, and the parts'
 * counts add up just as the shards' do.
 */
record Part(int index, int of) {
  private static final int MAX_PARTS = 256;

  static int countFor(double weight, long limitBytes) {
    return (int) Math.max(1, Math.min(MAX_PARTS, Math.ceil(weight / (double) limitBytes)));
  }

  boolean isWhole() {
    return of == 1;
  }

  /** Whatever belongs to no id, such as a tally, belongs to the first part. */
  boolean isFirst() {
    return index == 0;
  }

  @Nullable IdSet select(IdSet ids) {
    return isWhole()
        ? ids
        : ids.partition(
                2, block -> Math.floorMod(HashCommon.murmurHash3(block), of) == index ? 0 : 1)[0];
  }
}
