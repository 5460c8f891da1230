package io.headcount.job.connector.source.table;

import com.google.common.collect.ImmutableMap;
import io.headcount.job.connector.format.typed.RowsDecoder;
import io.headcount.job.connector.format.typed.WalkedRows;
import io.headcount.job.connector.format.typed.WantedFields;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventBundle;
import io.headcount.job.event.EventType;
import io.headcount.job.event.Origin;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/**
 * Makes bundles of a query's rows in the tasks that make them, and passes its watermarks on. No row
 * waits beyond a watermark, a barrier or a few milliseconds.
 */
public final class TableEvents extends AbstractStreamOperator<Event>
    implements OneInputStreamOperator<RowData, Event>, Origin {
  private static final long serialVersionUID = 1;
  private static final int BUNDLE_ROWS = 2048;
  private static final long BUNDLE_MILLIS = 20;
  private static final long WATERMARK_WAIT_MILLIS = 60_000;

  private final RowType columns;
  private final Decoding decoding;
  private final boolean bounded;

  /** A TIMESTAMP has no zone, so Flink's watermark for it is a reading of the job's clock. */
  private final boolean timeIsLocal;

  private transient ColumnWriters.ValueWriter writer;
  private transient WalkedRows waiting;
  private transient StreamRecord<Event> bundle;
  private transient boolean timerSet;

  /** The rows before those that wait. */
  private transient long rows;

  private transient long watermark;

  private TableEvents(RowType columns, Decoding decoding, boolean bounded) {
    this.columns = columns;
    this.decoding = decoding;
    this.bounded = bounded;
    int time = columns.getFieldNames().indexOf(decoding.time().field());
    timeIsLocal =
        time >= 0 && columns.getTypeAt(time).is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
  }

  /** Throws an {@link IllegalArgumentException} if the table lacks a field that the job names. */
  public static DataStream<Event> of(
      DataStream<RowData> rows, RowType columns, Decoding decoding, boolean bounded) {
    var operator = new TableEvents(columns, decoding, bounded);
    var unused = operator.newWriter();
    var events = rows.transform("table", EventType.INSTANCE, operator).uid("input-table");
    events.getTransformation().setParallelism(rows.getParallelism(), false);
    return events;
  }

  @Override
  public void open() {
    writer = newWriter();
    waiting = new WalkedRows(BUNDLE_ROWS);
    RowsDecoder decoder = new RowsDecoder(decoding, this);
    bundle =
        new StreamRecord<>(new EventBundle().of(out -> decoder.decodeInBulk(waiting, rows, out)));
    watermark = Long.MIN_VALUE;
  }

  @Override
  public void processElement(StreamRecord<RowData> element) {
    if (!timerSet) {
      setTimers();
    }
    writer.write(element.getValue(), waiting.begin());
    waiting.end();
    if (waiting.isFull()) {
      send();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    send();
  }

  @Override
  public void finish() {
    send();
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    send();
    super.processWatermarkStatus(status);
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    send();
    long millis = mark.getTimestamp();
    if (timeIsLocal && millis != Long.MAX_VALUE && millis != Long.MIN_VALUE) {
      var local = Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC).toLocalDateTime();
      var zone = decoding.time().zone();
      var skipped = zone.getRules().getTransition(local);
      // Times in a skipped hour move forward, past the times that follow them.
      millis =
          skipped != null && skipped.isGap()
              ? skipped.getInstant().toEpochMilli() - 1
              : local.atZone(zone).toInstant().toEpochMilli();
    }
    if (millis > watermark) {
      watermark = millis;
      super.processWatermark(new Watermark(millis));
    }
  }

  @Override
  public String describe(long position) {
    return "row %d of task %d".formatted(position, task());
  }

  @Override
  public Map<String, Object> coordinates(long position) {
    return ImmutableMap.of("task", task(), "row", position);
  }

  private int task() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
  }

  private ColumnWriters.ValueWriter newWriter() {
    WantedFields wanted = WantedFields.of(decoding.named());
    ColumnWriters.ValueWriter ofRows = ColumnWriters.of(columns, wanted);
    wanted.requireAll();
    return ofRows;
  }

  private void send() {
    if (waiting.size() > 0) {
      output.collect(bundle);
      rows += waiting.size();
      waiting.clear();
    }
  }

  private void setTimers() {
    if (rows == 0 && !bounded) {
      expectWatermark();
    }
    timerSet = true;
    var clock = getProcessingTimeService();
    var unused =
        clock.registerTimer(
            clock.getCurrentProcessingTime() + BUNDLE_MILLIS,
            time -> {
              timerSet = false;
              send();
            });
  }

  private void expectWatermark() {
    var clock = getProcessingTimeService();
    var unused =
        clock.registerTimer(
            clock.getCurrentProcessingTime() + WATERMARK_WAIT_MILLIS,
            time -> {
              if (watermark == Long.MIN_VALUE) {
                LOG.warn(
                    "The query has given rows but no watermark, so no window closes. Give its"
                        + " source a WATERMARK, and set table.exec.source.idle-timeout if"
                        + " partitions can be idle.");
                expectWatermark();
              }
            });
  }
}
