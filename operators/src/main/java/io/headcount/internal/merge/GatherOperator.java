package io.headcount.internal.merge;

import io.headcount.api.Row;
import io.headcount.internal.plan.JobPlan;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.store.Agenda;
import io.headcount.internal.store.Budget;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.Store;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * What merge and rank have in common: holding {@link Message}s until every sender has had its say,
 * and publishing rows. A log's owner is {@link Plan#countsMeaning}, a space and the metric's name.
 */
abstract class GatherOperator extends AbstractStreamOperator<Row>
    implements OneInputStreamOperator<Message, Row> {
  final JobPlan<?> job;
  private transient Store store;
  private transient Map<String, Waiting> waiting;
  private transient Rounds rounds;
  private transient Map<Step, Published> published;
  private transient int firstBucket;
  private transient long watermark;
  private transient long forgottenBeforeMillis;

  /** A metric's final shares, by bucket. */
  private record Waiting(Plan plan, String owner, Map<Integer, Agenda> buckets) {}

  GatherOperator(JobPlan<?> job) {
    this.job = job;
  }

  /** Turns all the shares of one bucket into rows. */
  abstract void reduce(Step step, Log shares, Row.Status status) throws IOException;

  /** Follows the last bucket of a step. */
  void reduced(Step step, Row.Status status) {}

  /** Follows the last step of a provisional round. */
  void previewed(Rounds.View view) {}

  @Override
  public void initializeState(StateInitializationContext context) throws IOException {
    Budget budget = Budget.of(getContainingTask());
    store = new Store(this, job.shards(), budget.stageWrites());
    rounds = new Rounds(budget.provisional());
    published = new HashMap<>();
    watermark = Long.MIN_VALUE;
    waiting = new LinkedHashMap<>();
    job.plans()
        .forEach(
            (name, plan) ->
                waiting.put(
                    name,
                    new Waiting(plan, plan.countsMeaning() + " " + name, new LinkedHashMap<>())));
    boolean again =
        context.isRestored() || getRuntimeContext().getTaskInfo().getAttemptNumber() > 0;
    forgottenBeforeMillis =
        again && job.refreshMillis() > 0
            ? getProcessingTimeService().getCurrentProcessingTime()
            : Long.MIN_VALUE;
    KeyGroupRange buckets = store.shards();
    firstBucket = buckets.getStartKeyGroup();
    for (int bucket : buckets) {
      for (Log log : store.restore(bucket)) {
        adopt(bucket, log);
      }
    }
    getMetricGroup().addGroup("headcount").gauge("stateBytes", store::bytes);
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
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    watermark = mark.getTimestamp();
    for (Waiting metric : waiting.values()) {
      finish(metric);
    }
    for (Iterator<Step> steps = published.keySet().iterator(); steps.hasNext(); ) {
      Step step = steps.next();
      if (step.isClosedBy(watermark)) {
        Objects.requireNonNull(published.get(step)).endPass(this::emit);
        steps.remove();
      }
    }
    super.processWatermark(mark);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) {
    store.flush();
  }

  /** Whether an earlier run may have sent provisional rows for this step that nobody remembers. */
  final boolean mayHaveForgottenRows(Step step) {
    return step.sliceMillis() <= forgottenBeforeMillis;
  }

  /** Sends a row, or a tombstone, from a pass with this status, unless it would only repeat. */
  final void publish(Step step, Row row, Row.Status pass) {
    Published standing =
        pass == Row.Status.PROVISIONAL
            ? published.computeIfAbsent(step, Published::new)
            : published.isEmpty() ? null : published.get(step);
    if (standing == null || standing.note(row)) {
      emit(row);
    }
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
      for (Agenda agenda : metric.buckets.values()) {
        Log shares = agenda.logs().remove(sliceMillis);
        if (shares != null) {
          reduce(step, shares, Row.Status.FINAL);
          shares.delete();
        }
      }
      reduced(step, Row.Status.FINAL);
    }
  }

  private void preview(Rounds.View view) throws IOException {
    for (Map.Entry<Step, Map<Integer, Log>> step : view.shares().entrySet()) {
      for (Log shares : step.getValue().values()) {
        reduce(step.getKey(), shares, Row.Status.PROVISIONAL);
      }
      reduced(step.getKey(), Row.Status.PROVISIONAL);
    }
    if (view.changed()) {
      published.forEach(
          (step, standing) -> {
            if (!step.isClosedBy(view.watermark()) && step.sliceMillis() <= view.throughMillis()) {
              standing.endPass(this::emit);
            }
          });
    }
    previewed(view);
  }

  private void emit(Row row) {
    output.collect(new StreamRecord<>(row, row.windowEndMillis() - 1));
  }

  private void adopt(int bucket, Log log) {
    Waiting metric = waiting.get(log.owner().substring(log.owner().indexOf(' ') + 1));
    if (metric == null) {
      log.delete();
    } else if (metric.owner.equals(log.owner())) {
      agenda(metric, bucket).adopt(log);
    } else {
      throw new SuppressRestartsException(
          new IllegalStateException(
              ("cannot restore: metric '%s' has changed its columns, totals or top, and the"
                      + " savepoint holds a window that was half counted. Resume the old job, let"
                      + " it catch up, and take another savepoint")
                  .formatted(metric.plan.name())));
    }
  }

  private Agenda agenda(Waiting metric, int bucket) {
    return metric.buckets.computeIfAbsent(
        bucket,
        key ->
            new Agenda(
                store,
                bucket,
                metric.owner,
                metric.plan.metric().windows().step().nominalMillis()));
  }

  private @Nullable Step stepOf(Message.Share share) {
    Waiting metric = waiting.get(share.metric());
    return metric == null ? null : new Step(metric.plan, share.sliceMillis());
  }
}
