package io.headcount.internal.eval.kind;

import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.store.Log;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Takes what shards have counted for one window of a metric. A group's count is the base, which all
 * groups share, plus its own excess.
 */
@FunctionalInterface
public interface CountSink {
  /** Adds to the base. A shard calls this before {@link #add}. */
  default void addBase(long[] counts) {}

  /** Makes the group's row partial, if it has one. The key has no inner values. */
  default void mark(byte[] key, int offset, int length) {}

  /**
   * Adds to a group the excesses that start at {@code at}.
   *
   * @param tally null unless an event gives the group a row
   */
  void add(byte[] key, int offset, int length, @Nullable GroupTally tally, long[] counts, int at);

  /** One shard's work on one window. */
  @FunctionalInterface
  interface Counting {
    void countInto(CountSink sink) throws IOException;
  }

  /** Takes the counts of many windows. */
  @FunctionalInterface
  interface ByStep {
    void add(Step step, Counting counting) throws IOException;

    /**
     * Offers the log of a step's slice in place of its counts, and returns whether it was taken.
     */
    default boolean tryAdd(Step step, Log slice) throws IOException {
      return false;
    }
  }
}
