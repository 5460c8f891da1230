package io.headcount.bench.interfaces;

import io.headcount.api.Counts;
import io.headcount.api.Headcount;
import io.headcount.bench.measure.Tally;
import io.headcount.bench.measure.WarmJobs;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.traffic.Visit;
import io.headcount.bench.traffic.VisitFiles;
import io.headcount.bench.traffic.VisitSource;
import io.headcount.bench.traffic.VisitTable;
import io.headcount.job.Job;
import io.headcount.job.connector.sink.rows.JsonLines;
import io.headcount.job.connector.sink.rows.PrintedRows;
import io.headcount.job.connector.sink.rows.Printer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.function.ThrowingConsumer;

/** Asks for a feature through any way in, in this JVM. Each prints its rows as JSON to one file. */
record Ways(VisitFiles files) {
  private static final String ALL_ENDS = "2070-01-01T00:00:00Z";

  enum Way {
    JOB_FILE,
    JAVA,
    SQL,
    COUNT,
    QUERY;

    boolean offers(Ask ask) {
      return this == COUNT ? ask.isSimple() : this != QUERY || ask.isArchived();
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Result(double seconds, Tally.Counts counts) {}

  /** What is timed, once its input is there. */
  private interface Work {
    void print(PrintWriter out) throws Exception;
  }

  Result run(Way way, Ask ask, Traffic traffic) throws Exception {
    Work work =
        switch (way) {
          case JOB_FILE -> command("run", jobFile(ask, traffic, files.fileKeys(traffic), ""));
          case JAVA -> java(ask, traffic);
          case SQL -> sql(ask, traffic);
          case COUNT ->
              command(
                  "count",
                  files.file(traffic).toString(),
                  "--id=user_id",
                  "--time=ts",
                  "--window=" + ask.window(),
                  "--by=" + ask.by());
          case QUERY -> query(ask, traffic);
        };
    Path rows = files.dir().resolve("rows");
    long startNanos = System.nanoTime();
    try (var out = new PrintWriter(Files.newBufferedWriter(rows))) {
      work.print(out);
    }
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    // A correction replaces the row of its key, which is all that stands before the values.
    Map<String, String> last = new HashMap<>();
    Files.readAllLines(rows).forEach(row -> last.put(row.split("\"values\"", 2)[0], row));
    return new Result(seconds, Tally.ofJson(last.values().stream(), Long.MAX_VALUE));
  }

  private Work java(Ask ask, Traffic traffic) {
    return onFlink(
        env -> {
          Counts<Visit> counts =
              Headcount.<Visit>ofLongIds(visit -> visit.user)
                  .metric(ask.metric(traffic, files.seed()))
                  .applyTo(visits(env, traffic), "bench");
          new PrintedRows("bench").write(counts.rows());
          env.execute();
        });
  }

  private Work sql(Ask ask, Traffic traffic) throws IOException {
    String job = jobFile(ask, traffic, "id: user_id, time: event_time", "");
    return onFlink(
        env -> {
          StreamTableEnvironment tables = StreamTableEnvironment.create(env);
          VisitTable.declare(tables, visits(env, traffic), traffic, true);
          tables.executeSql(
              "CREATE TABLE counts (%s) WITH ('connector' = 'headcount', 'job' = %s)"
                  .formatted(VisitTable.columns(traffic.ids()), VisitFiles.quoted(Path.of(job))));
          tables.executeSql("INSERT INTO counts SELECT * FROM visits").await();
        });
  }

  /** One query for each window of the job, whose end it adds to the rows. */
  private Work query(Ask ask, Traffic traffic) throws Exception {
    Path archive = files.dir().resolve(traffic.name(files.seed()) + "-archive");
    if (!Files.exists(archive)) {
      String output = "output: {archive: {dir: %s}}".formatted(VisitFiles.quoted(archive));
      command("run", jobFile(Ask.PLAIN, traffic, files.fileKeys(traffic), output))
          .print(new PrintWriter(Writer.nullWriter()));
    }
    return out -> {
      Instant from = Instant.ofEpochMilli(Traffic.START_MILLIS);
      for (int day = 0; day < (ask == Ask.ALL ? 1 : Ask.DAYS); day++) {
        Instant to = ask == Ask.ALL ? Instant.parse(ALL_ENDS) : from.plus(Duration.ofDays(1));
        StringWriter rows = new StringWriter();
        command(
                "query",
                archive.toString(),
                "--metric=m",
                "--by=page",
                "--count=" + ask.set,
                "--from=" + from,
                "--to=" + to)
            .print(new PrintWriter(rows));
        String head = "{\"window_end\":\"%s\",%s,".formatted(to, Tally.FINAL);
        rows.toString().lines().forEach(row -> out.println(head + row.substring(1)));
        from = to;
      }
    };
  }

  private String jobFile(Ask ask, Traffic traffic, String inputKeys, String more)
      throws IOException {
    return Files.writeString(
            files.dir().resolve("job.yaml"), ask.yaml(inputKeys, traffic, files) + more)
        .toString();
  }

  private static Work command(String... args) {
    return out -> WarmJobs.execute(out, args);
  }

  /** On a local Flink with the options of a job file. */
  private Work onFlink(ThrowingConsumer<StreamExecutionEnvironment, Exception> job) {
    return out -> {
      JobID id = new JobID();
      Configuration options = Job.defaults();
      options.set(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID, id.toHexString());
      options.setString(
          "execution.checkpointing.dir", files.dir().resolve("checkpoints").toUri().toString());
      options.setString("restart-strategy.type", "none");
      options.setString("taskmanager.memory.managed.size", "512m");
      options.setString("rest.bind-address", "localhost");
      Printer.redirect(id, () -> new JsonLines(out));
      try {
        job.accept(StreamExecutionEnvironment.createLocalEnvironment(options));
      } finally {
        Printer.release(id);
      }
    };
  }

  private DataStream<Visit> visits(StreamExecutionEnvironment env, Traffic traffic) {
    return new VisitSource(traffic, files.seed(), 0, Duration.ZERO).in(env);
  }
}
