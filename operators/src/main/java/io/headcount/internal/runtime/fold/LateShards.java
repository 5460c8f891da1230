package io.headcount.internal.runtime.fold;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.eval.shard.Correction;
import io.headcount.internal.eval.shard.ShardMetric;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.runtime.task.Shards;
import io.headcount.internal.wire.Message;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A task's shards that have late chunks, and the deltas and commits that they lead to. */
final class LateShards {
  private final int buckets;
  private final int sender;

  private final Consumer<Message> out;
  private final SumsOutbox deltas;

  /** The longest waiting first. */
  private final Set<ShardMetric> waiting = new LinkedHashSet<>();

  private Map<String, Long> holds = Map.of();
  private boolean uncommitted;

  LateShards(
      Shards shards, long budgetBytes, int sender, Coverage coverage, Consumer<Message> out) {
    this.buckets = shards.count();
    this.sender = sender;

    this.out = out;
    this.deltas = new SumsOutbox(shards, budgetBytes, coverage, this::send);
  }

  /** Follows a chunk, or a restore. */
  void watch(ShardMetric shard) {
    if (shard.uncorrectedFromMillis() != ShardMetric.NEVER) {
      waiting.add(shard);
    }
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /**
   * Corrects one shard after another, for as long as there is time, and commits that.
   *
   * @param fromMillis the slices that end before this time go on waiting
   * @param watermark the greatest long only if every step has fired
   * @param working is told of each metric before it is worked on
   */
  void run(long fromMillis, long watermark, BooleanSupplier hasTime, Consumer<MetricPlan> working)
      throws IOException {
    Map<MetricPlan, Deque<ShardMetric>> byMetric = new HashMap<>();
    for (ShardMetric shard : waiting) {
      byMetric.computeIfAbsent(shard.plan(), plan -> new ArrayDeque<>()).add(shard);
    }
    for (ShardMetric shard : List.copyOf(waiting)) {
      Deque<ShardMetric> left = Objects.requireNonNull(byMetric.get(shard.plan()));
      if (shard.equals(left.peek())) {
        working.accept(shard.plan());
        correctFirst(left, fromMillis, watermark == Long.MAX_VALUE);
        if (!hasTime.getAsBoolean()) {
          break;
        }
      }
    }
    waiting.removeIf(shard -> shard.uncorrectedFromMillis() == ShardMetric.NEVER);
    commit(watermark);
  }

  /**
   * Takes the mark off the steps in {@code [from, to)} that reached back before an old beginning.
   */
  void unmark(MetricPlan plan, long fromMillis, long toMillis, long oldBeginningMillis) {
    Slicer slicer = plan.slicer();
    for (long slice = fromMillis;
        slice < toMillis && plan.reach().from(slice) < oldBeginningMillis;
        slice = slicer.sliceEnd(slice)) {
      deltas.sendWhole(new Step(plan, slice));
    }
  }

  /** Tells merge what it must know before it is sent this watermark, or an earlier one. */
  void commit(long watermark) {
    deltas.send();
    Map<String, Long> needed = new HashMap<>();
    for (ShardMetric shard : waiting) {
      if (shard.uncorrectedFromMillis() < shard.plan().slicer().keptFrom(watermark)) {
        needed.merge(shard.plan().subject().name(), shard.uncorrectedFromMillis(), Math::min);
      }
    }
    if (uncommitted || !needed.equals(holds)) {
      holds = needed;
      uncommitted = false;
      for (int bucket = 0; bucket < buckets; bucket++) {
        out.accept(new Message.Commit(bucket, sender, holds));
      }
    }
  }

  /** Corrects the first of a metric's shards, and those after it that can join in. */
  private void correctFirst(Deque<ShardMetric> shards, long fromMillis, boolean ended)
      throws IOException {
    // Chunks that are then dropped must all be taken at once.
    long sliceMillis =
        ended ? Long.MIN_VALUE : shards.element().plan().slicer().sliceStart(fromMillis);
    Correction correction = new Correction(shards.element());
    do {
      correction.add(shards.remove(), sliceMillis);
    } while (!shards.isEmpty() && correction.takes(shards.element()));
    correction.run(deltas, ended);
  }

  private void send(int bucket, String metric, long sliceMillis, Chunk content) {
    uncommitted = true;
    out.accept(new Message.Delta(bucket, sender, metric, sliceMillis, content));
  }
}
