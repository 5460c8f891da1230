package io.headcount.bench.throughput;

import io.headcount.bench.measure.Tally;
import io.headcount.bench.peers.KeyedFunnel;
import io.headcount.bench.peers.PeerRow;
import io.headcount.bench.peers.TwoPhase;
import io.headcount.bench.traffic.Encoding;
import io.headcount.bench.workloads.Funnel;
import io.headcount.bench.workloads.Question;
import io.headcount.bench.workloads.Question.Sql;
import io.headcount.bench.workloads.Workload;
import java.io.IOException;
import java.util.Locale;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/** The floor, Headcount and its peers, in the order in which they run. */
enum Contender {
  /** Reads and decodes the input as the peers do, and throws it away. */
  FLOOR(null, true),
  HEADCOUNT(null, false),
  /** Has provisional rows, and is timed until it has printed the bounded job's last row. */
  HEADCOUNT_ENDLESS(null, false),
  TWO_PHASE(null, true),
  KEYED_PROCESS(null, true),
  SQL_BITMAP(Sql.BITMAP, false),
  SQL_BITMAP_HEAP(Sql.BITMAP, true),
  SQL_DISTINCT(Sql.DISTINCT, false),
  SQL_DISTINCT_HEAP(Sql.DISTINCT, true),
  SQL_MINI_BATCH(Sql.UPDATING, false),
  SQL_MINI_BATCH_HEAP(Sql.UPDATING, true),
  SQL_MATCH_HEAP(Sql.PATTERN, true);

  private final @Nullable Sql sql;
  private final boolean heapState;

  Contender(@Nullable Sql sql, boolean heapState) {
    this.sql = sql;
    this.heapState = heapState;
  }

  boolean isHeadcount() {
    return this == HEADCOUNT || this == HEADCOUNT_ENDLESS;
  }

  boolean isPeer() {
    return !isHeadcount() && this != FLOOR;
  }

  String stateBackend() {
    return heapState ? "hashmap" : "rocksdb";
  }

  boolean canRun(Workload workload, Feed feed) {
    if (this == HEADCOUNT) {
      return true;
    }
    if (feed == Feed.FILE || feed == Feed.KAFKA_PROTOBUF || workload.is(Workload.Trait.STORES)) {
      return false;
    }
    if (this == HEADCOUNT_ENDLESS) {
      return feed.isKafka();
    }
    if (workload.traffic().encoding() == Encoding.CSV || workload.questions().size() > 1) {
      return false;
    }
    Question question = workload.question();
    if (sql != null) {
      return question.sql(sql).isPresent()
          && (workload.traffic().ids().fitsInt() || sql != Sql.BITMAP);
    }
    return switch (this) {
      case TWO_PHASE -> question.isPlain() && !workload.traffic().ids().isText();
      case KEYED_PROCESS -> question instanceof Funnel;
      default -> true;
    };
  }

  void attach(Run run, StreamExecutionEnvironment env) throws IOException {
    Question question = run.workload().question();
    if (isHeadcount()) {
      Product.attach(run, this == HEADCOUNT_ENDLESS, env);
    } else if (this == FLOOR) {
      VisitStreams.of(run, env).sinkTo(new DiscardingSink<>());
    } else if (sql != null) {
      SqlPeer.attach(run, sql, env);
    } else {
      var visits = VisitStreams.forPeer(run, env);
      var rows =
          question instanceof Funnel funnel
              ? KeyedFunnel.count(visits, funnel)
              : TwoPhase.count(visits, question.window());
      rows.sinkTo(new TallySink<>(run, Contender::read));
    }
  }

  private static void read(PeerRow row, Tally tally) {
    tally.window(row.windowEndMillis()).group(row.group());
    for (long value : row.values()) {
      tally.value(value);
    }
    tally.add();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
