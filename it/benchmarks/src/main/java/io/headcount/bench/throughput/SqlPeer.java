package io.headcount.bench.throughput;

import io.headcount.bench.measure.Tally;
import io.headcount.bench.traffic.VisitTable;
import io.headcount.bench.workloads.Question.Sql;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Flink SQL, set up as its performance tuning guide advises, on the other peers' source. */
final class SqlPeer {
  private SqlPeer() {}

  static void attach(Run run, Sql way, StreamExecutionEnvironment env) {
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    TableConfig config = tables.getConfig();
    config.setLocalTimeZone(ZoneOffset.UTC);
    config.set("table.optimizer.agg-phase-strategy", "TWO_PHASE");
    if (way == Sql.UPDATING) {
      config.set("table.exec.mini-batch.enabled", "true");
      config.set("table.exec.mini-batch.allow-latency", "2 s");
      config.set("table.exec.mini-batch.size", "50000");
      config.set("table.optimizer.distinct-agg.split.enabled", "true");
    }
    VisitTable.declare(
        tables,
        VisitStreams.forPeer(run, env),
        run.workload().traffic(),
        run.feed() == Feed.GENERATED);
    tables
        .toChangelogStream(tables.sqlQuery(run.workload().question().sql(way).orElseThrow()))
        .sinkTo(new TallySink<>(run, SqlPeer::read));
  }

  private static void read(Row row, Tally tally) {
    LocalDateTime end = Objects.requireNonNull(row.getFieldAs(0));
    tally.window(end.toInstant(ZoneOffset.UTC).toEpochMilli());
    for (int i = 1; i < row.getArity(); i++) {
      if (row.getField(i) instanceof Long value) {
        tally.value(value);
      } else {
        tally.group(row.getFieldAs(i));
      }
    }
    if (row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER) {
      tally.add();
    } else {
      tally.retract();
    }
  }
}
