package io.headcount.internal.merge;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Shards;
import io.headcount.internal.wire.ByteWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/**
 * Adds up the counts of a task's shards, within a budget, and sends them to their groups' buckets.
 * Where the first shards have too few groups in common, the rest send theirs as they are.
 */
public final class SumsOutbox {
  private final Shards buckets;
  private final long budgetBytes;
  private final int sender;
  private final BiPredicate<Plan, Long> isPartial;
  private final Consumer<Message> out;
  private final Map<Step, Sums> steps = new LinkedHashMap<>();
  private final Set<Step> unsummed = new HashSet<>();
  private final ByteWriter[] writers;
  private long heldBytes;

  /** One shard's work on one window. */
  @FunctionalInterface
  public interface Counting {
    void countInto(CountSink sink) throws IOException;
  }

  public SumsOutbox(
      Shards buckets,
      long budgetBytes,
      int sender,
      BiPredicate<Plan, Long> isPartial,
      Consumer<Message> out) {
    this.buckets = buckets;
    this.budgetBytes = budgetBytes;
    this.sender = sender;
    this.isPartial = isPartial;
    this.out = out;
    this.writers = new ByteWriter[buckets.count()];
    Arrays.setAll(writers, bucket -> new ByteWriter());
  }

  /** Takes a shard's counts for the window that ends with this slice. */
  public void add(Plan plan, long sliceMillis, Counting counting) throws IOException {
    Step step = new Step(plan, sliceMillis);
    if (unsummed.contains(step)) {
      ShareWriter shares = open(step);
      counting.countInto(shares);
      shares.close();
      return;
    }
    Sums sums = steps.get(step);
    if (sums == null) {
      sums = new Sums(plan);
      steps.put(step, sums);
    } else {
      heldBytes -= sums.heapBytes();
    }
    counting.countInto(sums);
    heldBytes += sums.heapBytes();
    if (heldBytes > budgetBytes) {
      send();
    }
  }

  public void send() {
    steps.forEach(
        (step, sums) -> {
          ShareWriter shares = open(step);
          sums.writeTo(shares);
          shares.close();
          if (sums.isFutile()) {
            unsummed.add(step);
          }
        });
    steps.clear();
    heldBytes = 0;
  }

  private ShareWriter open(Step step) {
    boolean partial = isPartial.test(step.plan(), step.sliceMillis());
    return new ShareWriter(step, partial, sender, buckets, writers, out);
  }
}
