package io.headcount.internal.dictionary;

import io.headcount.internal.clock.Ticker;
import io.headcount.internal.export.Outputs;
import io.headcount.internal.plan.Shards;
import io.headcount.internal.store.Budget;
import io.headcount.internal.wire.Batch;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;

/**
 * Turns a shard's strings into integers of that same shard. Fold gets each batch at once. Export
 * gets it as {@link #LOGGED}, once every output's log has its strings.
 */
public final class DictionaryOperator extends AbstractStreamOperator<Batch>
    implements OneInputStreamOperator<Batch, Batch>, BoundedOneInput {
  public static final OutputTag<Batch> LOGGED =
      new OutputTag<>("logged", new Batch.Serializer().type());

  private static final int HEAP_BYTES_PER_SLICE = 128;

  private final Shards shards;
  private final Outputs outputs;
  private transient Dictionary dictionary;
  private transient Logs logs;
  private transient Rewriter rewriter;
  private transient List<Batch> held;
  private transient long heldBytes;
  private transient long budgetBytes;

  /** Zero unless the logs are being written. */
  private transient volatile long writingSinceMillis;

  public DictionaryOperator(Shards shards, Outputs outputs) {
    this.shards = shards;
    this.outputs = outputs;
  }

  @Override
  public void open() throws Exception {
    Budget budget = Budget.of(getContainingTask());
    budgetBytes = budget.stageWrites() / 2;
    held = new ArrayList<>();
    rewriter = new Rewriter();
    var state =
        new DictionaryState(getKeyedStateStore(), shard -> setCurrentKey(shards.key(shard)));
    var backend = (CheckpointableKeyedStateBackend<?>) getKeyedStateBackend();
    dictionary = new Dictionary(state, shards, backend.getKeyGroupRange(), budget.dictionary());
    logs = new Logs(dictionary, shards.count());
    logs.join(outputs.dictionaries());
    if (!outputs.isEmpty()) {
      Ticker.start(getProcessingTimeService(), outputs.holdMillis(), this::release);
    }
    MetricGroup metrics = getMetricGroup().addGroup("headcount");
    metrics.gauge("cacheBytes", dictionary::heapBytes);
    metrics.gauge("strings", dictionary::size);
    metrics.gauge(
        "logLagMillis",
        () -> {
          long since = writingSinceMillis;
          return since == 0 ? 0 : now() - since;
        });
  }

  @Override
  public void processElement(StreamRecord<Batch> record) throws Exception {
    Batch batch = record.getValue();
    if (batch.strings().cells() > 0) {
      batch = rewriter.rewrite(batch, dictionary.shard(batch.shard()));
      dictionary.keepBudget();
    }
    output.collect(new StreamRecord<>(batch));
    if (outputs.isEmpty() || batch.slices().isEmpty()) {
      return;
    }
    held.add(batch);
    for (Batch.Slice slice : batch.slices()) {
      heldBytes += HEAP_BYTES_PER_SLICE + slice.entries().bytes().length;
    }
    if (heldBytes > budgetBytes) {
      release();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    release();
  }

  @Override
  public void endInput() throws Exception {
    release();
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(logs, super::close);
  }

  private long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }

  private void release() throws Exception {
    writingSinceMillis = now();
    logs.write();
    writingSinceMillis = 0;
    held.forEach(batch -> output.collect(LOGGED, new StreamRecord<>(batch)));
    held.clear();
    heldBytes = 0;
  }
}
