package io.headcount.internal.runtime.merge;

import io.headcount.api.Filter;
import io.headcount.api.Row;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.eval.MetricKinds;
import io.headcount.internal.eval.kind.MetricKind;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.Series;
import io.headcount.internal.wire.Message;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Adds the shards' counts, works out the other columns and applies {@code having}. Rows of a ranked
 * metric go on to rank, as far as they can still win; all others are finished here.
 */
public final class MergeOperator extends GatherOperator {
  public static final OutputTag<Message> CANDIDATES =
      new OutputTag<>("candidates", new Message.Serializer().type());

  private transient Map<MetricPlan, Supplier<MetricKind.Table>> tables;
  private transient Map<MetricPlan, Rankings> rankings;
  private transient Candidates candidates;

  /** What rank was last told; null if it is owed a commit whatever they are. */
  private transient @Nullable Map<String, Long> holds;

  public MergeOperator(JobPlan<?> job) {
    super(job);
  }

  @Override
  public void open() {
    tables = new HashMap<>();
    rankings = new HashMap<>();
    candidates = new Candidates();
    holds = Map.of();
  }

  @Override
  boolean takes(MetricPlan plan) {
    return true;
  }

  @Override
  boolean isFirst() {
    return true;
  }

  @Override
  void rows(Step step, Log shares, Row.Status status, boolean withdrawAll, Consumer<Row> keep)
      throws IOException {
    MetricPlan plan = step.plan();
    Filter<Row> having = plan.metric().having();
    Consumer<Row> out =
        row -> {
          if (!row.isTombstone() && (having == null || row.reason() != null || having.test(row))) {
            keep.accept(row);
          } else if (withdrawAll) {
            keep.accept(RowKeys.tombstone(step, row.shape(), row.keyValues(), null));
          }
        };
    var empty = tables.computeIfAbsent(plan, key -> MetricKinds.of(plan.metric()).tables(plan));
    new Reduction(step, status, empty, reduceBytes, this::scratch, out).reduce(shares, 0);
  }

  @Override
  void reduce(Step step, int bucket, Log shares, Row.Status status) throws IOException {
    if (step.plan().metric().top() == null) {
      super.reduce(step, bucket, shares, status);
      return;
    }
    // A correction replaces one bucket's candidates, so the best of every bucket must be there.
    boolean apart = status == Row.Status.FINAL && job.correctionMillis() > 0;
    int origin = apart ? bucket : Candidates.ANYWHERE;
    boolean withdrawAll = mayHaveForgottenRows(step, bucket, status);
    rows(step, shares, status, withdrawAll, ranking(step, origin, sharing(step, status)));
    if (apart) {
      offer(step, origin, sharing(step, status));
    }
  }

  @Override
  void reduced(Step step, Row.Status status) {
    offer(step, Candidates.ANYWHERE, sharing(step, status));
  }

  @Override
  void previewed(Rounds.View view) {
    for (int bucket = 0; bucket < job.shards().count(); bucket++) {
      emit(CANDIDATES, view.end(bucket, taskIndex(), taskCount()));
    }
  }

  @Override
  public void revise(Step step, ClosedSteps.Logs logs, long skipped) throws IOException {
    if (step.plan().metric().top() == null) {
      super.revise(step, logs, skipped);
      return;
    }
    String metric = step.plan().name();
    ObjIntConsumer<Chunk> out =
        (content, to) ->
            emit(
                CANDIDATES,
                new Message.Delta(to, taskIndex(), metric, step.sliceMillis(), content));
    BitSet offeredTo = new BitSet();
    // With the groups that fail having, since the job may have had another condition then.
    rows(
        step,
        logs.shares(),
        Row.Status.FINAL,
        true,
        row -> offeredTo.set(candidates.bucketOf(row, job.shards())));
    offeredTo.stream().forEach(to -> out.accept(candidates.cancellation(logs.bucket()), to));
    absorb(step, logs);
    boolean withdrawAll = skipped > 0 || isInherited(step);
    rows(step, logs.shares(), Row.Status.FINAL, withdrawAll, ranking(step, logs.bucket(), out));
    offer(step, logs.bucket(), out);
    holds = null;
  }

  @Override
  void tidy(Step step, Log shares) throws IOException {
    SummedShares.compact(step.plan(), shares, reduceBytes);
  }

  /** Commits the new candidates, and passes on what fold holds. */
  @Override
  void revised(boolean firstCommit) {
    Map<String, Long> next = new HashMap<>();
    boolean ranks = false;
    for (var metric : job.metrics()) {
      if (metric.top() != null) {
        ranks = true;
        next.put(metric.name(), hold(metric.name()));
      }
    }
    next.values().removeIf(slice -> slice == Series.NONE);
    if (ranks && (firstCommit || !next.equals(holds))) {
      holds = next;
      for (int bucket = 0; bucket < job.shards().count(); bucket++) {
        emit(CANDIDATES, new Message.Commit(bucket, taskIndex(), next));
      }
    }
  }

  private Consumer<Row> ranking(Step step, int origin, ObjIntConsumer<Chunk> out) {
    Rankings ranked = rankings.computeIfAbsent(step.plan(), Rankings::new);
    return row -> {
      ranked.offer(row);
      if (ranked.heapBytes() > reduceBytes) {
        offer(step, origin, out);
      }
    };
  }

  /** Sends the candidates so far, each to the bucket of its ranking. */
  private void offer(Step step, int origin, ObjIntConsumer<Chunk> out) {
    Rankings ranked = rankings.get(step.plan());
    if (ranked != null) {
      ranked.drain(
          rows -> {
            int to = candidates.bucketOf(rows.get(0), job.shards());
            candidates.write(origin, rows, content -> out.accept(content, to));
          });
    }
  }

  private ObjIntConsumer<Chunk> sharing(Step step, Row.Status status) {
    int sender = status == Row.Status.FINAL ? Message.FINAL : taskIndex();
    String metric = step.plan().name();
    return (content, to) ->
        emit(CANDIDATES, new Message.Share(to, sender, metric, step.sliceMillis(), content));
  }
}
