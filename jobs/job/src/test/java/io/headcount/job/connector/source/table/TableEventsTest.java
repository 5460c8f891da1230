package io.headcount.job.connector.source.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.job.Job;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventBundle;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each row brings a watermark of its own time, as under {@code WATERMARK FOR ts AS ts}. */
class TableEventsTest {
  private static final AtomicLong MADE = new AtomicLong();

  @Test
  void theWatermarkOfATimestampIsReadInTheJobsZoneAndOvertakesNoEvent() throws Exception {
    // New York skips from 02:00 to 03:00 on 8 March, and has 01:30 twice on 1 November.
    assertThat(
            read(
                new TimestampType(3),
                "03-08T01:00",
                "03-08T02:30",
                "03-08T03:10",
                "11-01T01:30",
                "11-01T02:00",
                "11-01T03:00"))
        .containsExactly(
            "03-08T07:30:00Z after 03-08T06:00:00Z",
            "03-08T07:10:00Z after 03-08T06:59:59.999Z",
            "11-01T05:30:00Z after 03-08T07:10:00Z",
            "11-01T07:00:00Z after 11-01T05:30:00Z",
            "11-01T08:00:00Z after 11-01T07:00:00Z");
  }

  @Test
  void theWatermarkOfAnInstantStaysAsItIs() throws Exception {
    assertThat(read(new LocalZonedTimestampType(3), "03-08T01:00", "03-08T02:30"))
        .containsExactly("03-08T02:30:00Z after 03-08T01:00:00Z");
  }

  @Test
  @Timeout(60)
  void aLoneRowOfAnEndlessQueryGoesOnByItself() throws Exception {
    var numbers =
        StreamExecutionEnvironment.createLocalEnvironment(1).fromSequence(1, Long.MAX_VALUE);
    assertThat(
            endless(numbers.filter(id -> id == 1))
                .process(new Describing(), Types.STRING)
                .executeAndCollect(1))
        .singleElement()
        .asString()
        .startsWith("1970-01-01T05:00:00Z");
  }

  @Test
  @Timeout(60)
  void noRowWaitsBeyondABarrier() throws Exception {
    var env = StreamExecutionEnvironment.createLocalEnvironment(1).enableCheckpointing(50);
    var numbers = env.fromSequence(1, Long.MAX_VALUE).map(id -> MADE.incrementAndGet());
    assertThat(endless(numbers).flatMap(new Missing()).executeAndCollect(5)).containsOnly(0L);
  }

  private static DataStream<Event> endless(DataStream<Long> ids) {
    RowType columns = columns(new TimestampType(3));
    var rows =
        ids.<RowData>map(
            id -> GenericRowData.of(id, TimestampData.fromEpochMillis(0)),
            InternalTypeInfo.of(columns));
    return events(rows, columns, false);
  }

  private static RowType columns(LogicalType timeType) {
    return RowType.of(new LogicalType[] {new BigIntType(), timeType}, new String[] {"u", "ts"});
  }

  private static DataStream<Event> events(
      DataStream<RowData> rows, RowType columns, boolean bounded) {
    Job job =
        Job.ofText(
            "zone: America/New_York\ninput: {id: u, time: ts}\nmetrics: {m: {window: tumble(1d)}}");
    return TableEvents.of(rows, columns, job.input().decoding(job.fields()), bounded);
  }

  /** The time of each event but the first, and the watermark before it. */
  private static List<String> read(LogicalType timeType, String... times) throws Exception {
    RowType columns = columns(timeType);
    List<RowData> data =
        Stream.of(times)
            .map(time -> TimestampData.fromLocalDateTime(LocalDateTime.parse("2026-" + time)))
            .<RowData>map(time -> GenericRowData.of(1L, time))
            .toList();
    DataStream<RowData> rows =
        StreamExecutionEnvironment.createLocalEnvironment(1)
            .fromData(data, InternalTypeInfo.of(columns))
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<RowData>forGenerator(context -> new EachRow()));
    return events(rows, columns, true)
        .process(new Describing(), Types.STRING)
        .executeAndCollect(times.length)
        .subList(1, times.length);
  }

  /** Says after each barrier how many of the rows before it had not arrived. */
  private static final class Missing implements FlatMapFunction<Event, Long>, CheckpointedFunction {
    private final ArrayList<Long> atBarriers = new ArrayList<>();
    private long arrived;

    @Override
    public void flatMap(Event bundle, Collector<Long> out) {
      ((EventBundle) bundle).decode(event -> arrived++);
      atBarriers.forEach(out::collect);
      atBarriers.clear();
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
      atBarriers.add(MADE.get() - arrived);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) {}
  }

  private static final class EachRow implements WatermarkGenerator<RowData> {
    @Override
    public void onEvent(RowData row, long unused, WatermarkOutput out) {
      out.emitWatermark(new Watermark(row.getTimestamp(1, 3).getMillisecond()));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput out) {}
  }

  private static final class Describing extends ProcessFunction<Event, String> {
    @Override
    public void processElement(Event event, Context context, Collector<String> out) {
      Instant mark = Instant.ofEpochMilli(context.timerService().currentWatermark());
      ((EventBundle) event)
          .decode(
              one ->
                  out.collect(
                      (Instant.ofEpochMilli(one.timeMillis()) + " after " + mark)
                          .replace("2026-", "")));
    }
  }
}
