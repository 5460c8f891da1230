package io.headcount.internal.merge;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Shards;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.EntryWriter;
import io.headcount.internal.wire.GroupKey;
import io.headcount.internal.wire.KeyTable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the counts of a task's shards, within a budget, and sends them to their groups' buckets.
 */
public final class SumsOutbox {
  private static final int END = -1;

  private final Shards buckets;
  private final long budgetBytes;
  private final int sender;
  private final BiPredicate<Plan, Long> isPartial;
  private final Consumer<Message> out;
  private final Map<Step, Sums> steps = new LinkedHashMap<>();
  private final ByteWriter writer = new ByteWriter();
  private long heldBytes;
  private @Nullable Sums lent;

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
  }

  /** The sums of the window that ends with this slice. Call {@link #sendIfFull} after adding. */
  public Sums of(Plan plan, long sliceMillis) {
    Step step = new Step(plan, sliceMillis);
    Sums sums = steps.get(step);
    if (sums == null) {
      sums = new Sums(plan, isPartial.test(plan, sliceMillis));
      steps.put(step, sums);
    } else {
      heldBytes -= sums.heapBytes();
    }
    lent = sums;
    return sums;
  }

  public void sendIfFull() {
    heldBytes += lent == null ? 0 : lent.heapBytes();
    lent = null;
    if (heldBytes > budgetBytes) {
      send();
    }
  }

  public void send() {
    steps.forEach(this::send);
    steps.clear();
    heldBytes = 0;
  }

  private void send(Step step, Sums sums) {
    int[] first = new int[buckets.count()];
    int[] next = new int[sums.keys.size()];
    Arrays.fill(first, END);
    for (int group = next.length - 1; group >= 0; group--) {
      int bucket = bucketOf(step.plan(), sums.keys, group);
      next[group] = first[bucket];
      first[bucket] = group;
    }
    boolean hasBase = sums.hasBase();
    for (int bucket = 0; bucket < first.length; bucket++) {
      boolean withBase = hasBase;
      for (int group = first[bucket]; group != END || withBase; withBase = false) {
        sums.writeHead(withBase, writer.clear());
        int cells = 0;
        for (; group != END && writer.size() < EntryWriter.CHUNK_BYTES; group = next[group]) {
          sums.writeGroup(group, writer);
          cells++;
        }
        Chunk content = new Chunk(writer.take(), cells);
        out.accept(
            new Message.Share(bucket, sender, step.plan().name(), step.sliceMillis(), content));
      }
    }
  }

  private int bucketOf(Plan plan, KeyTable keys, int group) {
    int offset = keys.offset(group);
    if (plan.metric().overlap() == null) {
      return buckets.ofBytes(keys.array(), offset, keys.length(group));
    }
    // All values and pairs of one group must meet.
    int level = GroupKey.level(keys.array(), offset);
    List<Integer> outer =
        IntStream.range(0, plan.levels().get(level).fields().size() - 1).boxed().toList();
    GroupKey.project(keys.array(), offset, outer, GroupKey.start(writer, level));
    return buckets.ofBytes(writer.array(), 0, writer.size());
  }
}
