package io.headcount.bench.throughput;

import io.headcount.bench.traffic.Encoding;
import io.headcount.bench.workloads.Question.Sql;
import io.headcount.bench.workloads.Window;
import io.headcount.bench.workloads.Workload;
import java.io.IOException;
import java.util.Locale;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/** Headcount, its peers and the floor, in the order in which they run. */
enum Contender {
  HEADCOUNT(null, false),
  /** Reads and decodes the input, and throws it away. */
  FLOOR(null, true),
  AGGREGATOR(null, true),
  SQL_BITMAP(Sql.BITMAP, false),
  SQL_BITMAP_HEAP(Sql.BITMAP, true),
  SQL_DISTINCT(Sql.DISTINCT, false),
  SQL_DISTINCT_HEAP(Sql.DISTINCT, true),
  SQL_MINI_BATCH(Sql.UPDATING, false),
  SQL_MINI_BATCH_HEAP(Sql.UPDATING, true);

  private final @Nullable Sql sql;
  private final boolean heapState;

  Contender(@Nullable Sql sql, boolean heapState) {
    this.sql = sql;
    this.heapState = heapState;
  }

  boolean isPeer() {
    return this != HEADCOUNT && this != FLOOR;
  }

  String stateBackend() {
    return heapState ? "hashmap" : "rocksdb";
  }

  boolean canRun(Workload workload) {
    boolean json = workload.traffic().encoding() != Encoding.CSV;
    if (!isPeer()) {
      return this == HEADCOUNT || json;
    }
    boolean intIds = workload.traffic().ids().fitsInt();
    if (workload.questions().size() > 1 || workload.is(Workload.Trait.STORES)) {
      return false;
    }
    if (sql != null) {
      return workload.question().sql(sql).isPresent() && (intIds || sql != Sql.BITMAP);
    }
    return json
        && intIds
        && workload.question().isPlain()
        && workload.question().window().kind() != Window.Kind.CUMULATE;
  }

  void attach(Run run, StreamExecutionEnvironment env) throws IOException {
    if (sql != null) {
      SqlPeer.attach(run, sql, env);
    } else if (this == HEADCOUNT) {
      Product.attach(run, env);
    } else if (this == AGGREGATOR) {
      AggregatorPeer.attach(run, env);
    } else {
      VisitStreams.of(run, env).sinkTo(new DiscardingSink<>());
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
