package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineIT {
  private static final String JOB =
      """
      name: small
      input: {files: events.jsonl, id: user, time: ts}
      metrics:
        daily:
          window: tumble(1d)
          by: [city]
          sets:
            buyers: where action = 'buy'
            vips: where tier = 'gold'
      """;
  private static final String EVENTS =
      """
      {"user": 1, "ts": "2026-03-01T10:00:00Z", "city": "北京", "action": "buy"}
      {"user": 2, "ts": "2026-03-01T11:00:00Z", "city": "北京", "action": "view"}
      """;
  private static final String ROW =
      """
      {"metric":"daily","window_start":"2026-03-01T00:00:00+00:00",\
      "window_end":"2026-03-02T00:00:00+00:00","group":{"city":"北京"},\
      "values":{"distinct":2},"final":true}
      """;

  @TempDir Path folder;
  private Path job;

  @BeforeEach
  void writeJob() throws IOException {
    job = Files.writeString(folder.resolve("job.yaml"), JOB);
    Files.writeString(folder.resolve("events.jsonl"), EVENTS);
  }

  @Test
  void theLauncherPrintsOnlyRowsAndLeavesNoState() throws IOException {
    try (Cli.Running run = Cli.start(folder, Map.of("LC_ALL", "C"), "run", "job.yaml")) {
      Cli.Result result = run.awaitExit();
      assertThat(result.out()).as(result.err()).isEqualTo(ROW);
      assertThat(result.status()).isZero();
      assertThat(result.err())
          .contains("read 2 = accepted 2 + late 0 + rejected 0", "the field 'tier'");
    }
    assertThat(folder.resolve(".headcount")).doesNotExist();
  }

  @Test
  void aTrialNeedsNeitherTheBrokerNorAnySecret() throws IOException {
    Files.writeString(
        job,
        JOB.replace("files: events.jsonl", "kafka: {servers: '${NOT_SET}', topics: [events]}")
            + "output: {kafka: {topic: rows}, clickhouse: {url: '${NOT_SET}'}}");
    Cli.Result result = Cli.run("run", job, "--input", folder.resolve("events.jsonl"));
    assertThat(result.out()).as(result.err()).isEqualTo(ROW);
  }

  @Test
  void tooManyRejectsFailTheRunAfterItsRows() throws IOException {
    Files.writeString(folder.resolve("events.jsonl"), EVENTS + "{oops\n");
    Cli.Result result = Cli.run("run", job);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).isEqualTo(ROW);
    assertThat(result.err()).contains("{oops", "max_rejected");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "check"})
  void resultsThatCannotBePrintedFailTheCommand(String command) throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    StringWriter err = new StringWriter();
    assertThat(Main.execute(new PrintWriter(closed), new PrintWriter(err), command, job.toString()))
        .isEqualTo(1);
    assertThat(err.toString()).containsOnlyOnce("error: cannot print");
  }

  @Test
  void aWrongJobFileEndsWith2AndAStackTraceOnlyOnRequest() throws IOException {
    Files.writeString(job, JOB.replace("by:", "bye:"));
    Cli.Result result = Cli.run("run", job);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).startsWith("error: " + job + ":6: ").hasLineCount(1);
    assertThat(Cli.run("run", job, "--verbose").err()).contains("\tat io.headcount");
  }

  @Test
  void aWrongCallEndsWith2() {
    for (Cli.Result result :
        List.of(
            Cli.run(),
            Cli.run("rn", job),
            Cli.run("run"),
            Cli.run("run", folder.resolve("absent.yaml")),
            Cli.run("run", job, "--parallelism", 121),
            Cli.run("run", job, "--input", folder.resolve("absent.csv")),
            Cli.run("ddl"),
            Cli.run("ddl", "clickhouse", job))) {
      assertThat(result.status()).as(result.err()).isEqualTo(2);
      assertThat(result.err()).startsWith("error: ").doesNotContain("Exception");
      assertThat(result.out()).isEmpty();
    }
  }

  @Test
  void checkShowsHowRecordsDecodeAndWhatNeverAppears() {
    Cli.Result result = Cli.run("check", job);
    assertThat(result.status()).isZero();
    assertThat(result.out())
        .contains(
            "time 2026-03-01T10:00:00Z, ids [1]",
            "\"city\":\"北京\"",
            "set 'buyers' matches 1 of 2",
            "warning: field 'tier' never appears",
            "warning: metric 'daily': set 'vips' never matches");
  }

  @Test
  void checkWarnsOfAJobThatNamesNoInput() throws IOException {
    Files.writeString(job, "input: {id: user, time: ts}\nmetrics: {daily: {window: tumble(1d)}}");
    assertThat(Cli.run("check", job, "--records", 0).out()).contains("only Flink SQL can feed");
  }

  @Test
  void checkFailsWhenNothingDecodes() throws IOException {
    Files.writeString(job, JOB.replace("id: user", "id: city"));
    Cli.Result result = Cli.run("check", job);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains("id.type");
  }

  @Test
  void ddlPrintsWithoutConnecting() throws IOException {
    Files.writeString(
        job,
        JOB
            + "output: {clickhouse: {url: 'http://127.0.0.1:1'}, druid: {topic: t, servers: '127.0.0.1:1'}}");
    assertThat(Cli.run("ddl", "clickhouse", job).out()).contains("CREATE TABLE", "small_daily");
    assertThat(Cli.run("ddl", "druid", job).rows())
        .singleElement()
        .asString()
        .contains("small_daily");
    assertThat(Cli.run("ddl", "druid", job, "--contrib").out()).contains("Bitmap64ExactCountMerge");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count",
        "run",
        "check",
        "ddl",
        "ddl clickhouse",
        "ddl druid",
        "query",
        "compact",
        "dashboard",
        "demo"
      })
  void everyCommandHasHelpWithAnExample(String command) {
    Cli.Result result = Cli.run((Object[]) (command + " --help").split(" "));
    assertThat(result.status()).isZero();
    assertThat(result.out()).containsPattern("(?s)Example.*headcount " + command);
  }

  @Test
  void theVersionIsTheBuilds() {
    assertThat(Cli.run("--version").out()).containsPattern("^headcount \\d+\\.\\d+");
  }
}
