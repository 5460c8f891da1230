package io.headcount.internal.fold;

import io.headcount.api.LateIds;
import io.headcount.internal.merge.Message;
import io.headcount.internal.merge.SumsOutbox;
import io.headcount.internal.plan.JobPlan;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.store.Budget;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.Store;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.EntryReader;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.runtime.state.KeyGroupRange;

/** The shards of one task: takes their batches, and fires their windows in rounds. */
final class Fold {
  private static final String JOB = "";

  private final JobPlan<?> job;
  private final Store store;
  private final Budget budget;
  private final Cache cache;
  private final int firstShard;
  private final Map<String, Plan> plans;
  private final Map<String, List<Track>> tracks = new HashMap<>();
  private final Map<String, Long> missedMillis = new HashMap<>();
  private final List<Note> progress = new ArrayList<>();
  private long watermark = Long.MIN_VALUE;
  private long newestMillis = Long.MIN_VALUE;

  /** No step that has yet to fire ends before this. */
  private long nextEndMillis = Long.MIN_VALUE;

  /** Takes up whatever the shards have in state, and sweeps that of metrics that are gone. */
  Fold(JobPlan<?> job, Store store, Budget budget) throws IOException {
    KeyGroupRange shards = store.shards();
    this.job = job;
    this.store = store;
    this.budget = budget;
    this.cache = new Cache(budget);
    this.firstShard = shards.getStartKeyGroup();
    this.plans = job.plans();

    List<Map<String, List<Log>>> restored = new ArrayList<>();
    for (int shard : shards) {
      Map<String, List<Log>> logs =
          store.restore(shard).stream().collect(Collectors.groupingBy(Log::owner));
      restored.add(logs);
      restoreJob(shard, logs.getOrDefault(JOB, List.of()));
    }
    for (Plan plan : plans.values()) {
      Map<String, String> meaning = plan.storedMeaning();
      List<Track> ofMetric = new ArrayList<>();
      for (int shard : shards) {
        List<Log> logs = restored.get(shard - firstShard).getOrDefault(plan.name(), List.of());
        Note note = new Note(store, shard, plan.name(), LogKinds.MEANING, logs);
        missedMillis.merge(
            plan.name(), Catalog.checkMetric(note, plan.name(), meaning, newestMillis), Math::max);
        ofMetric.add(new Track(plan, store, shard, cache, watermark, logs));
      }
      tracks.put(plan.name(), ofMetric);
    }
    for (Map<String, List<Log>> logs : restored) {
      logs.keySet().removeIf(owner -> owner.equals(JOB) || plans.containsKey(owner));
      logs.values().forEach(removed -> removed.forEach(Log::delete));
    }
  }

  void add(Batch batch, Consumer<LateIds> late) throws IOException {
    newestMillis = Math.max(newestMillis, batch.newestMillis());
    for (Batch.Slice slice : batch.slices()) {
      // An unaligned checkpoint can bring back batches of a metric that has since been removed.
      List<Track> ofMetric = tracks.get(slice.metric());
      if (ofMetric == null || slice.late()) {
        continue;
      }
      Track track = ofMetric.get(batch.shard() - firstShard);
      if (slice.startMillis() < track.plan().slicer().lateBefore(watermark)) {
        report(slice, late);
      } else {
        track.add(slice.startMillis(), slice.entries());
      }
    }
  }

  void advance(long next) {
    watermark = Math.max(watermark, next);
  }

  long watermark() {
    return watermark;
  }

  long newestMillis() {
    return newestMillis;
  }

  long cachedBytes() {
    return cache.usedBytes();
  }

  /**
   * Fires the earliest steps that the watermark has closed, about {@code steps} of each metric at
   * most. One shard does all of its steps before the next, so it is decoded once for the round.
   *
   * @return the watermark that is now fully fired; {@link #watermark} once nothing is due
   */
  long fireRound(int steps, Consumer<Message> out) throws IOException {
    long openMillis = Slicer.firstOpen(watermark);
    if (openMillis < nextEndMillis) {
      return watermark;
    }
    long horizonMillis = openMillis;
    for (Plan plan : plans.values()) {
      long limitMillis = limit(plan, openMillis);
      long due = Track.NEVER;
      for (Track track : tracksOf(plan)) {
        due = Math.min(due, track.due(limitMillis));
      }
      if (due < limitMillis) {
        long stepMillis = plan.metric().windows().step().nominalMillis();
        horizonMillis =
            Math.min(horizonMillis, plan.slicer().sliceEnd(due) + (steps - 1) * stepMillis);
      }
    }
    SumsOutbox sums = outbox(Message.FINAL, out);
    for (Plan plan : plans.values()) {
      long limitMillis = limit(plan, horizonMillis);
      for (Track track : tracksOf(plan)) {
        track.fireThrough(limitMillis, sums);
      }
    }
    sums.send();
    if (horizonMillis < openMillis) {
      return horizonMillis - 1;
    }
    nextEndMillis = Slicer.MAX_TIME;
    for (Plan plan : plans.values()) {
      nextEndMillis = Math.min(nextEndMillis, plan.slicer().sliceEnd(openMillis));
    }
    return watermark;
  }

  boolean isBacklogged() {
    return tracks.values().stream().flatMap(List::stream).anyMatch(Track::isBacklogged);
  }

  /**
   * Sends the counts so far of the open steps that start at or before this time.
   *
   * @return that time, or an earlier one where there were too many steps
   */
  long preview(long throughMillis, int sender, Consumer<Message> out) throws IOException {
    SumsOutbox sums = outbox(sender, out);
    long reached = throughMillis;
    for (Plan plan : plans.values()) {
      for (Track track : tracksOf(plan)) {
        reached = track.preview(reached, sums);
      }
    }
    sums.send();
    return reached;
  }

  /** Puts everything into keyed state. */
  void save() throws IOException {
    for (Plan plan : plans.values()) {
      for (Track track : tracksOf(plan)) {
        track.save();
      }
    }
    progress.forEach(note -> note.setNumbers(watermark, newestMillis));
    store.flush();
  }

  private void restoreJob(int shard, List<Log> logs) throws IOException {
    Catalog.checkIdType(new Note(store, shard, JOB, LogKinds.MEANING, logs), job.idType());
    Note note = new Note(store, shard, JOB, LogKinds.PROGRESS, logs);
    progress.add(note);
    long[] saved = note.numbers();
    if (saved != null) {
      watermark = Math.max(watermark, saved[0]);
      newestMillis = Math.max(newestMillis, saved[1]);
    }
  }

  /** At the end of input, rows stop with the step of the newest event. */
  private long limit(Plan plan, long millis) {
    return watermark == Long.MAX_VALUE
        ? Math.min(millis, plan.slicer().sliceEnd(Math.max(newestMillis, -Slicer.MAX_TIME)))
        : millis;
  }

  private SumsOutbox outbox(int sender, Consumer<Message> out) {
    return new SumsOutbox(job.shards(), budget.sums(), sender, this::isPartial, out);
  }

  private boolean isPartial(Plan plan, long sliceMillis) {
    long missed = Objects.requireNonNull(missedMillis.get(plan.name()));
    return missed != Long.MIN_VALUE
        && (plan.program().looksBackForEver()
            || plan.slicer().earlierWindowStart(sliceMillis, plan.program().reach()) <= missed);
  }

  private List<Track> tracksOf(Plan plan) {
    return Objects.requireNonNull(tracks.get(plan.name()));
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
