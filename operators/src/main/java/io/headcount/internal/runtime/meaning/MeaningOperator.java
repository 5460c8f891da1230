package io.headcount.internal.runtime.meaning;

import io.headcount.api.Fatal;
import io.headcount.api.MeaningStore;
import io.headcount.api.NeededOptions;
import io.headcount.internal.runtime.export.BitmapOutputs;
import io.headcount.internal.runtime.task.Intent;
import io.headcount.internal.runtime.task.StageOperator;
import io.headcount.internal.wire.Batch;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Keeps the job's meaning in state, and lets no batch pass until the state and every store agree
 * with it. A client checks the same sooner, but may not reach them all.
 */
public final class MeaningOperator extends StageOperator<Batch, Batch> {
  /** Has one record from each task, before any batch. */
  public static final OutputTag<Boolean> AGREED = new OutputTag<>("agreed", Types.BOOLEAN);

  private final Intent intent;
  private final BitmapOutputs outputs;
  private transient BroadcastState<String, String> state;

  public MeaningOperator(Intent intent, BitmapOutputs outputs) {
    this.intent = intent;
    this.outputs = outputs;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    state = context.getOperatorStateStore().getBroadcastState(SavedMeaning.descriptor());
    Optional<SavedMeaning> saved = SavedMeaning.read(state);

    MeaningComparison comparison = new MeaningComparison(intent);
    Fatal.ifRefused(
        () -> {
          // A program can change its options after applyTo has looked at them.
          NeededOptions.OF_COUNTING.check(options());
          saved.ifPresent(old -> comparison.addState(old, outputs.names(), options()));
        });
    for (MeaningStore store : outputs.stores()) {
      MeaningComparison.whenReachable(store, () -> comparison.addStore(store));
    }
    Fatal.ifRefused(comparison::check);
  }

  @Override
  public void open() {
    emit(AGREED, true);
  }

  @Override
  public void processElement(StreamRecord<Batch> record) {
    output.collect(record);
  }

  /** A stop with Flink's --drain would close windows whose events have yet to be read. */
  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() < Long.MAX_VALUE || !isStopping()) {
      super.processWatermark(mark);
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {

    new SavedMeaning(intent.meaning(), isStopping() ? List.of() : outputs.names()).write(state);
  }
}
