package io.headcount.internal.runtime.fold;

import io.headcount.api.LateIds;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.eval.shard.HeapAccount;
import io.headcount.internal.eval.shard.ShardMetric;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.runtime.task.Budget;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.store.LogKinds;
import io.headcount.internal.store.Series;
import io.headcount.internal.store.Store;
import io.headcount.internal.store.StoredValue;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.Message;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The shards of one task: takes their batches, and fires their windows in rounds. */
final class Fold {

  private final JobPlan<?> job;
  private final Store store;
  private final Budget budget;
  final HeapAccount heap;
  private final Map<String, MetricPlan> plans;
  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private final Coverage coverage;
  private final FinalCounts finals;
  private final LateShards corrections;
  private final Audiences audiences = new Audiences();
  private final Consumer<Message> out;
  private final List<StoredValue> progress = new ArrayList<>();
  private long watermark = Long.MIN_VALUE;
  private long newestMillis = Long.MIN_VALUE;

  /** Ahead of {@link #watermark} while an audience is awaited. */
  private long offeredWatermark = Long.MIN_VALUE;

  /** No step that has yet to fire ends before this. */
  private long nextEndMillis = Long.MIN_VALUE;

  /** Whether the watermark has moved since a round last fired all that was due. */
  private boolean behind = true;

  private @Nullable MetricPlan working;

  /** A metric, or its marks, by shard. Marks are only in the shards that need them. */
  private record Lane(MetricPlan plan, Map<Integer, ShardMetric> byShard) {}

  /** Takes up whatever the shards have in state, and sweeps that of metrics that are gone. */
  Fold(JobPlan<?> job, Store store, Budget budget, int sender, Consumer<Message> out)
      throws IOException {
    List<Integer> shards = store.shards();
    this.job = job;
    this.store = store;
    this.budget = budget;
    this.heap = new HeapAccount(budget.foldPass(), budget.foldCache());
    this.out = out;
    this.plans = job.plans();

    List<StoredValue> covered = new ArrayList<>();
    for (int shard : shards) {
      restoreJob(shard);
      covered.add(new StoredValue(store, shard, LogKinds.JOB, LogKinds.COVERAGE));
    }
    this.coverage = new Coverage(job, plans, covered, newestMillis != Long.MIN_VALUE);
    this.finals = new FinalCounts(outbox(Message.FINAL), heap);
    this.corrections = new LateShards(job.shards(), budget.sums(), sender, coverage, out);
    for (MetricPlan plan : plans.values()) {
      restoreMetric(plan);
    }
    for (Series series : store.series()) {
      Lane lane = lanes.get(series.owner());
      if (lane != null) {
        corrections.watch(track(lane, series.shard));
      } else if (!series.owner().equals(LogKinds.JOB)) {
        series.deleteBefore(Series.NONE);
      }
    }
  }

  void add(Batch batch, Consumer<LateIds> late) throws IOException {
    if (batch.list() != null) {
      audiences.add(batch, batch.list(), watermark);
      advance(offeredWatermark);
      return;
    }
    newestMillis = Math.max(newestMillis, batch.newestMillis());
    if (!batch.news().isEmpty()) {
      learn(batch.news());
    }
    for (Batch.Slice slice : batch.slices()) {
      Lane lane = Objects.requireNonNull(lanes.get(slice.metric()));
      if (slice.late()) {
        continue;
      }
      if (takes(lane.plan, batch.shard(), slice.startMillis())) {
        add(lane, batch.shard(), slice);
      } else if (!lane.plan.isMarks()) {
        report(slice, late);
      }
    }
  }

  void advance(long next) {
    offeredWatermark = next;
    if (next > watermark && !audiences.areAwaited()) {
      if (next == Long.MAX_VALUE) {
        coverage.endInput(watermark);
      }
      watermark = next;
      behind = true;
    }
  }

  void endInput() {
    audiences.stopWaiting();
    advance(offeredWatermark);
  }

  boolean awaitsAudience() {
    return audiences.areAwaited();
  }

  long watermark() {
    return watermark;
  }

  long newestMillis() {
    return newestMillis;
  }

  /** The metric that was worked on last, for a failure to name. */
  @Nullable String latestMetric() {
    return working == null ? null : working.subject().name();
  }

  /**
   * Fires the earliest steps that the watermark has closed, about {@code steps} of each metric at
   * most. One shard does all of its steps before the next, so it is decoded once for the round.
   *
   * @return the watermark that is now fully fired; {@link #watermark} once nothing is due
   */
  long fireRound(int steps) throws IOException {
    corrections.commit(watermark);
    long openMillis = Slicer.firstOpen(watermark);
    if (openMillis < nextEndMillis) {
      behind = false;
      return watermark;
    }
    long horizonMillis = openMillis;
    for (Lane lane : lanes.values()) {
      MetricPlan plan = lane.plan;
      long limitMillis = limit(plan, openMillis);
      long due = ShardMetric.NEVER;
      for (ShardMetric track : lane.byShard.values()) {
        due = Math.min(due, track.due(limitMillis));
      }
      if (due < limitMillis) {
        long stepMillis = plan.metric().windows().step().nominalMillis();
        horizonMillis =
            Math.min(horizonMillis, plan.slicer().sliceEnd(due) + (steps - 1) * stepMillis);
      }
    }
    for (Lane lane : lanes.values()) {
      working = lane.plan;
      long limitMillis = limit(lane.plan, horizonMillis);
      long keepMillis = lane.plan.slicer().keptFrom(watermark);
      for (ShardMetric track : lane.byShard.values()) {
        track.fireThrough(limitMillis, keepMillis, finals);
      }
      finals.sendCrowded();
    }
    finals.send();
    if (horizonMillis < openMillis) {
      return horizonMillis - 1;
    }
    behind = false;
    nextEndMillis = Slicer.MAX_TIME;
    for (MetricPlan plan : plans.values()) {
      nextEndMillis = Math.min(nextEndMillis, plan.slicer().sliceEnd(openMillis));
    }
    return watermark;
  }

  /**
   * Sends the counts so far of the open steps that start at or before this time. A metric with too
   * many such steps gets fewer, or none.
   */
  Message.Reach preview(long throughMillis, int sender) throws IOException {
    SumsOutbox sums = outbox(sender);
    Message.Reach reach = Message.Reach.through(throughMillis);
    for (Lane lane : lanes.values()) {
      working = lane.plan;
      String metric = lane.plan.subject().name();
      long reached = reach.of(metric);
      for (ShardMetric track : lane.byShard.values()) {
        reached = track.isBacklogged(throughMillis) ? Message.Reach.PAUSED : reached;
      }
      for (ShardMetric track :
          reached == Message.Reach.PAUSED ? List.<ShardMetric>of() : lane.byShard.values()) {
        reached = track.preview(reached, sums);
      }
      reach = reach.limit(metric, reached);
    }
    sums.send();
    return reach;
  }

  boolean hasCorrections() {
    return !corrections.isEmpty();
  }

  /** Corrects the slices that end after this time, in as many shards as there is time for. */
  void correct(long fromMillis, BooleanSupplier hasTime) throws IOException {
    corrections.run(fromMillis, watermark, hasTime, plan -> working = plan);
  }

  /** Puts everything into keyed state. */
  void save() throws IOException {
    for (Lane lane : lanes.values()) {
      working = lane.plan;
      for (ShardMetric track : lane.byShard.values()) {
        track.save();
      }
    }
    progress.forEach(note -> note.setNumbers(watermark, newestMillis));
    coverage.save();
    store.flush();
  }

  private void add(Lane lane, int shard, Batch.Slice slice) throws IOException {
    working = lane.plan;
    ShardMetric track = track(lane, shard);
    long openMillis = Slicer.firstOpen(watermark);
    Slicer slicer = lane.plan.slicer();
    // A straggler must miss the closed steps however far firing, which all metrics share, has come.
    if (behind && !slicer.corrects() && slice.startMillis() < slicer.sliceStart(openMillis)) {
      track.fireThrough(openMillis, slicer.keptFrom(watermark), finals);
      finals.send();
    }
    track.add(slice.startMillis(), slice.entries());
    if (slice.startMillis() < track.firstOpenMillis()) {
      corrections.watch(track);
    }
  }

  /** Whether a slice is in time, and in the window of a step that is open or has been kept. */
  private boolean takes(MetricPlan plan, int shard, long sliceMillis) {
    long keptFromMillis = counts(plan, shard).keptFromMillis();
    return sliceMillis >= plan.slicer().lateBefore(watermark)
        && (sliceMillis >= keptFromMillis
            || sliceMillis >= plan.slicer().windowStart(keptFromMillis));
  }

  /** A late event may be the job's first, and so complete what closed windows look back to. */
  private void learn(Batch.News news) {
    long[] beginnings = plans.values().stream().mapToLong(coverage::beginning).toArray();
    coverage.learn(news, watermark);
    int index = 0;
    for (MetricPlan plan : plans.values()) {
      long oldMillis = beginnings[index++];
      if (plan.slicer().corrects() && coverage.beginning(plan) < oldMillis) {
        long fromMillis = coverage.beginning(plan);
        long toMillis = Long.MIN_VALUE;
        for (int shard : store.shards()) {
          fromMillis = Math.max(fromMillis, counts(plan, shard).keptFromMillis());
          toMillis = Math.max(toMillis, counts(plan, shard).firstOpenMillis());
        }
        corrections.unmark(plan, fromMillis, toMillis, oldMillis);
        corrections.commit(watermark);
      }
    }
  }

  private ShardMetric counts(MetricPlan plan, int shard) {
    return Objects.requireNonNull(
        Objects.requireNonNull(lanes.get(plan.subject().name())).byShard.get(shard));
  }

  private ShardMetric track(Lane lane, int shard) throws IOException {
    ShardMetric track = lane.byShard.get(shard);
    if (track == null) {
      long keptFromMillis =
          lane.plan.isMarks() ? counts(lane.plan, shard).keptFromMillis() : ShardMetric.NEVER;
      track = new ShardMetric(lane.plan, store, shard, heap, watermark, keptFromMillis);
      lane.byShard.put(shard, track);
    }
    return track;
  }

  private void restoreMetric(MetricPlan plan) throws IOException {
    Lane counts = new Lane(plan, new LinkedHashMap<>());
    lanes.put(plan.name(), counts);
    lanes.put(plan.marks().name(), new Lane(plan.marks(), new LinkedHashMap<>()));
    for (int shard : store.shards()) {
      StoredValue note = new StoredValue(store, shard, plan.name(), LogKinds.MEANING);
      coverage.missed(plan, StoredMeaning.checkMetric(note, job, plan, newestMillis));
      audiences.watch(track(counts, shard), shard);
    }
  }

  private void restoreJob(int shard) throws IOException {
    StoredMeaning.checkIdType(
        new StoredValue(store, shard, LogKinds.JOB, LogKinds.MEANING), job.idType());
    StoredValue note = new StoredValue(store, shard, LogKinds.JOB, LogKinds.PROGRESS);
    progress.add(note);
    long[] saved = note.numbers();
    if (saved != null) {
      watermark = Math.max(watermark, saved[0]);
      newestMillis = Math.max(newestMillis, saved[1]);
    }
  }

  /** At the end of input, rows stop with the step of the newest event. */
  private long limit(MetricPlan plan, long millis) {
    return watermark == Long.MAX_VALUE
        ? Math.min(millis, plan.slicer().sliceEnd(Math.max(newestMillis, -Slicer.MAX_TIME)))
        : millis;
  }

  private SumsOutbox outbox(int sender) {
    return new SumsOutbox(
        job.shards(),
        budget.sums(),
        coverage,
        (bucket, metric, slice, content) ->
            out.accept(new Message.Share(bucket, sender, metric, slice, content)));
  }

  private void report(Batch.Slice slice, Consumer<LateIds> late) throws IOException {
    int by = Objects.requireNonNull(plans.get(slice.metric())).metric().by().size();
    EntryReader entry = new EntryReader(slice.entries().buffer());
    while (entry.next()) {
      IdSet ids = entry.nextSet() == 0 ? entry.readSet() : new IdSet();
      long events = entry.tally().events(0);
      if (events > 0 || !ids.isEmpty()) {
        late.accept(
            new LateIds(
                slice.metric(),
                slice.startMillis(),
                entry.groupValues().subList(0, by),
                events,
                ids));
      }
    }
  }
}
