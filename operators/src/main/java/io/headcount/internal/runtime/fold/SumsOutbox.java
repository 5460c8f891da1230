package io.headcount.internal.runtime.fold;

import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.eval.kind.CountSink;
import io.headcount.internal.eval.kind.Shares;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.eval.kind.Sums;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.Shards;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the counts of a task's shards, within a budget, and sends them to their groups' buckets.
 * Where the first shards have too few groups in common, the rest send theirs as they are.
 */
final class SumsOutbox implements CountSink.ByStep {
  private final Shards buckets;
  private final long budgetBytes;

  private final Coverage coverage;
  private final Post out;
  private final Map<Step, Sums> steps = new LinkedHashMap<>();
  private final Set<Step> unsummed = new HashSet<>();
  private final Set<Step> crowded = new HashSet<>();
  private final ByteWriter[] writers;
  private long heldBytes;

  /** Sends a share of a step to a bucket. */
  @FunctionalInterface
  interface Post {
    void send(int bucket, String metric, long sliceMillis, Chunk content);
  }

  SumsOutbox(Shards buckets, long budgetBytes, Coverage coverage, Post out) {
    this.buckets = buckets;
    this.budgetBytes = budgetBytes;

    this.coverage = coverage;
    this.out = out;
    this.writers = Shares.writers(buckets.count());
  }

  /** Takes a shard's counts, or {@link MetricPlan#marks}, for one window. */
  @Override
  public void add(Step counted, CountSink.Counting counting) throws IOException {
    MetricPlan plan = counted.plan();
    Step step = new Step(plan.subject(), counted.sliceMillis());
    if (plan.isMarks() || unsummed.contains(step)) {
      Shares shares = open(step);
      counting.countInto(plan.isMarks() ? marking(shares) : shares);
      shares.close();
      return;
    }
    Summing summing = new Summing(step);
    counting.countInto(summing);
    summing.close();
  }

  /** Sends all that is held, and forgets the steps. */
  void send() {
    sendHeld();
    unsummed.clear();
    crowded.clear();
  }

  private void sendHeld() {
    steps.forEach(
        (step, sums) -> {
          Shares shares = open(step);
          sums.writeTo(shares);
          shares.close();
          if (sums.isFutile()) {
            unsummed.add(step);
          }
        });
    steps.clear();
    heldBytes = 0;
  }

  /** Whether the step's shards so far have shown it to have many groups. */
  boolean isCrowded(Step step) {
    return crowded.contains(step);
  }

  /** Tells every bucket if some rows of a step that was partial are not. */
  void sendWhole(Step step) {
    int partialFrom = coverage.partialFrom(step);
    if (partialFrom > 0) {
      open(step, Shares.WHOLE | Shares.flags(partialFrom)).close();
    }
  }

  Shares open(Step step) {
    return open(step, Shares.flags(coverage.partialFrom(step)));
  }

  private Shares open(Step step, int flags) {
    return new Shares(
        step.plan(),
        flags,
        buckets::ofBytes,
        writers,
        (content, bucket) -> out.send(bucket, step.plan().name(), step.sliceMillis(), content));
  }

  /** Adds to a step's sums until the budget is used up, and sends the shard's rest as it comes. */
  private final class Summing implements CountSink {
    private final Step step;
    private final Sums sums;
    private @Nullable Shares rest;

    Summing(Step step) {
      this.step = step;
      Sums held = steps.get(step);
      heldBytes -= held == null ? 0 : held.heapBytes();
      sums = held == null ? new Sums(step.plan()) : held;
      steps.put(step, sums);
    }

    @Override
    public void addBase(long[] counts) {
      sums.addBase(counts);
    }

    @Override
    public void add(
        byte[] key, int offset, int length, @Nullable GroupTally tally, long[] counts, int at) {
      if (rest != null) {
        rest.add(key, offset, length, tally, counts, at);
        return;
      }
      sums.add(key, offset, length, tally, counts, at);
      if (sums.heapBytes() > budgetBytes) {
        sendHeld();
        rest = open(step);
      }
    }

    void close() {
      if (rest != null || sums.isCrowded()) {
        crowded.add(step);
      }
      if (rest != null) {
        rest.close();
        return;
      }
      heldBytes += sums.heapBytes();
      if (heldBytes > budgetBytes) {
        sendHeld();
      }
    }
  }

  private static CountSink marking(CountSink shares) {
    return (key, offset, length, tally, counts, at) -> {
      if (tally != null) {
        shares.mark(key, offset, length);
      }
    };
  }
}
