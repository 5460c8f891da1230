package io.headcount.internal.runtime.graph;

import io.headcount.api.BitmapOutput;
import io.headcount.api.BitmapRow;
import io.headcount.api.LateIds;
import io.headcount.api.MeaningStore;
import io.headcount.api.Row;
import io.headcount.internal.runtime.audience.AudienceOperator;
import io.headcount.internal.runtime.combine.CombineOperator;
import io.headcount.internal.runtime.dictionary.DictionaryOperator;
import io.headcount.internal.runtime.dictionary.Scope;
import io.headcount.internal.runtime.export.BitmapOutputs;
import io.headcount.internal.runtime.export.ExportOperator;
import io.headcount.internal.runtime.export.RouteOperator;
import io.headcount.internal.runtime.fold.FoldOperator;
import io.headcount.internal.runtime.meaning.MeaningOperator;
import io.headcount.internal.runtime.meaning.RecordOperator;
import io.headcount.internal.runtime.meaning.SavedMeaning;
import io.headcount.internal.runtime.merge.MergeOperator;
import io.headcount.internal.runtime.merge.RankOperator;
import io.headcount.internal.runtime.task.Budget;
import io.headcount.internal.runtime.task.IdSource;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.Shards;
import io.headcount.internal.runtime.task.StageOperator;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.Message;
import io.headcount.internal.wire.Parcel;
import io.headcount.internal.wire.RowSerializer;
import java.io.Serializable;
import java.util.function.ToIntFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Adds a job's operators to Flink's graph.
 *
 * <pre>
 * events -> combine ==id's shard==> fold ==group==> merge ==ranking==> rank
 *              |                      |                |                  |
 *             late                 lateIds             +------ rows ------+
 * </pre>
 *
 * <p>Batches leave combine through the operator that checks the job's meaning, and a task that
 * reads the audiences joins them after it. String ids pass a dictionary between combine and fold.
 * Bitmap outputs branch off before fold:
 *
 * <pre>
 * combine or dictionary -> route ==group==> export -> bitmaps
 * </pre>
 */
public final class CountGraph<T> {
  private final JobPlan<T> job;
  public final DataStream<T> late;
  public final DataStream<T> rejected;
  public final DataStream<T> corrections;
  private final DataStream<Batch> exportable;
  public final DataStream<Row> rows;
  public final DataStream<LateIds> lateIds;
  private final BitmapOutputs outputs = new BitmapOutputs();

  private @Nullable SingleOutputStreamOperator<BitmapRow> exported;

  /** Picks a record's shard. */
  public interface ShardOf<R> extends ToIntFunction<R>, Serializable {}

  public CountGraph(DataStream<T> events, JobPlan<T> job) {
    this.job = job;
    Budget.claimCounting(events.getExecutionEnvironment(), job);
    OutputTag<T> lateTag = new OutputTag<>("late", events.getType());
    OutputTag<T> rejectedTag = new OutputTag<>("rejected", events.getType());
    OutputTag<T> correctionTag = new OutputTag<>("corrections", events.getType());
    var combine = new CombineOperator<>(job, lateTag, rejectedTag, correctionTag);
    var combined = chained(events, "combine", "-combine", new Batch.Serializer().type(), combine);
    late = combined.getSideOutput(lateTag);
    corrections = combined.getSideOutput(correctionTag);
    rejected = combined.getSideOutput(rejectedTag);
    var meaning = new MeaningOperator(job.intent(), outputs);
    var agreed = chained(combined, "meaning", SavedMeaning.UID, combined.getType(), meaning);
    DataStream<Batch> batches = agreed;
    if (!AudienceOperator.audiencesOf(job).isEmpty()) {
      batches =
          agreed.union(
              agreed
                  .getSideOutput(MeaningOperator.AGREED)
                  .global()
                  .transform("audiences", agreed.getType(), new AudienceOperator(job))
                  .uid(job.name() + "-audience-reader")
                  .forceNonParallel());
    }
    Scope kinds = Scope.ofFurtherKinds(job);
    if (kinds != null) {
      var dictionary = new DictionaryOperator(job.shards(), new BitmapOutputs(), kinds);
      batches = inPlace(stage(batches, Batch::shard, "kinds", combined.getType(), dictionary));
    }
    if (job.ids() instanceof IdSource.Strings) {
      var dictionary = new DictionaryOperator(job.shards(), outputs, Scope.ofOwnIds(job));
      var numbered = stage(batches, Batch::shard, "dictionary", combined.getType(), dictionary);
      batches = numbered;
      exportable = numbered.getSideOutput(DictionaryOperator.LOGGED);
    } else {
      exportable = agreed;
    }

    TypeInformation<Row> rowType = new RowSerializer().type();
    var fold = new FoldOperator(job);
    var folded = stage(batches, Batch::shard, "fold", new Message.Serializer().type(), fold);
    lateIds = folded.getSideOutput(FoldOperator.LATE_IDS);
    var merged = stage(folded, Message::bucket, "merge", rowType, new MergeOperator(job));
    DataStream<Message> candidates = merged.getSideOutput(MergeOperator.CANDIDATES);
    var ranked = stage(candidates, Message::bucket, "rank", rowType, new RankOperator(job));
    rows = OrderedRows.of(job, merged, ranked);
  }

  /** Adds a keyed stage whose uid is the job's name, a hyphen and {@code name}. */
  public <I, O> SingleOutputStreamOperator<O> stage(
      DataStream<I> input,
      ShardOf<I> shardOf,
      String name,
      TypeInformation<O> type,
      OneInputStreamOperator<I, O> operator) {
    DataStream<I> keyed =
        input instanceof KeyedStream ? input : input.keyBy(keyOf(shardOf), Types.INT);
    return keyed
        .transform(name, type, operator)
        .uid(job.name() + "-" + name)
        .setMaxParallelism(job.shards().count());
  }

  /**
   * Lets the next stage run in the task that has these batches' shards already. Unchained, the two
   * could be given different numbers of tasks, so the batches must be sent by shard again.
   */
  private DataStream<Batch> inPlace(DataStream<Batch> batches) {
    return batches.getExecutionEnvironment().isChainingEnabled()
        ? DataStreamUtils.reinterpretAsKeyedStream(batches, keyOf(Batch::shard), Types.INT)
        : batches;
  }

  private <R> KeySelector<R, Integer> keyOf(ShardOf<R> shardOf) {
    Shards shards = job.shards();
    return record -> shards.key(shardOf.applyAsInt(record));
  }

  /** The first output adds the export stage, which all outputs share. */
  public DataStream<BitmapRow> bitmaps(BitmapOutput output, @Nullable MeaningStore store) {
    OutputTag<BitmapRow> tag = outputs.add(output, job);
    if (exported == null) {
      var route = new RouteOperator(job, outputs);
      var routed = chained(exportable, "route", "-route", new Parcel.Serializer().type(), route);
      var export = new ExportOperator(job, outputs);
      exported = stage(routed, Parcel::bucket, "export", BitmapRow.type(), export);
    }
    Budget.claimOutput(exportable.getExecutionEnvironment(), job, output.name());

    DataStream<BitmapRow> bitmaps = exported.getSideOutput(tag);
    if (store == null) {
      return bitmaps;
    }
    outputs.stores().add(store);
    String uid = SavedMeaning.UID + "-" + output.name();
    return chained(
        bitmaps, "meaning", uid, bitmaps.getType(), new RecordOperator(job.intent(), store));
  }

  /** Adds an operator of its input's parallelism, whose uid follows the job's name. */
  private <I, O> SingleOutputStreamOperator<O> chained(
      DataStream<I> input,
      String name,
      String uid,
      TypeInformation<O> type,
      StageOperator<I, O> operator) {
    var result = input.transform(name, type, operator).uid(job.name() + uid);
    result.getTransformation().setParallelism(input.getParallelism(), false);
    return result;
  }
}
