package io.headcount.internal.eval.shard;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.eval.kind.CountSink;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.eval.sets.Compactor;
import io.headcount.internal.eval.sets.GroupData;
import io.headcount.internal.eval.sets.WindowHistory;
import io.headcount.internal.plan.Digests;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.LogKinds;
import io.headcount.internal.store.Series;
import io.headcount.internal.store.Store;
import io.headcount.internal.store.StoredValue;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/**
 * One metric in one shard: its logs, and which of its steps fire when. It keeps all that is needed
 * to fire the steps from {@link #keptFromMillis} on again, which is what a {@link Correction} does.
 *
 * <pre>
 * progress, as signed varints; release 0.1 wrote the first two
 * the first open slice, the latest fired slice with an event, the first kept step, the latest
 * freed slice, the end of the window's union so far, and 64 bits of the counts' digest
 * </pre>
 */
public final class ShardMetric {
  public static final long NEVER = Series.NONE;

  private static final long NO_EVENT = Long.MIN_VALUE;
  private static final int MAX_PREVIEW_STEPS = 1024;

  final MetricPlan plan;
  final Store store;
  final int shard;
  final SliceLogs slices;
  final WindowHistory past;
  final Compactor compactor;
  final HeapAccount heap;

  /** By slice, chunks for fired steps that no correction has taken yet. */
  final Series late;

  private final Slicer slicer;
  private final StepperCache steppers;
  private final StoredValue progress;

  /** The latest fired slice that had an event. */
  private long lastEventMillis;

  /** Whether the next slice must fire even if it is empty. */
  private boolean carries;

  private long keptFromMillis;

  /** The latest slice with an event that is no longer kept. */
  private long lastFreedMillis = NO_EVENT;

  private long freedBeforeMillis = Long.MIN_VALUE;

  /**
   * Takes up what the shard has in state for this metric. Without any, it begins at this watermark,
   * and takes corrections from the given slice on.
   */
  public ShardMetric(
      MetricPlan plan,
      Store store,
      int shard,
      HeapAccount heap,
      long watermark,
      long keptFromMillis)
      throws IOException {
    this(plan, store, shard, plan.name(), heap);
    long[] saved = progress.numbers();
    if (saved == null) {
      long openMillis = slicer.sliceStart(Slicer.firstOpen(watermark));
      resumeAt(openMillis, NO_EVENT);
      this.keptFromMillis = Math.min(openMillis, keptFromMillis);
      return;
    }
    resumeAt(saved[0], saved[1]);
    this.keptFromMillis = saved[saved.length > 2 ? 2 : 0];
    lastFreedMillis = saved[saved.length > 2 ? 3 : 1];
    slices.soFarMillis = saved.length > 2 ? saved[4] : Long.MIN_VALUE;
    if (saved.length > 2 && saved[5] != countsDigest()) {
      // Merge cannot revise rows that had other columns.
      Correction unsent = new Correction(this);
      unsent.add(this, Long.MIN_VALUE);
      unsent.run(
          (step, counting) -> counting.countInto((key, offset, length, tally, counts, at) -> {}),
          false);
      keepFrom(NEVER);
    }
  }

  /** A metric with no progress, whose logs belong to this owner. */
  ShardMetric(MetricPlan plan, Store store, int shard, String owner, HeapAccount heap)
      throws IOException {
    this.plan = plan;
    this.store = store;
    this.shard = shard;
    this.heap = heap;
    this.slicer = plan.slicer();
    this.slices = new SliceLogs(plan, store, shard, owner);
    this.past = new WindowHistory(plan, store.of(shard, owner));
    this.late = store.series(shard, owner, LogKinds.LATE);
    this.compactor = heap.compactor(plan, store.series(shard, owner, LogKinds.SCRATCH).log(0));
    this.steppers = new StepperCache(plan, slices, past, heap);
    this.progress = new StoredValue(store, shard, owner, LogKinds.PROGRESS);
  }

  public MetricPlan plan() {
    return plan;
  }

  /** The start of the first slice that has not fired. */
  public long firstOpenMillis() {
    return slices.firstOpenMillis();
  }

  /** The first slice whose step can be corrected. */
  public long keptFromMillis() {
    return keptFromMillis;
  }

  /** The first slice whose step waits for a correction, or {@link #NEVER}. */
  public long uncorrectedFromMillis() {
    return Math.max(keptFromMillis, late.firstFrom(Long.MIN_VALUE));
  }

  /** Moves late logs, which have corrected the steps that have fired, into their slices. */
  void absorb(List<Log> chunks) throws IOException {
    long startMillis = slicer.windowStart(firstOpenMillis());
    for (Log log : chunks) {
      log.read(
          chunk -> {
            slices.addStraggler(log.time(), chunk);
            if (log.time() >= startMillis && chunk.cells() > 0) {
              steppers.add(log.time(), chunk);
            }
          });
      log.delete();
      compactor.tidy(slices.logs().log(log.time()), plan.sets().size(), GroupData.Content.VERBATIM);
      resumeAt(firstOpenMillis(), Math.max(lastEventMillis, log.time()));
    }
  }

  void dropCache() {
    steppers.drop();
  }

  /** Goes on with this slice, after the given one with an event. */
  void resumeAt(long sliceMillis, long lastEvent) {
    slices.closeBefore(sliceMillis);
    lastEventMillis = lastEvent;
    carries = carries(sliceMillis, lastEvent);
  }

  /** The latest slice with an event before a kept one, or the least long. */
  long lastEventBefore(long sliceMillis) {
    Log last = slices.logs().lastBefore(sliceMillis);
    return last == null ? lastFreedMillis : Math.max(lastFreedMillis, last.time());
  }

  /** Takes entries that are in the window of a kept or open step. */
  public void add(long sliceMillis, Chunk chunk) throws IOException {

    if (sliceMillis < firstOpenMillis() && (slicer.corrects() || !late.isEmpty())) {
      late.log(sliceMillis).append(chunk);
      return;
    }
    if (sliceMillis < firstOpenMillis()) {
      slices.addStraggler(sliceMillis, chunk);
      lastEventMillis = Math.max(lastEventMillis, sliceMillis);
      carries = true;

    } else {
      Log log = slices.agenda.add(sliceMillis, chunk);
      if (log != null && log.bytes() > heap.runningSlackBytes()) {
        slices.compact(List.of(log), compactor, heap.runningSlackBytes());
      }
    }
    steppers.add(sliceMillis, chunk);
  }

  /**
   * The start of the next slice to fire if that is before {@code limit}; otherwise a later time.
   */
  public long due(long limitMillis) throws IOException {
    return carries ? slices.firstOpenMillis() : slices.agenda.first(limitMillis);
  }

  /**
   * Sends the counts of every step that ends at or before this time, and frees what only the steps
   * before the slice {@code keepMillis} need.
   */
  public void fireThrough(long endMillis, long keepMillis, CountSink.ByStep out)
      throws IOException {
    boolean fired = false;
    for (long slice = due(endMillis);
        slice < endMillis && slicer.sliceEnd(slice) <= endMillis;
        slice = due(endMillis)) {
      fire(slice, out);
      keepFrom(keepMillis);
      fired = true;
    }
    slices.closeBefore(Math.max(slices.firstOpenMillis(), slicer.sliceStart(endMillis)));
    keepFrom(keepMillis);
    if (fired) {
      steppers.weigh();
      if (isKeeping()) {
        boolean isReadAgain = !steppers.holdsWindowAt(firstOpenMillis());
        slices.uniteClosed(compactor, heap.runningSlackBytes(), isReadAgain);
      } else {
        slices.compactClosed(compactor, heap.runningSlackBytes());
      }
      past.compact(compactor, heap.runningSlackBytes());
    }
  }

  /**
   * Whether so many slices up to this time are open that the job must be catching up. Later ones,
   * which a clock that runs ahead can open, say nothing about that.
   */
  public boolean isBacklogged(long throughMillis) throws IOException {
    return !slices.agenda.sortOut(throughMillis + 1, MAX_PREVIEW_STEPS);
  }

  /**
   * Sends the counts so far of the open steps that start at or before this time.
   *
   * @return that time, or an earlier one where there were too many steps
   */
  public long preview(long throughMillis, CountSink.ByStep out) throws IOException {
    long first = due(NEVER);
    if (first > throughMillis) {
      return throughMillis;
    }
    slices.agenda.sortOut(throughMillis + 1, Long.MAX_VALUE);
    long[] reached = {throughMillis};
    steppers.fork(
        first, throughMillis + 1, fork -> reached[0] = preview(fork, first, reached[0], out));
    return reached[0];
  }

  private long preview(WindowStepper fork, long first, long reached, CountSink.ByStep out)
      throws IOException {
    long lastEvent = lastEventMillis;
    int steps = 0;
    for (long slice = first; slice <= reached; ) {
      step(fork, slice, out);
      lastEvent = slices.logs().get(slice) == null ? lastEvent : slice;
      reached = ++steps < MAX_PREVIEW_STEPS ? reached : slice;
      long end = slicer.sliceEnd(slice);
      slice = carries(end, lastEvent) ? end : slices.logs().firstFrom(end);
    }
    return reached;
  }

  /** Readies the logs for a checkpoint. */
  public void save() throws IOException {
    slices.compactOpen(compactor, heap.snapshotSlackBytes());
    if (!isKeeping()) {
      slices.compactClosed(compactor, heap.snapshotSlackBytes());
    }
    past.compact(compactor, heap.snapshotSlackBytes());
    progress.setNumbers(
        firstOpenMillis(),
        lastEventMillis,
        keptFromMillis,
        lastFreedMillis,
        slices.soFarMillis,
        countsDigest());
  }

  /** Fires the slice that is {@link #due}. */
  void fire(long sliceMillis, CountSink.ByStep out) throws IOException {
    long endMillis = slicer.sliceEnd(sliceMillis);
    slices.agenda.first(endMillis);
    Log log = slices.logs().get(sliceMillis);
    if (log != null && out.tryAdd(new Step(plan, sliceMillis), log)) {
      steppers.drop();
    } else {
      steppers.step(
          sliceMillis, log == null ? 0 : log.weight(), part -> step(part, sliceMillis, out));
    }
    resumeAt(endMillis, log == null ? lastEventMillis : sliceMillis);
    boolean completes = slicer.completesWindow(sliceMillis);
    if (completes && !plan.program().memories().isEmpty()) {
      past.closeWindow(slicer.windowStart(sliceMillis));
    }
    steppers.trim(completes, carries);
  }

  void keepFrom(long sliceMillis) throws IOException {
    long needed = Math.min(firstOpenMillis(), uncorrectedFromMillis());
    long next = Math.max(keptFromMillis, Math.min(sliceMillis, needed));
    if (next == keptFromMillis) {
      return;
    }
    keptFromMillis = next;
    long startMillis = slicer.windowStart(next);
    if (startMillis > freedBeforeMillis) {
      freedBeforeMillis = startMillis;
      lastFreedMillis = lastEventBefore(startMillis);
      slices.logs().deleteBefore(startMillis);
      past.keepFrom(startMillis);
    }
  }

  private boolean isKeeping() {
    return keptFromMillis < firstOpenMillis();
  }

  private long countsDigest() {
    return UUID.fromString(Digests.ofCounts(plan.subject())).getMostSignificantBits();
  }

  private void step(WindowStepper part, long sliceMillis, CountSink.ByStep out) throws IOException {
    out.add(new Step(plan, sliceMillis), sink -> part.step(sliceMillis, sink));
  }

  private boolean carries(long sliceMillis, long lastEvent) {
    return lastEvent != NO_EVENT && plan.reach().idleBefore(sliceMillis) <= lastEvent;
  }
}
