package io.headcount.internal.runtime.fold;

import io.headcount.api.LateIds;
import io.headcount.api.Shortage;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.runtime.task.Budget;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.StageOperator;
import io.headcount.internal.store.LogKinds;
import io.headcount.internal.store.Store;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.LateIdsSerializer;
import io.headcount.internal.wire.Message;
import java.io.IOException;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/** Runs a {@link Fold}, and paces its firing, corrections and provisional counts by the clock. */
public final class FoldOperator extends StageOperator<Batch, Message> implements BoundedOneInput {
  public static final OutputTag<LateIds> LATE_IDS =
      new OutputTag<>("late-ids", new LateIdsSerializer().type());

  /** After firing for this long the task reads its input for a moment, so barriers get through. */
  private static final long BURST_MILLIS = 1_000;

  private static final long PAUSE_MILLIS = 20;

  /**
   * After firing, the task lets closed steps gather for this many times as long, up to half a
   * burst. In a backfill each shard then does many steps while its sets are in the processor's
   * cache.
   */
  private static final int REST_FACTOR = 10;

  private static final int MAX_ROUND_STEPS = 256;

  /** Provisional counts get one part in this many of the task's time at most. */
  private static final int PREVIEW_SHARE = 5;

  /** After a burst of corrections, the task leaves them for this many times as long. */
  private static final int CORRECTION_REST_FACTOR = 8;

  private static final long CORRECTION_TICK_MILLIS = 1_000;

  /** A watermark that moves this far in a tick is a backfill's. */
  private static final long RACING_MILLIS = 60_000;

  /** A backfill gathers its corrections for this long, since each round reads all that is kept. */
  private static final long RACING_GATHER_MILLIS = 5_000;

  /** Slices that closed within this time are corrected on their own too, since that costs less. */
  private static final long RECENT_MILLIS = 3_600_000;

  private final JobPlan<?> job;
  private transient Fold fold;
  private transient Counter lateEvents;
  private transient long firedWatermark;
  private transient int roundSteps;
  private transient boolean paused;
  private transient boolean changed;
  private transient long previewedMillis;
  private transient long allRestUntilMillis;
  private transient long tickWatermark;
  private transient long correctedMillis;
  private transient boolean racing;
  private transient long recentRestUntilMillis;
  private transient Message.Reach reach;

  public FoldOperator(JobPlan<?> job) {
    this.job = job;
  }

  @Override
  public void open() throws IOException {
    Budget budget = budget();
    Store store = openStore(job.shards(), budget.foldWrites(), LogKinds::isOfFold);
    fold = new Fold(job, store, budget, taskIndex(), this::emit);

    firedWatermark = Long.MIN_VALUE;
    roundSteps = 16;
    tickWatermark = Long.MIN_VALUE;
    correctedMillis = now();
    racing = true;
    changed = true;
    reach = Message.Reach.through(Long.MIN_VALUE);

    lateEvents = metrics().counter("lateEvents");
    metrics().gauge("cacheBytes", fold.heap::usedBytes);

    metrics()
        .gauge(
            "watermarkLagMillis",
            () -> firedWatermark == Long.MIN_VALUE ? 0 : now() - Slicer.firstOpen(firedWatermark));
    if (job.correctionMillis() > 0 || fold.hasCorrections()) {
      every(CORRECTION_TICK_MILLIS, this::tick);
    }
    if (job.refreshMillis() > 0) {
      previewAfter(now());
    }
  }

  @Override
  public void processElement(StreamRecord<Batch> record) throws Exception {
    changed = true;
    work(() -> fold.add(record.getValue(), this::report));
    if (record.getValue().list() != null && isBehind() && !paused) {
      fireAndPause();
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    fold.advance(mark.getTimestamp());
    if (!paused) {
      fireAndPause();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    fireBurst();
    while (fold.hasCorrections() && isStopping()) {
      correct(-Slicer.MAX_TIME);
    }
  }

  /** Never passes idleness on: merge would then close windows without this task's counts. */
  @Override
  public void processWatermarkStatus(WatermarkStatus status) {}

  @Override
  public void snapshotState(StateSnapshotContext context) throws IOException {
    work(fold::save);
  }

  @Override
  public void endInput() throws Exception {
    fold.endInput();
    while (isBehind()) {
      work(this::fireRound);
    }
  }

  private void tick() throws Exception {
    racing = fold.watermark() > tickWatermark + RACING_MILLIS;
    tickWatermark = fold.watermark();
    correctIfRested();
  }

  private void correctIfRested() throws Exception {
    if (racing && now() < correctedMillis + RACING_GATHER_MILLIS) {
      return;
    }
    if (fold.hasCorrections() && now() >= allRestUntilMillis) {
      allRestUntilMillis = correct(-Slicer.MAX_TIME);
    }
    if (fold.hasCorrections() && !racing && now() >= recentRestUntilMillis) {
      recentRestUntilMillis = correct(Slicer.firstOpen(firedWatermark) - RECENT_MILLIS);
    }
  }

  /** Corrects slices from this time on for a burst, and returns when the rest after it ends. */
  private long correct(long fromMillis) throws Exception {
    if (fold.watermark() == Long.MAX_VALUE) {
      work(this::fireLastSteps);
    }
    long began = now();
    changed = true;
    work(() -> fold.correct(fromMillis, () -> now() - began < BURST_MILLIS));
    correctedMillis = now();
    return correctedMillis + CORRECTION_REST_FACTOR * (correctedMillis - began);
  }

  /**
   * At the end of input every step fires before the corrections, which then need not mend any
   * state. The watermark waits, so merge adds the differences to these steps before it sends their
   * rows.
   */
  private void fireLastSteps() throws IOException {
    long fired;
    do {
      fired = fold.fireRound(roundSteps);
    } while (fired < Long.MAX_VALUE);
  }

  /** Returns the time that firing took. */
  private long fireBurst() throws Exception {
    // Steps that fire after a correction need none themselves.
    correctIfRested();
    long began = now();
    while (isBehind() && now() - began < BURST_MILLIS) {
      work(this::fireRound);
    }
    return now() - began;
  }

  private void fireAndPause() throws Exception {
    long tookMillis = fireBurst();
    long pause = isBehind() ? PAUSE_MILLIS : Math.min(BURST_MILLIS / 2, REST_FACTOR * tookMillis);
    paused = pause > 0;
    if (paused) {
      at(now() + pause, this::fireAndPause);
    }
  }

  private boolean isBehind() {
    return firedWatermark < fold.watermark();
  }

  private void fireRound() throws Exception {
    if (fold.hasCorrections()
        && (fold.watermark() == Long.MAX_VALUE || job.correctionMillis() == 0)) {
      correct(-Slicer.MAX_TIME);
      return;
    }
    long began = now();
    long fired = fold.fireRound(roundSteps);
    long took = now() - began;
    // Long rounds repay decoding the shards that the cache cannot hold.
    if (took > 4 * BURST_MILLIS) {
      roundSteps = Math.max(1, roundSteps / 2);
    } else if (took < BURST_MILLIS && fired < fold.watermark()) {
      roundSteps = Math.min(MAX_ROUND_STEPS, roundSteps * 2);
    }
    if (fired > firedWatermark) {
      firedWatermark = fired;
      super.processWatermark(new Watermark(fired));
    }
  }

  /** Tasks preview at the same moments, a little after every combine has flushed. */
  private void previewAfter(long millis) {
    long interval = job.refreshMillis();
    long offset = Math.min(interval / 8, 125);
    at(
        millis - Math.floorMod(millis - offset, interval) + interval,
        () -> {
          fireBurst();
          long began = now();
          work(this::preview);
          previewAfter(began + PREVIEW_SHARE * (now() - began));
        });
  }

  private void preview() throws Exception {
    if (isBehind() || fold.awaitsAudience() || fold.watermark() == Long.MAX_VALUE) {
      return;
    }

    long throughMillis = Math.min(fold.newestMillis(), now());
    changed |= throughMillis != previewedMillis;
    if (changed) {
      reach = fold.preview(throughMillis, taskIndex());
      previewedMillis = throughMillis;
    }
    if (!reach.shorter().isEmpty()) {
      remind(
          "Provisional rows of {} wait until the watermark has closed more of their open steps.",
          reach.shorter().keySet());
    }
    for (int bucket = 0; bucket < job.shards().count(); bucket++) {
      emit(new Message.RoundEnd(bucket, taskIndex(), taskCount(), changed, firedWatermark, reach));
    }
    changed = false;
  }

  private <E extends Exception> void work(Shortage.Work<E> work) throws E {
    Shortage.explain(fold::latestMetric, work);
  }

  private void report(LateIds late) {
    lateEvents.inc(late.events());
    emit(LATE_IDS, late);
  }
}
