package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headcount.api.BitmapOutput;
import io.headcount.api.Headcount;
import io.headcount.api.Metric;
import io.headcount.api.Span;
import io.headcount.api.Windows;
import io.headcount.it.services.Await;
import io.headcount.it.services.ClickHouseServer;
import io.headcount.job.clickhouse.ClickHouseDatabase;
import io.headcount.job.clickhouse.ClickHouseSink;
import io.headcount.job.clickhouse.ClickHouseSink.Ids;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Jobs of the Java API over string ids, which the test feeds while they run. Each string is its own
 * group, so every stored bitmap shows which integer the job took the string to be.
 */
@Timeout(600)
class ClickHouseRecoveryIT {
  private static final ClickHouseServer SERVER = ClickHouseServer.shared();
  private static final Metric<String> BY_USER =
      Metric.<String>of("m", Windows.tumble(Span.parse("1h"))).by("user", user -> user);
  private static final String CRASH = "crash";

  /** The job runs in this JVM. It cannot replay these, so a crash loses what is not stored. */
  private static final BlockingQueue<String> INPUT = new LinkedBlockingQueue<>();

  private final String database = SERVER.newDatabase();
  @TempDir private Path dir;
  private JobClient job;

  @AfterEach
  void stop() {
    if (job != null && !job.getJobExecutionResult().isDone()) {
      var unused = job.cancel();
      job.getJobExecutionResult().exceptionally(cancelled -> null).join();
    }
    INPUT.clear();
  }

  @Test
  void stringsKeepTheirIntegersThroughACrashAnOlderSavepointAndAFreshStart() throws Exception {
    start(2, null);
    feedAndAwait(0, 100);
    String older = savepoint();
    feedAndAwait(100, 200);

    // The restart returns to a state that knows at most the first hundred.
    INPUT.add(CRASH);
    Await.until("the crash", INPUT::isEmpty);
    feedAndAwait(150, 300);

    stop();
    start(3, older);
    feedAndAwait(250, 400);

    stop();
    start(1, null);
    feedAndAwait(0, 500);

    List<String> inBitmaps =
        query("SELECT DISTINCT user, arrayJoin(bitmapToArray(ids)) AS id FROM job_m ORDER BY id");
    assertThat(inBitmaps)
        .hasSize(500)
        .isEqualTo(query("SELECT DISTINCT string, id FROM job_id_strings ORDER BY id"));
    assertThat(query("SELECT groupBitmapMerge(ids) FROM job_m")).containsExactly("500");
  }

  @Test
  void refusesATableOfStringsThatHasLostARow() throws Exception {
    start(1, null);
    feedAndAwait(0, 40);
    stop();
    query("ALTER TABLE job_id_strings DELETE WHERE id = 0 SETTINGS mutations_sync = 1");

    start(1, null);
    assertThatThrownBy(() -> job.getJobExecutionResult().get())
        .hasStackTraceContaining("the ClickHouse table job_id_strings")
        .hasStackTraceContaining("its bitmaps would mix different users");
  }

  @Test
  void losesNothingWhileTheServerIsKilled() throws Exception {
    start(2, null);
    feedAndAwait(0, 100);
    SERVER.kill();
    try {
      feed(100, 200);
      // No checkpoint may complete while ids are neither stored nor in state.
      Await.until("the input to be read", INPUT::isEmpty);
      var savepoint = job.triggerSavepoint(dir.toString(), SavepointFormatType.NATIVE);
      assertThatThrownBy(() -> savepoint.get(2, TimeUnit.SECONDS))
          .isInstanceOf(TimeoutException.class);
    } finally {
      SERVER.restart();
    }
    awaitStored(200);
    assertThat(query("SELECT groupBitmapMerge(ids) FROM job_m")).containsExactly("200");
  }

  private void start(int parallelism, String savepoint) throws Exception {
    Map<String, String> options = new HashMap<>();
    options.put("state.backend.type", "rocksdb");
    options.put("pipeline.generic-types", "false");
    options.put("execution.checkpointing.dir", dir.toUri().toString());
    options.put("restart-strategy.type", "fixed-delay");
    options.put("restart-strategy.fixed-delay.delay", "10 ms");
    if (savepoint != null) {
      options.put("execution.state-recovery.path", savepoint);
    }
    var env =
        StreamExecutionEnvironment.createLocalEnvironment(
            parallelism, Configuration.fromMap(options));
    var users =
        env.fromSequence(0, Long.MAX_VALUE - 1)
            .setParallelism(1)
            .uid("ticks")
            .flatMap(ClickHouseRecoveryIT::poll, Types.STRING)
            .setParallelism(1)
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<String>noWatermarks().withTimestampAssigner((user, t) -> 0));
    var sink =
        ClickHouseSink.to(ClickHouseDatabase.at(SERVER.url()).name(database), "job", Ids.STRINGS)
            .table(BY_USER);
    var output = BitmapOutput.named("out").every(Duration.ofMillis(200));
    Headcount.<String>ofStringIds(user -> user)
        .shards(4)
        .metric(BY_USER)
        .applyTo(users, "job")
        .bitmaps(output.dictionary(sink.dictionary()))
        .sinkTo(sink)
        .uid("sink");
    job = env.executeAsync();
  }

  private static void poll(long tick, Collector<String> out) throws InterruptedException {
    String user = INPUT.poll(10, TimeUnit.MILLISECONDS);
    if (CRASH.equals(user)) {
      throw new IllegalStateException("the test's crash");
    } else if (user != null) {
      out.collect(user);
    }
  }

  private String savepoint() {
    return job.triggerSavepoint(dir.toString(), SavepointFormatType.CANONICAL).join();
  }

  /** Backwards, so that a job that had forgotten the old strings would number these first. */
  private static void feed(int from, int to) {
    IntStream.range(from, to).forEach(i -> INPUT.add("user" + (to - 1 - i + from)));
  }

  private void feedAndAwait(int from, int to) {
    feed(from, to);
    awaitStored(to);
  }

  private void awaitStored(int users) {
    Await.until(
        users + " users in ClickHouse",
        () -> INPUT.isEmpty() && query("SELECT uniqExact(user) FROM job_m").contains("" + users));
  }

  private List<String> query(String sql) {
    return SERVER.query(database, sql);
  }
}
