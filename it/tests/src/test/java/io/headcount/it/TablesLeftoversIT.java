package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.it.services.Await;
import io.headcount.it.services.KafkaBroker;
import io.headcount.it.services.SqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Provisional rows that a run left in real databases, when it died before it withdrew them. */
class TablesLeftoversIT {
  private static final String JOB =
      """
      name: live
      shards: 2
      input: {kafka: {servers: '%s', topics: [%s]}, id: id, time: ts, lateness: 0s}
      metrics:
        back: {window: tumble(1m), by: [city], retention: {periods: 1000}}
      output: {%s}
      """;

  private final KafkaBroker broker = KafkaBroker.shared();
  private final String topic = "leftovers-" + UUID.randomUUID();
  private final List<Cli.Running> runs = new ArrayList<>();
  @TempDir Path dir;

  @AfterEach
  void kill() {
    runs.forEach(Cli.Running::kill);
  }

  @Test
  void aCohortsRowGoesOnceItsOwnPeriodHasClosed() throws IOException {
    RowTables postgres = RowTables.on(RowTables.Kind.POSTGRESQL);
    RowTables clickHouse = RowTables.on(RowTables.Kind.CLICKHOUSE);
    RowTables maria = RowTables.on(RowTables.Kind.MARIADB);
    broker.createTopic(topic, 1);
    // The minutes 0 and 1 close, and the minute 2 stays open.
    broker.produce(
        topic,
        IntStream.range(0, 3)
            .mapToObj("{\"id\":1,\"ts\":\"2026-03-02T10:0%d:30Z\",\"city\":\"Oslo\"}"::formatted)
            .toList());
    start(postgres, clickHouse);
    start(maria);

    for (RowTables database : List.of(postgres, clickHouse, maria)) {
      Await.until(
          "a sweep of " + database.kind(),
          () -> {
            for (Cli.Running run : runs) {
              assertThat(run.process().isAlive()).as(run.err()).isTrue();
            }
            return !leftovers(database).contains("old");
          });
      assertThat(leftovers(database)).containsExactlyInAnyOrder("0+2", "1+1", "1+2");
    }
  }

  /** Starts a job on tables that hold an old row, and three periods of two minutes' cohorts. */
  private void start(RowTables... databases) throws IOException {
    List<String> outputs = List.of(databases).stream().map(RowTables::output).toList();
    Path job =
        Files.writeString(
            Files.createTempDirectory(dir, "job").resolve("job.yaml"),
            JOB.formatted(broker.servers(), topic, String.join(", ", outputs)));
    for (RowTables database : databases) {
      database.execute(Cli.run("ddl", database.key(), job).out());
      String zone = "";
      if (database.kind() == RowTables.Kind.POSTGRESQL) {
        zone = "+00";
        database.execute("GRANT ALL ON live_back TO " + SqlServer.USER);
      }
      String row =
          "('%s:00Z', '%s:00Z', 'gone', '%d', 'city,period', false, false, 0, '%s')"
              .replace("Z", zone);
      List<String> rows = new ArrayList<>();
      rows.add(row.formatted("2026-01-01 10:00", "2026-01-01 10:01", 0, "old"));
      for (int minute = 0; minute < 2; minute++) {
        for (int period = 0; period < 3; period++) {
          String hour = "2026-03-02 10:0";
          rows.add(
              row.formatted(hour + minute, hour + (minute + 1), period, minute + "+" + period));
        }
      }
      database.execute(
          "INSERT INTO %s (window_start, window_end, city, %s, level, final, partial, revision, row_key) VALUES %s"
              .formatted(
                  database.table("live_back").replace(" FINAL", ""),
                  database.quoted("period"),
                  String.join(", ", rows)));
    }
    runs.add(Cli.start(job.getParent(), "run", job, "--parallelism", 1));
  }

  private static List<String> leftovers(RowTables database) {
    return database
        .query("SELECT row_key FROM %s WHERE city = 'gone'".formatted(database.table("live_back")))
        .stream()
        .map(row -> row.get(0).trim())
        .toList();
  }
}
