package io.headcount.internal.eval.shard;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.eval.sets.ShardPart;
import io.headcount.internal.eval.sets.WindowHistory;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.Series;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link WindowStepper}s for one metric in one shard: the cached one while the heap
 * allows, and otherwise a fresh one for each part that the shard must be read in.
 */
final class StepperCache {
  private static final double MAX_DENSITY = 8;

  private final MetricPlan plan;
  private final SliceLogs slices;
  private final WindowHistory past;
  private final HeapAccount heap;
  private @Nullable WindowStepper cached;
  private long cachedBytes;
  private long unweighedBytes;

  /** The heap that the latest evaluation took for each byte of its logs' weight. */
  private double density = 1;

  /** Work with the stepper of one part. */
  @FunctionalInterface
  interface Use {
    void of(WindowStepper stepper) throws IOException;
  }

  StepperCache(MetricPlan plan, SliceLogs slices, WindowHistory past, HeapAccount heap) {
    this.plan = plan;
    this.slices = slices;
    this.past = past;
    this.heap = heap;
  }

  /** Learns of a chunk that was appended to a slice. */
  void add(long sliceMillis, Chunk chunk) throws IOException {
    if (cached != null && cached.add(sliceMillis, chunk)) {
      keep(cached, cachedBytes + Log.weightOf(chunk) * plan.levels().size());
    }
  }

  /** Has every part take the step of this slice, whose log has this weight. */
  void step(long sliceMillis, long logWeight, Use step) throws IOException {
    long added = logWeight * plan.levels().size();
    if (cached != null && hands(added) == 1) {
      step.of(cached);
    } else {
      drop();
      stepFromLogs(sliceMillis, plan.slicer().sliceEnd(sliceMillis), step);
    }
    unweighedBytes += added;
  }

  /** Follows a step: lets go of what the next has no use for, and of what has outgrown the heap. */
  void trim(boolean windowEnded, boolean carries) {
    boolean slides = plan.slicer().slides();
    if (cached != null && (windowEnded || slides)) {
      boolean useful =
          plan.program().keepsToggles() || (carries && (slides || plan.program().reach() > 1));
      if (!useful || cached.isBloated()) {
        drop();
      } else if (windowEnded) {
        cached.endWindow();
      }
    }
    // The cache is weighed after a round; a round of big slices must not outgrow the heap before.
    if (cached != null && cachedBytes + unweighedBytes > heap.passBytes) {
      long bytes = cached.heapBytes();
      resize(bytes > heap.passBytes ? null : cached, bytes);
    }
  }

  /** Gives a fork of every part, for the open slices that start in {@code [from, to)}. */
  void fork(long fromMillis, long toMillis, Use use) throws IOException {
    List<ShardPart> parts = parts(fromMillis, toMillis, weight(fromMillis, toMillis));
    if (parts.size() > 1) {
      drop();
    }
    for (ShardPart part : parts) {
      WindowStepper origin =
          cached != null ? cached : new WindowStepper(plan, slices, past, part, heap.passBytes);
      use.of(origin.forkAt(fromMillis));
      keep(parts.size() == 1 ? origin : null, origin.heapBytes());
    }
  }

  /** Follows a round of steps. */
  void weigh() {
    keep(cached, cached == null ? 0 : cached.heapBytes());
  }

  /** Whether this slice's step and forks will find the window cached, with room to spare. */
  boolean holdsWindowAt(long sliceMillis) {
    return cached != null && hands(2 * weight(sliceMillis, sliceMillis)) == 1;
  }

  void drop() {
    resize(null, 0);
  }

  private void stepFromLogs(long sliceMillis, long endMillis, Use step) throws IOException {
    long weight = weight(sliceMillis, endMillis);
    List<ShardPart> parts = parts(sliceMillis, endMillis, weight);
    boolean learns = weight > heap.passBytes / 16;
    long bytes = 0;
    for (ShardPart part : parts) {
      WindowStepper fresh = new WindowStepper(plan, slices, past, part, heap.passBytes);
      step.of(fresh);
      bytes += learns ? fresh.heapBytes() : weight;
      resize(parts.size() == 1 ? fresh : null, bytes);
    }
    // What every part holds again would otherwise call for ever more of them.
    density =
        learns ? Math.max(0.05, Math.min(MAX_DENSITY, (double) bytes / (double) weight)) : density;
  }

  /** The weight of all that the windows ending in {@code (slice, end]} are made from. */
  private long weight(long sliceMillis, long endMillis) {
    long startMillis = plan.slicer().windowStart(sliceMillis);
    long weight = slices.measure(startMillis, endMillis, Series::weight);
    return weight * plan.levels().size() + past.measure(startMillis, Series::weight);
  }

  private List<ShardPart> parts(long sliceMillis, long endMillis, long weight) {
    int hands = hands(weight);
    if (hands == 1 || !plan.program().looksAnywhere()) {
      return ShardPart.all(1, hands);
    }
    // The shared sets are at most all the ids, once, and take about the heap of their bytes.
    long startMillis = plan.slicer().windowStart(sliceMillis);
    long bytes =
        slices.measure(startMillis, endMillis, Series::bytes)
            + past.measure(startMillis, Series::bytes);
    // Where every hand needs single events, they weigh as much as in one.
    double shared =
        plan.program().traces().isEmpty()
            ? (double) bytes * Math.min(1, density)
            : (double) weight * density / plan.levels().size();
    int rounds = ShardPart.countFor(shared, heap.passBytes);
    return ShardPart.all(Math.min(rounds, Math.max(1, ShardPart.MAX_PARTS / hands)), hands);
  }

  private int hands(long weight) {
    return ShardPart.countFor((double) weight * density, heap.passBytes);
  }

  /** Shards are visited in a cycle, so the one to drop from a full cache is the one just used. */
  private void keep(@Nullable WindowStepper kept, long bytes) {
    resize(kept, bytes);
    if (heap.isFull()) {
      resize(null, 0);
    }
  }

  private void resize(@Nullable WindowStepper kept, long bytes) {
    long next = kept == null ? 0 : bytes;
    heap.usedBytes += next - cachedBytes;
    cachedBytes = next;
    unweighedBytes = 0;
    cached = kept;
  }
}
