package io.headcount.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code headcount count}, and the formats in which commands print. */
class CountCommandIT {
  private static final String EVENTS =
      """
      user,ts,city,amount
      1,2026-03-01 10:00,Oslo,1200.5
      2,2026-03-01 11:00,Oslo,1
      2,2026-03-01 12:00,=1+1,2
      3,2026-03-01 13:00,,3
      3,2026-03-02 09:00,東京\u001b[2J,4
      """;

  private static final String JOB =
      """
      input: {files: events.csv, id: user, time: ts}
      metrics:
        cities:
          window: tumble(1mo)
          by: [city]
          totals: rollup
          columns: {users: count(ids), spent: sum(amount)}
        days: {window: tumble(1d)}
      """;

  @TempDir Path folder;
  private Path events;
  private Path job;

  @BeforeEach
  void write() throws IOException {
    events = Files.writeString(folder.resolve("events.csv"), EVENTS);
    job = Files.writeString(folder.resolve("job.yaml"), JOB);
  }

  @Test
  void anIdAloneCountsTheWholeFile() {
    assertThat(printed("count", events, "--id", "user", "--format", "table"))
        .isEqualTo("distinct\n       3\n");
  }

  @Test
  void standardInputIsCountedAloneOrBesideFiles() {
    byte[] csv = "user\n3\n4\n".getBytes(UTF_8);

    assertThat(
            List.of(
                Cli.pipe("{\"user\": 1}".getBytes(UTF_8), "count", "-", "--id", "user"),
                Cli.pipe(csv, "count", "-", "--id", "user", "--input-format", "csv"),
                Cli.pipe(csv, "count", events, "-", "--id", "user")))
        .map(result -> result.rows().get(0).at("/values/distinct").asInt())
        .containsExactly(1, 2, 4);
  }

  @Test
  void thePrintedJobGivesTheSameRows() throws IOException {
    Object[] count = {
      "count",
      events,
      "--id",
      "user",
      "--id-type",
      "string",
      "--time",
      "ts",
      "--window",
      "1d",
      "--by",
      "lower(city)",
      "--where",
      "city <> 'x: \"${HOME}\" #'",
      "--print-job"
    };
    Path printed = Files.writeString(folder.resolve("printed.yaml"), printed(count));
    count[count.length - 1] = "--format=json";

    assertThat(Cli.run(count).rows())
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(Cli.run("run", printed).rows());
  }

  @Test
  void csvTellsATotalFromANullAndKeepsAFormulaAsText() {
    String window = "\"2026-03-01T00:00:00+00:00\",\"2026-04-01T00:00:00+00:00\",";

    assertThat(printed("run", job, "--format", "csv", "--metric", "cities").lines())
        .hasSize(6)
        .startsWith(
            "\"window_start\",\"window_end\",\"city\",\"level\",\"users\",\"spent\",\"final\",\"partial\",\"revision\"")
        .contains(
            window + "\"Oslo\",\"city\",2,1201.5,true,false,0",
            window + "\"'=1+1\",\"city\",1,2,true,false,0",
            window + ",\"city\",1,3,true,false,0",
            window + ",\"\",3,1210.5,true,false,0");
  }

  @Test
  void aTableIsSortedAndAlignedAndSendsTheTerminalNoCommand() {
    assertThat(printed("run", job, "--format", "table"))
        .isEqualTo(
            """

            cities
            from              to                city           users    spent
            2026-03-01 00:00  2026-04-01 00:00  =1+1               1        2
            2026-03-01 00:00  2026-04-01 00:00  Oslo               2  1,201.5
            2026-03-01 00:00  2026-04-01 00:00  東京\\u001b[2J      1        4
            2026-03-01 00:00  2026-04-01 00:00  (null)             1        3
            2026-03-01 00:00  2026-04-01 00:00  (all)              3  1,210.5

            days
            from              to                distinct
            2026-03-01 00:00  2026-03-02 00:00         3
            2026-03-02 00:00  2026-03-03 00:00         1
            """);
  }

  @Test
  void aQueryPrintsCsvAndTablesToo() throws IOException {
    Files.writeString(job, JOB + "name: kept\noutput: {archive: {dir: archive}}\n");
    printed("run", job);
    Path archive = folder.resolve("archive");

    assertThat(printed("query", archive, "--metric", "cities", "--by", "city", "--format", "csv"))
        .startsWith("\"city\",\"count\"\n\"'=1+1\",1\n\"Oslo\",2\n")
        .endsWith("\n,1\n");
    assertThat(printed("query", archive, "--metric", "days", "--format", "table"))
        .isEqualTo("count\n    3\n");
  }

  @Test
  void aWrongCallSaysWhatIsMissing() {
    assertThat(refusal("run", job, "--format", "csv")).contains("[cities, days] with --metric");
    assertThat(refusal("run", job, "--metric", "citys")).contains("unknown metric 'citys'");
    assertThat(refusal("count", events, "--id", "user", "--window", "1d")).contains("needs --time");
    assertThat(refusal("count", events, "--id", "usr")).contains("(usr)", "user,ts,city");
  }

  private static String printed(Object... args) {
    Cli.Result result = Cli.run(args);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  private static String refusal(Object... args) {
    Cli.Result result = Cli.run(args);
    assertThat(result.status()).as(result.err()).isEqualTo(2);
    return result.err();
  }
}
