package io.headcount.internal.eval.shard;

import io.headcount.internal.eval.sets.Compactor;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.Log;
import java.util.HashMap;
import java.util.Map;

/** The heap that one task's steppers hold between steps. */
public final class HeapAccount {
  /** The most that the one stepper at work should take. */
  final long passBytes;

  private final long cacheBytes;
  long usedBytes;

  private final Map<MetricPlan, Compactor.Futility> futilities = new HashMap<>();

  public HeapAccount(long passBytes, long cacheBytes) {
    this.passBytes = passBytes;
    this.cacheBytes = cacheBytes;
  }

  public long usedBytes() {
    return usedBytes;
  }

  /** The part of the cache that no stepper holds. */
  public long freeBytes() {
    return Math.max(0, cacheBytes - usedBytes);
  }

  Compactor compactor(MetricPlan plan, Log scratch) {
    return new Compactor(
        scratch, passBytes, futilities.computeIfAbsent(plan, added -> new Compactor.Futility()));
  }

  /** The growth of a log that is not worth compacting for a checkpoint. */
  long snapshotSlackBytes() {
    return Math.min(32 << 10, passBytes / 1024);
  }

  /** The growth of a log that is not worth compacting between checkpoints. */
  long runningSlackBytes() {
    return Math.min(4 << 20, passBytes / 16);
  }

  boolean isFull() {
    return usedBytes > cacheBytes;
  }
}
