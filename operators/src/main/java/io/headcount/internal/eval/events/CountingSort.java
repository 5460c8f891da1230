package io.headcount.internal.eval.events;

import java.util.function.IntToLongFunction;

/**
 * Values side by side in order of their bucket. A bucket starts where the one before it ends, and
 * keeps its values in the order given.
 */
public final class CountingSort {
  public final long[] values;
  public final int[] ends;

  /**
   * Value {@code i} of the {@code size} goes to {@code bucketOf[i]}, which is below {@code count}.
   */
  public CountingSort(int count, int[] bucketOf, int size, IntToLongFunction value) {
    ends = new int[count + 1];
    for (int i = 0; i < size; i++) {
      ends[bucketOf[i] + 1]++;
    }
    for (int bucket = 1; bucket < ends.length; bucket++) {
      ends[bucket] += ends[bucket - 1];
    }
    values = new long[size];
    for (int i = 0; i < size; i++) {
      values[ends[bucketOf[i]]++] = value.applyAsLong(i);
    }
  }
}
