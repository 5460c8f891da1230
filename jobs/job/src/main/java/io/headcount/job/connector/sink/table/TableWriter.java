package io.headcount.job.connector.sink.table;

import static java.util.Objects.requireNonNull;

import io.headcount.api.Row;
import io.headcount.job.connector.output.PermanentFailure;
import io.headcount.job.connector.output.Retries;
import io.headcount.job.connector.sink.rows.RowColumns;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the last row of each key into batches, and has them acknowledged before a barrier. While
 * the database is away it blocks, which holds the input back. Its state is the rows that wait for a
 * {@link CatchUp}.
 */
final class TableWriter extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<Row, Void> {
  private static final long serialVersionUID = 1;
  private static final long BATCH_BYTES = 4 << 20;

  /** Rows come in bursts; this lets one burst become one transaction. */
  private static final long LINGER_MILLIS = 200;

  private static final long SWEEP_MILLIS = 5_000;

  private final RowDatabase database;
  private final List<RowColumns> layouts;
  private final ValueStateDescriptor<Row> waitingRows;

  private transient RowDatabase.@Nullable TableSession session;
  private transient Map<String, OpenTable> tables;
  private transient ValueState<Row> waiting;
  private transient @Nullable CatchUp catchUp;
  private transient Counter sent;
  private transient boolean restored;
  private transient long batchBytes;
  private transient long watermark;
  private transient ListState<Long> savedWatermarks;
  private transient long nextSweepMillis;
  private transient volatile long oldestRowMillis;

  /** A table, the latest windows that it held when the task began, and its next batch. */
  private static final class OpenTable {
    final RowColumns columns;
    final long anyEndMillis;
    final long closedEndMillis;
    final Map<String, TableRow> batch = new LinkedHashMap<>();

    long sweptMillis = Long.MIN_VALUE;

    OpenTable(RowColumns columns, RowDatabase.TableSession session, Instant now)
        throws IOException {
      this.columns = columns;
      anyEndMillis = session.latestEndMillis(columns, false, TableRow.LATEST);
      // A bounded run closes windows that have not ended, and a live job may still fill those.
      closedEndMillis = session.latestEndMillis(columns, true, now);
    }

    /** Whether the table may hold a newer row under this one's key. */
    boolean mayBeAhead(Row row) {
      return row.windowEndMillis() <= anyEndMillis;
    }
  }

  TableWriter(RowDatabase database, List<RowColumns> layouts, TypeInformation<Row> rowType) {
    this.database = database;
    this.layouts = layouts;
    this.waitingRows = new ValueStateDescriptor<>("waiting-rows", rowType);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    restored = context.isRestored();
    waiting = context.getKeyedStateStore().getState(waitingRows);
    // Without it, rows that wait would go on waiting after a restore for as long as input is quiet.
    savedWatermarks =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("watermarks", Types.LONG));
    watermark = Long.MIN_VALUE;
    savedWatermarks.get().forEach(saved -> watermark = Math.max(watermark, saved));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    savedWatermarks.update(List.of(watermark));
  }

  @Override
  public void open() throws IOException {
    oldestRowMillis = Long.MAX_VALUE;
    var metrics = getMetricGroup().addGroup("tables");
    metrics.gauge("lagMillis", () -> Math.max(0, now() - oldestRowMillis));
    metrics.gauge("catchingUp", () -> catchUp == null ? 0 : 1);
    sent = metrics.counter("rowsWritten");
    session =
        database.connect(
            Retries.ofTask(
                restored, getRuntimeContext().getTaskInfo(), metrics.counter("retries")));
    tables = new LinkedHashMap<>();
    PermanentFailure.endsJob(
        () -> {
          for (RowColumns columns : layouts) {
            session().prepare(columns);
            tables.put(
                columns.metric(), new OpenTable(columns, session(), Instant.ofEpochMilli(now())));
          }
        });
    if (restored
        || tables.values().stream().anyMatch(table -> table.anyEndMillis > Long.MIN_VALUE)) {
      catchUp =
          new CatchUp(
              tables.values().stream()
                  .mapToLong(table -> table.closedEndMillis)
                  .max()
                  .orElseThrow());
      catchUp.advance(watermark, now());
    }
    tickLater();
  }

  @Override
  public void processElement(StreamRecord<Row> record) throws IOException {
    Row row = record.getValue();
    OpenTable table = requireNonNull(tables.get(row.metric()));
    if (catchUp != null) {
      // A final row is newer than any provisional one.
      if (table.mayBeAhead(row)
          && !(row.isFinal() && row.windowEndMillis() > table.closedEndMillis)) {
        waiting.update(row);
        return;
      }
      // The state may be older than a table that has been emptied since.
      if (restored || table.mayBeAhead(row)) {
        waiting.clear();
      }
    }
    add(table, (String) getCurrentKey(), row);
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    watermark = Math.max(watermark, mark.getTimestamp());
    if (catchUp != null) {
      catchUp.advance(watermark, now());
    }
    super.processWatermark(mark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
    flush();
  }

  @Override
  public void finish() throws Exception {
    nextSweepMillis = 0;
    tick();
  }

  @Override
  public void close() throws Exception {
    try (var unused = session) {
      super.close();
    }
  }

  private void tickLater() {
    var unused =
        getProcessingTimeService()
            .registerTimer(
                now() + LINGER_MILLIS,
                time -> {
                  tick();
                  tickLater();
                });
  }

  private void tick() throws Exception {
    if (catchUp != null && catchUp.isOver(now())) {
      catchUp = null;
      this.<String>getKeyedStateBackend()
          .applyToAllKeys(
              VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, waitingRows, this::release);
    }
    flush();
    if (catchUp == null && now() >= nextSweepMillis) {
      nextSweepMillis = now() + SWEEP_MILLIS;
      sweep();
    }
  }

  private void release(String key, ValueState<Row> state) throws IOException {
    Row row = state.value();
    state.clear();
    // The job may have lost the metric since the row was stored.
    OpenTable table = tables.get(row.metric());
    if (table != null) {
      add(table, key, row);
    }
  }

  /**
   * An earlier run may have left provisional rows that this one never had, and so will not
   * withdraw. They go when their final rows are due. One task sees to it for all.
   */
  private void sweep() throws IOException {
    if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() != 0) {
      return;
    }
    for (OpenTable table : tables.values()) {
      long[] closed = table.columns.closedThroughMillis(watermark);
      Arrays.setAll(closed, period -> Math.min(closed[period], table.anyEndMillis));
      long lastMillis = closed[closed.length - 1];
      if (lastMillis > table.sweptMillis) {
        session()
            .deleteProvisional(
                table.columns,
                TableRow.time(table.sweptMillis),
                Arrays.stream(closed).mapToObj(TableRow::time).toList());
        table.sweptMillis = lastMillis;
      }
    }
  }

  private void add(OpenTable table, String key, Row row) throws IOException {
    TableRow added = TableRow.of(key, row);
    table.batch.put(added.key(), added);
    if (batchBytes == 0) {
      oldestRowMillis = now();
    }
    batchBytes += added.bytes();
    if (batchBytes >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() throws IOException {
    for (OpenTable table : tables.values()) {
      if (!table.batch.isEmpty()) {
        session().write(table.columns, List.copyOf(table.batch.values()));
        sent.inc(table.batch.size());
        table.batch.clear();
      }
    }
    batchBytes = 0;
    oldestRowMillis = Long.MAX_VALUE;
  }

  private RowDatabase.TableSession session() {
    return requireNonNull(session);
  }

  private long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }
}
