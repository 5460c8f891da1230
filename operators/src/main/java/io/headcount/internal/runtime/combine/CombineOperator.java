package io.headcount.internal.runtime.combine;

import io.headcount.api.Bundle;
import io.headcount.api.Field;
import io.headcount.api.Gap;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.StageOperator;
import io.headcount.internal.wire.Batch;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/**
 * Runs a {@link Combiner} in the source's task, and reports late and rejected events while it has
 * them whole.
 */
public final class CombineOperator<T> extends StageOperator<T, Batch>
    implements BoundedOneInput, Bundle.Receiver<T> {
  private static final String STATE_NAME = "watermark";
  private static final int SOLE_TASK = 1 << 16;
  private static final long LONGEST_WAIT_MILLIS = 1_000;

  private final JobPlan<T> job;
  private final OutputTag<T> lateTag;
  private final OutputTag<T> rejectedTag;
  private final OutputTag<T> correctionTag;
  private transient Combiner<T> combiner;
  private transient TimeGuard times;

  private transient Counter lateEvents;
  private transient Counter correctionEvents;
  private transient Counter rejectedEvents;
  private transient Counter unreadableEvents;

  /** A restored watermark has yet to be passed on, so this may trail the combiner's. */
  private transient long sentWatermark;

  /** The task's watermark, under its {@link #place}. */
  private transient BroadcastState<Integer, Long> saved;

  public CombineOperator(
      JobPlan<T> job, OutputTag<T> lateTag, OutputTag<T> rejectedTag, OutputTag<T> correctionTag) {
    this.correctionTag = correctionTag;
    this.rejectedTag = rejectedTag;
    this.job = job;
    this.lateTag = lateTag;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    combiner = new Combiner<>(job, budget().combineBuffer(), this::emit);
    var watermarks =
        new MapStateDescriptor<>(STATE_NAME, IntSerializer.INSTANCE, LongSerializer.INSTANCE);
    saved = context.getOperatorStateStore().getBroadcastState(watermarks);
    // Flink may hand over a faster task's copy, which would make timely events late. Without its
    // own or a sole task's, this task leaves the late ones to fold until its first watermark.
    Long watermark = saved.contains(SOLE_TASK) ? saved.get(SOLE_TASK) : saved.get(place());
    if (watermark != null) {
      combiner.advance(watermark);
    }
  }

  @Override
  public void open() {
    times = new TimeGuard(this::now);

    sentWatermark = Long.MIN_VALUE;

    lateEvents = metrics().counter("lateEvents");
    correctionEvents = metrics().counter("correctionEvents");
    rejectedEvents = metrics().counter("rejectedEvents");
    unreadableEvents = metrics().counter("unreadableEvents");
    long waitMillis = job.refreshMillis() == 0 ? LONGEST_WAIT_MILLIS : job.refreshMillis() / 4;
    every(
        Math.min(LONGEST_WAIT_MILLIS, waitMillis),
        () -> {
          combiner.flush();
          advance(times.standIn(combiner.newestMillis()));
        });
  }

  @Override
  @SuppressWarnings("unchecked") // A bundle holds events of its own stream.
  public void processElement(StreamRecord<T> record) {
    if (record.getValue() instanceof Bundle<?> bundle) {
      ((Bundle<T>) bundle).sendTo(this);
      return;
    }
    Field<T, Gap> gaps = job.gaps();
    Gap gap = gaps == null ? null : gaps.of(record.getValue());
    if (gap != null) {
      combiner.add(gap);
    } else if (record.hasTimestamp()) {
      add(record.getValue(), record.getTimestamp());
    } else {
      reject(record, "having no timestamp; assign timestamps and watermarks first");
    }
  }

  @Override
  public void addAll(Bundle.Columns<T> events) {
    long[] millis = events.timesMillis();
    long oldest = Long.MAX_VALUE;
    long newest = Long.MIN_VALUE;
    for (int i = 0; i < events.size(); i++) {
      oldest = Math.min(oldest, millis[i]);
      newest = Math.max(newest, millis[i]);
    }
    long from = combiner.columnsFromMillis();
    boolean together = times.accepts(oldest) && times.accepts(newest) && newest >= from;
    if (together) {
      combiner.addAll(events, oldest, newest);
    }
    for (int i = 0; (!together || oldest < from) && i < events.size(); i++) {
      if (!together || millis[i] < from) {
        add(events.event(i), millis[i]);
      }
    }
  }

  @Override
  public void add(T event, long timeMillis) {
    if (!times.accepts(timeMillis)) {
      reject(
          new StreamRecord<>(event, timeMillis),
          "a timestamp over a day ahead of the clock, or not in epoch milliseconds");
      return;
    }
    int outcome = combiner.add(event, timeMillis);
    if (outcome != 0) {
      report(new StreamRecord<>(event, timeMillis), outcome);
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    advance(times.screen(mark.getTimestamp(), combiner.newestMillis()));
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    // Fold does not wait for an idle task.
    combiner.flush();
    super.processWatermarkStatus(status);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    combiner.flush();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    saved.clear();
    // A task that has finished its input may be given another's when it is restored.
    if (combiner.watermark() != Long.MAX_VALUE) {
      saved.put(place(), combiner.watermark());
    }
  }

  @Override
  public void endInput() {
    combiner.flush();
  }

  private void advance(long watermark) throws Exception {
    if (watermark > sentWatermark) {
      sentWatermark = watermark;
      combiner.advance(watermark);
      super.processWatermark(new Watermark(watermark));
    }
  }

  private void report(StreamRecord<T> record, int outcome) {
    if ((outcome & Combiner.LATE) != 0) {
      lateEvents.inc();
      output.collect(lateTag, record);
    } else if ((outcome & Combiner.CORRECTION) != 0) {
      correctionEvents.inc();
      output.collect(correctionTag, record);
    }
    if ((outcome & Combiner.UNREADABLE) != 0) {
      unreadableEvents.inc();
    }
    if ((outcome & Combiner.REJECTED) != 0) {
      reject(record, "a string id or a group value that is too long, or too many groups");
    }
  }

  private void reject(StreamRecord<T> record, String fault) {
    rejectedEvents.inc();

    remind(
        "This task has set aside {} events, the latest for {}. Counts.rejected() has them.",
        rejectedEvents.getCount(),
        fault);
    output.collect(rejectedTag, record);
  }

  /** The parallelism in the high half and the task's index in the low half. */
  private int place() {
    return taskCount() << 16 | taskIndex();
  }
}
