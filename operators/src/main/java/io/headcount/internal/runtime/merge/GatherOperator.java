package io.headcount.internal.runtime.merge;

import io.headcount.api.Fatal;
import io.headcount.api.Row;
import io.headcount.api.Shortage;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.plan.Digests;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.runtime.task.Budget;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.StageOperator;
import io.headcount.internal.store.Agenda;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.LogKinds;
import io.headcount.internal.store.Series;
import io.headcount.internal.store.Store;
import io.headcount.internal.wire.Message;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * What merge and rank have in common: holding {@link Message}s until every sender has had its say,
 * and publishing rows. A log's owner is {@link Digests#ofCounts}, a space and the metric's name.
 */
abstract class GatherOperator extends StageOperator<Message, Row> implements Corrections.Stage {

  final JobPlan<?> job;
  private transient Store store;
  private transient Map<String, Waiting> waiting;
  private transient Rounds rounds;
  private transient StandingRows standing;
  private transient Corrections corrections;
  private transient boolean hadCommit;
  private transient boolean stopping;
  private transient volatile int pausedMetrics;

  /** The buckets of inherited steps whose rows have all been sent again. */
  private transient Map<Step, BitSet> repeated;

  /** The heap that one bucket's groups or ranked rows may take. */
  transient long reduceBytes;

  private transient long scratchLogs;
  private transient int firstBucket;
  private transient long watermark;
  private transient long forgottenBeforeMillis;

  /** A metric's final shares, by bucket. */
  private record Waiting(MetricPlan plan, String owner, Map<Integer, Agenda> buckets) {}

  GatherOperator(JobPlan<?> job) {
    this.job = job;
  }

  /** Whether a metric's results pass this stage. */
  abstract boolean takes(MetricPlan plan);

  /** Whether its shares are counts, which add up in any order, and it gathers their corrections. */
  abstract boolean isFirst();

  /**
   * Turns all the shares of one bucket into rows.
   *
   * @param withdrawAll whether a group that fails {@code having} gets a tombstone
   */
  abstract void rows(
      Step step, Log shares, Row.Status status, boolean withdrawAll, Consumer<Row> out)
      throws IOException;

  /** Follows the appending of corrections to a step's shares. */
  abstract void tidy(Step step, Log shares) throws IOException;

  /** Sends the rows of one bucket. */
  void reduce(Step step, int bucket, Log shares, Row.Status status) throws IOException {
    long revision = status == Row.Status.FINAL ? corrections.revisionAtClose(step, bucket) : 0;
    rows(
        step,
        shares,
        status,
        mayHaveForgottenRows(step, bucket, status),
        row -> standing.publish(step, revision == 0 ? row : row.withRevision(revision), status));
  }

  /** Follows any work on corrections, before a barrier or watermark can. */
  void revised(boolean firstCommit) {}

  /** Follows the last bucket of a step. */
  void reduced(Step step, Row.Status status) {}

  /** Follows the last step of a provisional round. */
  void previewed(Rounds.View view) {}

  @Override
  public void initializeState(StateInitializationContext context) throws IOException {
    Budget budget = budget();
    store = openStore(job.shards(), budget.stageWrites(), GatherOperator::isKnown);
    rounds = new Rounds(budget.provisional());
    standing = new StandingRows(budget.provisional(), job.metrics().size(), this::emitRow);

    reduceBytes = Math.max(16 << 10, budget.reduce());
    watermark = Long.MIN_VALUE;
    repeated = new HashMap<>();
    waiting = new LinkedHashMap<>();
    for (MetricPlan plan : job.plans().values()) {
      String owner = Digests.ofCounts(plan) + " " + plan.name();
      waiting.put(plan.name(), new Waiting(plan, owner, new LinkedHashMap<>()));
    }
    boolean failed = getRuntimeContext().getTaskInfo().getAttemptNumber() > 0;
    boolean again = context.isRestored() || failed;
    forgottenBeforeMillis = again && job.refreshMillis() > 0 ? now() : Long.MIN_VALUE;
    firstBucket = store.shards().get(0);
    store.series().forEach(this::adopt);
    Crashes.Start start = new Crashes.Start(now(), failed, job.startedMillis());
    corrections = new Corrections(this, store, job.correctionMillis(), start);
    for (Waiting metric : waiting.values()) {
      if (takes(metric.plan)) {
        corrections.add(metric.plan, metric.owner, isFirst());
      }
    }
    metrics().gauge("pausedMetrics", () -> pausedMetrics);
  }

  @Override
  public void processElement(StreamRecord<Message> record) throws IOException {
    if (record.getValue() instanceof Message.Share share) {
      Waiting metric = waiting.get(share.metric());
      if (share.sender() != Message.FINAL) {
        rounds.add(share);
      } else if (metric != null) {
        agenda(metric, share.bucket()).add(share.sliceMillis(), share.content());
      }
    } else if (record.getValue() instanceof Message.RoundEnd end && end.bucket() == firstBucket) {
      Rounds.View view = rounds.end(end, watermark, this::stepOf);
      if (view != null) {
        preview(view);
      }
    } else if (record.getValue() instanceof Message.Delta delta) {
      corrections.stage(delta);
    } else if (record.getValue() instanceof Message.Commit commit
        && commit.bucket() == firstBucket) {
      corrections.commit(commit, this::joinOpenStep);
      revised(!hadCommit);
      hadCommit = true;
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    watermark = mark.getTimestamp();
    corrections.advance(watermark);
    for (Waiting metric : waiting.values()) {
      finish(metric);
    }
    standing.close(watermark);
    corrections.free();
    revised(false);
    super.processWatermark(mark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
    stopping = job.correctionMillis() > 0 && isStopping();
    if (stopping) {
      corrections.reviseAll();
      revised(false);
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) {
    corrections.snapshot(stopping);
    store.flush();
  }

  @Override
  public void revise(Step step, ClosedSteps.Logs logs, long skipped) throws IOException {
    boolean repeats = isInherited(step) && isFirstRevision(step, logs.bucket());
    Revision.Rows rows =
        out -> rows(step, logs.shares(), Row.Status.FINAL, skipped > 0 || repeats, out);
    Revision revision = new Revision(step, logs.sent(), skipped, repeats, this::emitRow);
    revision.begin(rows);
    absorb(step, logs);
    revision.send(rows, reduceBytes / 2, this::scratch);
  }

  @Override
  public final long clockMillis() {
    return now();
  }

  @Override
  public final void tickAt(long millis) {
    at(
        millis,
        () -> {
          corrections.tick();
          revised(false);
        });
  }

  /** Adds a step's unpublished corrections to its shares. */
  final void absorb(Step step, ClosedSteps.Logs logs) throws IOException {
    logs.unpublished()
        .read(
            delta -> {
              if (delta.bytes().length > 0) {
                logs.shares().append(delta);
              }
            });
    tidy(step, logs.shares());
  }

  /** The first slice of a metric that a sender has yet to correct, or {@link Series#NONE}. */
  final long hold(String metric) {
    return corrections.hold(metric);
  }

  /** Whether an earlier run may have sent rows for this step that nobody remembers. */
  final boolean mayHaveForgottenRows(Step step, int bucket, Row.Status pass) {
    return step.sliceMillis() <= forgottenBeforeMillis
        || (pass == Row.Status.FINAL
            && (isInherited(step) || corrections.revisionAtClose(step, bucket) > 0));
  }

  /** Whether the sink had rows for this step when the job began. */
  final boolean isInherited(Step step) {
    return step.endMillis() <= job.inheritedEndMillis();
  }

  /** An empty log, which must be deleted before the next barrier. */
  @Override
  public final Log scratch() {
    return store.series(firstBucket, LogKinds.JOB, LogKinds.SCRATCH).log(scratchLogs++);
  }

  private boolean isFirstRevision(Step step, int bucket) {
    BitSet buckets = repeated.computeIfAbsent(step, key -> new BitSet());
    boolean first = !buckets.get(bucket - firstBucket);
    buckets.set(bucket - firstBucket);
    return first;
  }

  private void finish(Waiting metric) throws IOException {
    long limitMillis = metric.plan.slicer().sliceStart(Slicer.firstOpen(watermark));
    while (true) {
      long sliceMillis = limitMillis;
      for (Agenda agenda : metric.buckets.values()) {
        sliceMillis = Math.min(sliceMillis, agenda.first(limitMillis));
      }
      if (sliceMillis == limitMillis) {
        return;
      }
      Step step = new Step(metric.plan, sliceMillis);
      for (Map.Entry<Integer, Agenda> bucket : metric.buckets.entrySet()) {
        Log shares = bucket.getValue().logs().get(sliceMillis);
        if (shares != null) {
          reduceOrExplain(step, bucket.getKey(), shares, Row.Status.FINAL);
          corrections.keep(step, bucket.getKey(), shares);
          shares.delete();
        }
      }
      reduced(step, Row.Status.FINAL);
    }
  }

  private void preview(Rounds.View view) throws IOException {
    for (Map.Entry<Step, Map<Integer, Log>> step : view.shares().entrySet()) {
      for (Map.Entry<Integer, Log> shares : step.getValue().entrySet()) {
        reduceOrExplain(step.getKey(), shares.getKey(), shares.getValue(), Row.Status.PROVISIONAL);
      }
      reduced(step.getKey(), Row.Status.PROVISIONAL);
    }
    if (view.changed()) {
      Set<String> paused = new TreeSet<>(standing.endRound(view));
      paused.addAll(view.oversized());
      if (!paused.isEmpty()) {
        remind(
            "The open windows of {} have too many groups for provisional rows on this heap. Final"
                + " rows are not affected. Give the job more heap or a higher parallelism.",
            paused);
      }
      paused.addAll(view.reach().shorter().keySet());
      pausedMetrics = paused.size();
    }
    previewed(view);
  }

  private void reduceOrExplain(Step step, int bucket, Log shares, Row.Status status)
      throws IOException {
    Shortage.explain(step.plan()::name, () -> reduce(step, bucket, shares, status));
  }

  private void emitRow(Row row) {
    output.collect(new StreamRecord<>(row, row.windowEndMillis() - 1));
  }

  /** A delta overtakes the close of its step if another sender's watermark trails. */
  private boolean joinOpenStep(Message.Delta delta) {
    Waiting metric = waiting.get(delta.metric());
    if (metric == null
        || !isFirst()
        || corrections.isClosed(new Step(metric.plan, delta.sliceMillis()), delta.bucket())) {
      return false;
    }
    agenda(metric, delta.bucket()).add(delta.sliceMillis(), delta.content());
    return true;
  }

  private static boolean isKnown(Series logs) {
    return logs.kind() <= LogKinds.COARSE
        || logs.kind() == LogKinds.CRASHES
        || ClosedSteps.isItsKind(logs);
  }

  private void adopt(Series logs) {
    if (logs.kind() == LogKinds.CRASHES) {
      return;
    }
    Waiting metric = waiting.get(logs.owner().substring(logs.owner().indexOf(' ') + 1));
    if (metric != null && metric.owner.equals(logs.owner())) {
      agenda(metric, logs.shard);
    } else if (metric == null || ClosedSteps.isItsKind(logs)) {
      logs.deleteBefore(Series.NONE);
    } else {
      throw Fatal.error(
          ("cannot restore: metric '%s' has changed its columns, totals or top, and the"
                  + " savepoint holds a window that was half counted. Resume the old job, let"
                  + " it catch up, and take another savepoint")
              .formatted(metric.plan.name()));
    }
  }

  private Agenda agenda(Waiting metric, int bucket) {
    long stepMillis = metric.plan.metric().windows().step().nominalMillis();
    return metric.buckets.computeIfAbsent(
        bucket, key -> new Agenda(store, bucket, metric.owner, stepMillis));
  }

  private @Nullable Step stepOf(Message.Share share) {
    Waiting metric = waiting.get(share.metric());
    return metric == null ? null : new Step(metric.plan, share.sliceMillis());
  }
}
