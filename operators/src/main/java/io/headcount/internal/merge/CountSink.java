package io.headcount.internal.merge;

import io.headcount.internal.wire.Tally;
import org.jspecify.annotations.Nullable;

/**
 * Takes what shards have counted for one window of a metric. A group's count is the base, which all
 * groups share, plus its own excess.
 */
public interface CountSink {
  /** Adds to the base. A shard calls this before {@link #add}. */
  void addBase(long[] counts);

  /**
   * Adds to a group the excesses that start at {@code offset}.
   *
   * @param tally null unless an event gives the group a row
   */
  void add(
      byte[] key, int keyOffset, int keyLength, @Nullable Tally tally, long[] counts, int offset);
}
