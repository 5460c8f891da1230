package io.headcount.internal.eval.kind;

import io.headcount.api.Row;
import io.headcount.internal.eval.sets.GroupData;
import io.headcount.internal.eval.sets.SlidingUnion;
import io.headcount.internal.plan.Gathering;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A kind of metric: what combine gathers, how a shard counts a window, and how merge makes rows of
 * the shards' counts. Counts must add up over disjoint ids. Implementations hold no state.
 */
public interface MetricKind extends Gathering {
  WindowCounter counter(ShardView shard);

  /** Whether a window is one slice, and each count the size of one of the group's stored sets. */
  default boolean countsPairs(MetricPlan plan) {
    return false;
  }

  /** Makes empty tables for one task. */
  Supplier<Table> tables(MetricPlan plan);

  /** Counts one window after another. It may keep what it likes, as it can be dropped any time. */
  @FunctionalInterface
  interface WindowCounter {
    /** Counts the window that ends with this slice. */
    void count(GroupData window, long sliceMillis, CountSink out) throws IOException;

    /** Comes before this slice's step, perhaps more than once. */
    default void open(long sliceMillis) throws IOException {}

    /** Whether it must be told of the next change through {@link #beforeChange}. */
    default boolean followsChanges() {
      return false;
    }

    /** The window is about to take these ids and to start at this time. */
    default void beforeChange(SlidingUnion window, GroupData arriving, long startMillis) {}

    /** The window has ended, or changed in some other way. */
    default void forget() {}

    /** A copy that stores nothing, valid for as long as this instance is left alone. */
    default WindowCounter fork() {
      return this;
    }

    default long heapBytes() {
      return 0;
    }
  }

  /** Adds up some shares of one window on the heap. */
  interface Table extends CountSink {
    /** The groups that a split could part. */
    int groups();

    /** The most heap that it takes until its rows are out. It never falls. */
    long heapBytes();

    /** Makes the rows. The shares are those that it was given, in case it needs them again. */
    void rows(Log shares, Step.Rows rows, Consumer<Row> out) throws IOException;
  }
}
