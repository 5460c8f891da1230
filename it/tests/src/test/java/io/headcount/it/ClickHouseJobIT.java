package io.headcount.it;

import static io.headcount.it.services.ClickHouseServer.PASSWORD;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.it.services.ClickHouseServer;
import io.headcount.state.IdSet;
import io.headcount.state.PortableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The job files and queries of docs/clickhouse.md, run through the command line. */
@Timeout(600)
class ClickHouseJobIT {
  private static final ClickHouseServer SERVER = ClickHouseServer.shared();
  private static final Manual MANUAL = new Manual("clickhouse.md");
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 1);
  private static final List<Visit> VISITS = visits();

  private final String database = SERVER.newDatabase();
  @TempDir private Path dir;

  private record Visit(long user, LocalDateTime time, String platform, String city, String action) {
    String json() {
      return "{\"user\":%d,\"ts\":\"%s\",\"platform\":\"%s\",\"geo\":{\"city\":%s},\"action\":\"%s\"}"
          .formatted(user, time, platform, city == null ? null : '"' + city + '"', action);
    }

    long day() {
      return time.toLocalDate().toEpochDay() - FIRST_DAY.toEpochDay();
    }

    boolean inWeek() {
      return day() >= 0 && day() < 7;
    }
  }

  @Test
  void theDocumentedQueriesAreExactOnUnmergedAndRepeatedRows() throws IOException {
    Path job = job(MANUAL.blocks("yaml").get(0));
    createTablesThatDoNotMerge(job);
    run(job, VISITS.subList(0, VISITS.size() / 2));
    run(job, VISITS);

    Set<Long> ios = users(v -> v.inWeek() && v.platform().equals("ios"));
    Set<Long> web = users(v -> v.inWeek() && v.platform().equals("web"));
    Set<Long> viewers = users(v -> v.inWeek() && v.action().equals("view"));
    Set<Long> buyers = users(v -> v.inWeek() && v.action().equals("buy"));
    Set<Long> cohort = users(v -> v.day() == 0);
    List<List<String>> expected =
        List.of(
            List.of("ios\t" + ios.size(), "web\t" + web.size()),
            List.of("" + shared(ios, web)),
            IntStream.range(0, 9)
                .mapToObj(
                    n -> FIRST_DAY.plusDays(n) + "\t" + shared(cohort, users(v -> v.day() == n)))
                .toList(),
            List.of(viewers.size() + "\t" + shared(viewers, buyers)),
            spelled(users(v -> v.action().equals("buy") && v.city() == null)));
    List<String> queries = MANUAL.blocks("sql");
    // The last is for string ids.
    assertThat(queries).hasSize(expected.size() + 1);

    assertThat(
            query("SELECT count() > uniqExact(time, set_name, platform, geo_city) FROM shop_today"))
        .containsExactly("1");
    assertThat(queries.stream().limit(expected.size()).map(this::query)).isEqualTo(expected);
    query("SYSTEM START MERGES shop_today");
    query("OPTIMIZE TABLE shop_today FINAL");
    assertThat(queries.stream().limit(expected.size()).map(this::query)).isEqualTo(expected);
  }

  @Test
  void aJobOverStringsThatIsKilledMidWriteAndRunAgainStoresEachOnce() throws IOException {
    Path job =
        job(MANUAL.blocks("yaml").get(0).replace("id: user", "id: {field: user, type: string}"));
    createTablesThatDoNotMerge(job);
    List<Visit> firstDay = VISITS.stream().filter(visit -> visit.day() == 0).toList();
    run(job, firstDay);

    // The job can now store its strings, but is held up at their bitmaps.
    query("ALTER TABLE shop_today MODIFY SETTING parts_to_throw_insert = 1");
    write(VISITS);
    try (Cli.Running running = Cli.start(dir, "run", job)) {
      running.awaitErr("cannot insert into shop_today");
      assertThat(running.err()).contains("Too many parts").doesNotContain(PASSWORD);
    }
    query("ALTER TABLE shop_today RESET SETTING parts_to_throw_insert");
    List<Visit> reordered = new ArrayList<>(VISITS);
    Collections.reverse(reordered);
    run(job, reordered);

    List<String> queries = MANUAL.blocks("sql");
    Set<Long> buyers = users(visit -> visit.action().equals("buy"));
    assertThat(query(queries.get(queries.size() - 1)))
        .isEqualTo(buyers.stream().map(String::valueOf).sorted().toList());
    assertThat(query("SELECT groupBitmapMerge(ids) FROM shop_today"))
        .containsExactly("" + users(visit -> true).size());
  }

  @Test
  void loadsExportedBitmaps() throws IOException {
    long[] dense = LongStream.range(0, 200_000).map(i -> 3 * i).toArray();
    Base64.Encoder base64 = Base64.getEncoder();
    Files.write(
        dir.resolve("export.csv"),
        List.of(
            "day,channel,users",
            "2026-03-01,ads," + base64.encodeToString(PortableFormat.write32(IdSet.of(dense))),
            "2026-03-02,mail," + base64.encodeToString(PortableFormat.write64(IdSet.of(3, -1)))));
    assertThat(Cli.run("run", job(MANUAL.blocks("yaml").get(1))).rows()).hasSize(2);
    assertThat(
            query(
                "SELECT time, channel, bitmapCardinality(ids), arraySum(bitmapToArray(ids)) = 3 * 199999 * 100000,"
                    + " bitmapMax(ids) FROM history_daily FINAL ORDER BY time"))
        .containsExactly(
            "2026-03-01 00:00:00\tads\t200000\t1\t599997",
            "2026-03-02 00:00:00\tmail\t2\t0\t18446744073709551615");
  }

  @Test
  void aWrongPasswordFailsTheRunWithoutShowingIt() throws IOException {
    write(VISITS.subList(0, 10));
    String yaml = MANUAL.blocks("yaml").get(0).replace("${CLICKHOUSE_PASSWORD}", "open-sesame");
    Cli.Result result = Cli.run("run", job(yaml), "--verbose");
    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains("authentication failed for user 'writer'")
        .doesNotContain("open-sesame");
  }

  @Test
  void aGrainThatCutsAStepIsRefusedAtItsLine() throws IOException {
    write(VISITS.subList(0, 10));
    Cli.Result result = Cli.run("run", job(MANUAL.blocks("yaml").get(0).replace("1h", "15m")));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .contains("output.clickhouse.grain: the grain (15m) must be a multiple");
  }

  private void createTablesThatDoNotMerge(Path job) {
    Cli.Result ddl = Cli.run("ddl", "clickhouse", job);
    assertThat(ddl.status()).as(ddl.err()).isZero();
    Stream.of(ddl.out().split(";\n")).filter(sql -> !sql.isBlank()).forEach(this::query);
    query("SHOW TABLES").forEach(table -> query("SYSTEM STOP MERGES " + table));
  }

  private void run(Path job, List<Visit> visits) throws IOException {
    write(visits);
    Cli.Result result = Cli.run("run", job, "--parallelism", 2);
    assertThat(result.status()).as(result.err()).isZero();
  }

  private void write(List<Visit> visits) throws IOException {
    Files.write(dir.resolve("events.jsonl"), visits.stream().map(Visit::json).toList());
  }

  private Path job(String yaml) throws IOException {
    return Files.writeString(
        dir.resolve("job.yaml"),
        yaml.replace("${CLICKHOUSE_URL}", SERVER.url())
            .replace("${CLICKHOUSE_PASSWORD}", PASSWORD)
            .replace("user: writer", "user: writer, database: " + database));
  }

  private List<String> query(String sql) {
    return SERVER.query(database, sql);
  }

  private static List<Visit> visits() {
    var random = new Random(11);
    return Stream.generate(
            () ->
                new Visit(
                    (random.nextInt(3_000) - 10) * 65_537L,
                    FIRST_DAY.minusDays(1).atStartOfDay().plusMinutes(random.nextInt(10 * 1_440)),
                    random.nextBoolean() ? "ios" : "web",
                    new String[] {null, "", "Xi'an"}[random.nextInt(3)],
                    random.nextInt(4) == 0 ? "buy" : "view"))
        .limit(6_000)
        .toList();
  }

  private static Set<Long> users(Predicate<Visit> which) {
    return VISITS.stream()
        .filter(which)
        .map(Visit::user)
        .collect(toCollection(() -> new TreeSet<>(Long::compareUnsigned)));
  }

  private static long shared(Set<Long> some, Set<Long> others) {
    return some.stream().filter(others::contains).count();
  }

  private static List<String> spelled(Set<Long> ids) {
    return ids.stream().map(Long::toUnsignedString).toList();
  }
}
