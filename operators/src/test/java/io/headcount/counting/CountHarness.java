package io.headcount.counting;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Audience;
import io.headcount.api.Bundle;
import io.headcount.api.LateIds;
import io.headcount.api.Meaning;
import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.internal.runtime.audience.AudienceOperator;
import io.headcount.internal.runtime.combine.CombineOperator;
import io.headcount.internal.runtime.dictionary.DictionaryOperator;
import io.headcount.internal.runtime.dictionary.Scope;
import io.headcount.internal.runtime.export.BitmapOutputs;
import io.headcount.internal.runtime.fold.FoldOperator;
import io.headcount.internal.runtime.merge.MergeOperator;
import io.headcount.internal.runtime.merge.RankOperator;
import io.headcount.internal.runtime.task.Intent;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.Shards;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.Message;
import io.headcount.internal.wire.RowSerializer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;

/** All the counting operators, wired by hand, with time and checkpoints driven by the test. */
final class CountHarness implements AutoCloseable {
  private static final long REFRESH_MILLIS = 1_000;
  private static final OutputTag<Visit> LATE = new OutputTag<>("late", Types.GENERIC(Visit.class));
  private static final OutputTag<Visit> REJECTED = new OutputTag<>("rejected", LATE.getTypeInfo());

  private static final OutputTag<Visit> CORRECTION = new OutputTag<>("fix", LATE.getTypeInfo());

  final List<Row> sent = new ArrayList<>();
  final List<Visit> late = new ArrayList<>();
  final List<Visit> corrections = new ArrayList<>();
  final List<Visit> rejected = new ArrayList<>();
  final List<LateIds> lateIds = new ArrayList<>();

  /** What a compacted topic would hold. */
  final Map<Object, Row> latest = new HashMap<>();

  List<Metric<Visit>> metrics;
  String idType = "int64";
  boolean rocksDb = true;
  boolean stringIds;
  boolean awaitsAudiences = true;
  long correctionMillis;
  long slotBytes = 256 << 20;
  long nowMillis = 4_000_000_000_000L;

  /** Null unless the job states its beginning. */
  Instant begins;

  /** When a bounded run began; the greatest long for an endless one. */
  long startedMillis = Long.MAX_VALUE;

  /** The last final row or withdrawal of each key. */
  private final Map<Object, Row> finals = new HashMap<>();

  private final Shards shards;
  private JobPlan<Visit> job;
  private Stage<Visit, Batch> combine;

  /** Null unless a metric counts an audience. */
  private Stage<Boolean, Batch> audiences;

  /** Null for integer ids. */
  private Stage<Batch, Batch> dictionary;

  /** Null unless a further kind of id has strings. */
  private Stage<Batch, Batch> kinds;

  private Stage<Batch, Message> fold;
  private Stage<Message, Row> merge;
  private Stage<Message, Row> rank;
  private long checkpoints;
  private int nextTask;

  CountHarness(int shards, List<Metric<Visit>> metrics) {
    this.shards = new Shards(shards);
    this.metrics = metrics;
  }

  static CountHarness of(Metric<Visit> metric) throws Exception {
    return new CountHarness(8, List.of(metric)).start(2, null);
  }

  /** Starts afresh, or from a snapshot, in place of any tasks that run. */
  CountHarness start(int parallelism, List<Stage.Snapshot> from) throws Exception {
    close();
    metrics.forEach(Metric::check);
    job =
        new JobPlan<>(
            "test",
            VisitIds.users(stringIds),
            idType,
            metrics,
            shards,
            REFRESH_MILLIS,
            correctionMillis,
            Visit::gap,
            begins,
            Long.MIN_VALUE,
            startedMillis,
            startedMillis != Long.MAX_VALUE,
            new Intent(Meaning.defaults(), ""));
    Stage.Setup setup = new Stage.Setup(shards, parallelism, rocksDb, slotBytes, nowMillis);
    List<Stage.Snapshot> state = from == null ? Arrays.asList(new Stage.Snapshot[6]) : from;
    combine =
        new Stage<>(
            setup,
            () -> new CombineOperator<>(job, LATE, REJECTED, CORRECTION),
            null,
            new Batch.Serializer(),
            state.get(0));
    if (!AudienceOperator.audiencesOf(job).isEmpty()) {
      Stage.Setup alone = new Stage.Setup(shards, 1, rocksDb, slotBytes, nowMillis);
      audiences =
          new Stage<>(alone, () -> new AudienceOperator(job), null, new Batch.Serializer(), null);
      audiences.send(List.of(true));
    }
    Scope further = Scope.ofFurtherKinds(job);
    if (further != null) {
      kinds =
          new Stage<>(
              setup,
              () -> new DictionaryOperator(shards, new BitmapOutputs(), further),
              Batch::shard,
              new Batch.Serializer(),
              state.get(5));
    }
    if (stringIds) {
      dictionary =
          new Stage<>(
              setup,
              () -> new DictionaryOperator(shards, new BitmapOutputs(), Scope.ofOwnIds(job)),
              Batch::shard,
              new Batch.Serializer(),
              state.get(4));
    }
    fold =
        new Stage<>(
            setup,
            () -> new FoldOperator(job),
            Batch::shard,
            new Message.Serializer(),
            state.get(1));
    merge =
        new Stage<>(
            setup,
            () -> new MergeOperator(job),
            Message::bucket,
            new RowSerializer(),
            state.get(2));
    rank =
        new Stage<>(
            setup, () -> new RankOperator(job), Message::bucket, new RowSerializer(), state.get(3));
    if (audiences != null && awaitsAudiences) {
      awaitAudiences();
    }
    return this;
  }

  void add(Visit visit) throws Exception {
    nextTask = (nextTask + 1) % combine.tasks.size();
    addTo(nextTask, visit);
  }

  void addTo(int task, Visit visit) throws Exception {
    combine.tasks.get(task).processElement(visit, visit.timeMillis());
  }

  @SuppressWarnings("unchecked")
  void addAll(Bundle.Columns<Visit> visits) {
    ((Bundle.Receiver<Visit>) combine.tasks.get(0).getOperator()).addAll(visits);
  }

  void add(String page, long id, long timeMillis) throws Exception {
    add(Visit.of(page, id, timeMillis));
  }

  /** Returns the rows that the watermark brings. */
  List<String> advanceTo(long watermark) throws Exception {
    int before = sent.size();
    combine.advance(watermark);
    pump();
    return since(before);
  }

  /** Gives each source task a watermark of its own. */
  void advanceTasksTo(long[] watermarks) throws Exception {
    for (int task = 0; task < watermarks.length; task++) {
      combine.tasks.get(task).processWatermark(watermarks[task]);
    }
    pump();
  }

  /** Takes a snapshot after these watermarks, with fold on a {@link SlowClock} of this tick. */
  List<Stage.Snapshot> snapshotBehind(long[] watermarks, long tickMillis) throws Exception {
    List<SlowClock> clocks = new ArrayList<>();
    for (var task : fold.tasks) {
      clocks.add(new SlowClock((FoldOperator) task.getOperator(), tickMillis));
    }
    advanceTasksTo(watermarks);
    List<Stage.Snapshot> snapshot = snapshot();
    IOUtils.closeAll(clocks);
    return snapshot;
  }

  /** Lets only the first fold task fire, which leaves its counts waiting in merge. */
  void advanceOneTaskTo(long watermark) throws Exception {
    combine.advance(watermark);
    fold.tasks.get(0).processWatermark(pumpToFold());
    pumpFromFold();
  }

  /** Ends the input of the first source task only. */
  void endOneTask() throws Exception {
    combine.tasks.get(0).processWatermark(Long.MAX_VALUE);
  }

  /** Lets a refresh interval pass, and returns the rows that it brings. */
  List<String> refresh() throws Exception {
    return refreshAt(nowMillis);
  }

  /** Lets time pass until every correction must be out, and returns the rows that it brings. */
  List<String> settle() throws Exception {
    int before = sent.size();
    for (int second = 0; second < 10; second++) {
      refresh();
    }
    return since(before);
  }

  /** As {@link #refresh}, with the wall clock brought to this time at least. */
  List<String> refreshAt(long millis) throws Exception {
    int before = sent.size();
    nowMillis = Math.max(millis, nowMillis + REFRESH_MILLIS);
    combine.setClock(nowMillis);
    pump();
    fold.setClock(nowMillis);
    pump();
    merge.setClock(nowMillis);
    pump();
    rank.setClock(nowMillis);
    pump();
    return since(before);
  }

  /** Waits for the first load of every audience, and returns the rows that waited for it. */
  List<String> awaitAudiences() throws Exception {
    int before = sent.size();
    audiences.endInput();
    pump();
    return since(before);
  }

  /** Waits until the operators have all that comes of reading this list as it is now. */
  void reload(Audience list) throws Exception {
    if (!AudienceOperator.audiencesOf(job).contains(list)) {
      return;
    }
    for (BooleanSupplier done = ((MemoryAudience) list.source()).nextLoad();
        !done.getAsBoolean();
        LockSupport.parkNanos(1_000_000)) {
      audiences.tick(REFRESH_MILLIS);
    }
    audiences.tick(REFRESH_MILLIS);
    pump();
  }

  List<String> end() throws Exception {
    int before = sent.size();
    advanceTo(Long.MAX_VALUE);
    fold.endInput();
    pump();
    return since(before);
  }

  List<Stage.Snapshot> snapshot() throws Exception {
    long id = ++checkpoints;
    combine.prepareSnapshot(id);
    pumpToFold();
    for (Stage<Batch, Batch> stage : beforeFold()) {
      stage.prepareSnapshot(id);
      pumpToFold();
    }
    fold.prepareSnapshot(id);
    pumpFromFold();
    return Arrays.asList(
        combine.snapshot(id),
        fold.snapshot(id),
        merge.snapshot(id),
        rank.snapshot(id),
        dictionary == null ? null : dictionary.snapshot(id),
        kinds == null ? null : kinds.snapshot(id));
  }

  void snapshotAndRestore(int parallelism) throws Exception {
    start(parallelism, snapshot());
  }

  /** The size of all keyed state. */
  long stateBytes() throws Exception {
    return snapshot().stream()
        .skip(1)
        .filter(Objects::nonNull)
        .mapToLong(stage -> stage.state().getStateSize())
        .sum();
  }

  @Override
  public void close() throws Exception {
    for (Stage<?, ?> stage :
        Arrays.asList(combine, audiences, kinds, dictionary, fold, merge, rank)) {
      if (stage != null) {
        stage.close();
      }
    }
    combine = null;
    audiences = null;
    kinds = null;
    dictionary = null;
    fold = null;
    merge = null;
    rank = null;
  }

  /** A row as {@code start-end {group} [values]}, with times in seconds. */
  static String show(Row row) {
    List<String> values =
        row.values().stream()
            .map(v -> v instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(v))
            .toList();
    return "%d-%d %s %s%s%s"
        .formatted(
            row.windowStartMillis() / 1000,
            row.windowEndMillis() / 1000,
            row.group(),
            values,
            row.isFinal() ? "" : " " + row.status(),
            row.partial() ? " partial" : "");
  }

  private List<String> since(int index) {
    return sent.subList(index, sent.size()).stream().map(CountHarness::show).toList();
  }

  private void pump() throws Exception {
    fold.advance(pumpToFold());
    pumpFromFold();
  }

  private List<Stage<Batch, Batch>> beforeFold() {
    return Stream.of(kinds, dictionary).filter(Objects::nonNull).toList();
  }

  /** Returns the watermark that follows the batches. */
  private long pumpToFold() throws Exception {
    List<Batch> batches = combine.drain();
    long watermark = combine.watermark();
    if (audiences != null) {
      audiences.advance(watermark);
      batches.addAll(audiences.drain());
    }
    for (Stage<Batch, Batch> stage : beforeFold()) {
      stage.send(batches);
      stage.advance(watermark);
      batches = stage.drain();
      watermark = stage.watermark();
    }
    fold.send(batches);
    return watermark;
  }

  private void pumpFromFold() throws Exception {
    late.addAll(combine.drain(LATE));
    corrections.addAll(combine.drain(CORRECTION));
    rejected.addAll(combine.drain(REJECTED));
    lateIds.addAll(fold.drain(FoldOperator.LATE_IDS));
    merge.send(fold.drain());
    merge.advance(fold.watermark());
    List<Row> unranked = merge.drain();
    rank.send(merge.drain(MergeOperator.CANDIDATES));
    rank.advance(merge.watermark());
    Stream.concat(unranked.stream(), rank.drain().stream()).forEach(this::receive);
  }

  private void receive(Row row) {
    sent.add(row);
    Map<String, String> group = new HashMap<>(row.group());
    group.keySet().retainAll(row.shape().keyFields());
    Object key =
        List.of(
            row.metric(),
            row.windowEndMillis(),
            row.shape().fields(),
            group,
            row.shape().ranked() ? row.value(Row.RANK) : 0);
    if (row.isTombstone()) {
      latest.remove(key);
    } else {
      latest.put(key, row);
    }
    Row closed = row.status() == Row.Status.PROVISIONAL ? finals.get(key) : finals.put(key, row);
    if (row.isTombstone() && row.revision() == 0) {
      finals.remove(key);
    }
    if (closed != null) {
      assertThat(row.revision()).as("%s replaces %s", row, closed).isGreaterThan(closed.revision());
      assertThat(row.withRevision(closed.revision())).isNotEqualTo(closed);
    }
  }
}
