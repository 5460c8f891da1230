package io.headcount.internal.fold;

import io.headcount.internal.store.Budget;

/** The account of the heap that one task's evaluators hold between steps. */
final class Cache {
  private final Budget budget;
  private long usedBytes;

  Cache(Budget budget) {
    this.budget = budget;
  }

  /** The most that the one evaluator at work should take. */
  long passBytes() {
    return budget.foldPass();
  }

  /** The growth of a log that is not worth compacting for a checkpoint. */
  long snapshotSlackBytes() {
    return Math.min(32 << 10, passBytes() / 1024);
  }

  /** The growth of a log that is not worth compacting between checkpoints. */
  long runningSlackBytes() {
    return Math.min(4 << 20, passBytes() / 16);
  }

  void add(long bytes) {
    usedBytes += bytes;
  }

  boolean isFull() {
    return usedBytes > budget.foldCache();
  }

  long usedBytes() {
    return usedBytes;
  }
}
