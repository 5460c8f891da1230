package io.headcount.it;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.api.BitmapOutput;
import io.headcount.api.BitmapRow;
import io.headcount.it.services.Await;
import io.headcount.it.services.DruidCluster;
import io.headcount.it.services.KafkaBroker;
import io.headcount.job.druid.DruidOutput;
import io.headcount.job.kafka.KafkaCluster;
import io.headcount.job.kafka.KafkaTopic;
import io.headcount.state.DruidFormat;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job and the queries of docs/druid.md, through Kafka into a real Druid cluster. */
class DruidIT {
  private static final Manual MANUAL = new Manual("druid.md");
  private static final String EVENTS = "druid-events";
  private static final String BITMAPS = "shop-bitmaps";
  private static final String SUPERVISOR = "supervisor/shop_daily";
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");
  private static final int DAYS = 9;
  private static final List<String> PLATFORMS =
      Arrays.asList("ios", "web", null, "", "'); DROP TABLE x; --", "<script>\"\\\n${x} 上海🙂");

  /** Takes over 12 MB in the topic's format. */
  private static final IdSet HUGE = IdSet.of(new Random(2).longs(580_000).toArray());

  private record Visit(long user, int day, String platform, String action) {}

  private final KafkaBroker kafka = KafkaBroker.shared();
  private final List<Visit> visits = visits();
  private DruidCluster druid;
  private int ingested;

  @Test
  void countsAreExactDuringIngestionAndAfterHandoffReplayAndCompaction(@TempDir Path folder)
      throws Exception {
    Path job = Files.writeString(folder.resolve("shop.yaml"), jobOnThePage());
    kafka.createTopic(EVENTS, 1);
    kafka.produce(EVENTS, visits.stream().map(DruidIT::json).toList());
    assertThat(Cli.run("run", job, "--parallelism", 2).rows()).isNotEmpty();
    writeHugeSetThroughTheJavaApi();

    try (DruidCluster cluster = DruidCluster.start(Cli.ROOT)) {
      druid = cluster;
      try {
        followTheData(job);
      } catch (AssertionError | IOException e) {
        System.err.println(cluster.logs());
        throw e;
      }
    }
  }

  private void followTheData(Path job) throws Exception {
    long keys = 4L * DAYS * PLATFORMS.size() + 1;
    List<String> specs = Cli.run("ddl", "druid", job).out().lines().toList();
    assertThat(specs).hasSize(2);
    druid.submit("supervisor", specs.get(0));
    awaitIngestion(keys);
    assertThat(segments("is_realtime = 0")).isZero();
    checkEveryQuery();

    handOff();
    checkEveryQuery();

    long once = rows();
    assertThat(Cli.run("run", job, "--parallelism", 1).rows()).isNotEmpty();
    druid.submit(SUPERVISOR + "/resume", "");
    awaitIngestion(once + keys - 1);
    checkEveryQuery();

    handOff();
    druid.submit(
        "task",
        """
        {"type": "compact", "dataSource": "shop_daily", "ioConfig":
          {"type": "compact", "inputSpec": {"type": "interval", "interval": "2026-02/2026-04"}}}
        """);
    Await.until("one row for each set", () -> tasksSucceeded() && rows() == keys);
    checkEveryQuery();
  }

  private void checkEveryQuery() throws Exception {
    List<String> sql = MANUAL.blocks("sql");
    assertThat(sql).hasSize(4);
    Predicate<Visit> week = visit -> visit.day < 7;

    Map<String, Integer> visitors = new HashMap<>();
    PLATFORMS.forEach(p -> visitors.put(p, users(week.and(on(p))).size()));
    assertThat(columns(druid.sql(sql.get(0)), "platform", "visitors")).isEqualTo(visitors);

    Set<Long> ios = users(week.and(on("ios")));
    int onBoth = both(ios, users(week.and(on("web")))).size();
    assertOnlyRow(
        druid.sql(sql.get(1)), Map.of("on_both", onBoth, "ios_only", ios.size() - onBoth));

    Map<String, Integer> returned = new HashMap<>();
    for (int i = 1; i <= 7; i++) {
      int day = i;
      returned.put(
          "2026-03-0%dT00:00:00.000Z".formatted(day + 1),
          both(users(visit -> visit.day == 0), users(visit -> visit.day == day)).size());
    }
    assertThat(columns(druid.sql(sql.get(2)), "visit_day", "returned")).isEqualTo(returned);

    Set<Long> viewers = users(week.and(did("view")));
    Set<Long> shopped = both(viewers, users(week.and(did("cart"))));
    Set<Long> buyers = users(week.and(did("buy")));
    assertOnlyRow(
        druid.sql(sql.get(3)),
        Map.of(
            "viewed",
            viewers.size(),
            "shopped",
            shopped.size(),
            "bought",
            both(shopped, buyers).size()));

    int converted = both(viewers, buyers).size();
    assertThat(MANUAL.blocks("json")).hasSize(1);
    assertThat(druid.query(MANUAL.blocks("json").get(0)).at("/0/result"))
        .isEqualTo(
            Cli.JSON.valueToTree(
                Map.of(
                    "viewers",
                    viewers.size(),
                    "buyers",
                    buyers.size(),
                    "converted",
                    converted,
                    "only_looked",
                    viewers.size() - converted)));

    checkSetsThatTravel(returned);
  }

  /** A subquery's set goes from the broker to the data servers, and a result's set to the user. */
  private void checkSetsThatTravel(Map<String, Integer> returned) throws Exception {
    JsonNode joined =
        druid.sql(
            """
            SELECT d.__time, HEADCOUNT(HEADCOUNT_INTERSECT(d.ids, cohort.ids)) AS n
            FROM shop_daily d CROSS JOIN (
              SELECT HEADCOUNT_SET(ids) AS ids FROM shop_daily WHERE __time = '2026-03-01') cohort
            WHERE d.set_name = 'ids' AND d.__time >= '2026-03-02' AND d.__time < '2026-03-09'
            GROUP BY 1
            """);
    assertThat(columns(joined, "__time", "n")).isEqualTo(returned);

    JsonNode huge =
        druid.query(
            """
            {"queryType": "timeseries", "dataSource": "shop_daily", "granularity": "all",
             "intervals": ["2026-02/2026-03"], "aggregations":
               [{"type": "headcountUnion", "name": "ids", "fieldName": "ids", "shouldFinalize": false}]}
            """);
    byte[] bytes = huge.at("/0/result/ids").binaryValue();
    assertThat(bytes.length).isGreaterThan(12 << 20);
    assertThat(DruidFormat.read(bytes)).isEqualTo(HUGE);
  }

  private void handOff() throws Exception {
    druid.submit(SUPERVISOR + "/suspend", "");
    Await.until("handoff", () -> tasksSucceeded() && segments("is_realtime = 1") == 0);
  }

  private boolean tasksSucceeded() throws Exception {
    JsonNode tasks = druid.status("tasks");
    List<String> states = tasks.findValuesAsText("statusCode");
    assertThat(states).as(tasks.toString()).doesNotContain("FAILED");
    return states.stream().allMatch("SUCCESS"::equals);
  }

  /** Waits until the running task has read the topic's rest, and the broker sees so many rows. */
  private void awaitIngestion(long leastRows) {
    int unread = kafka.read(BITMAPS).size() - ingested;
    Await.until(
        "ingestion", () -> !tasksSucceeded() && readByTask() == unread && rows() >= leastRows);
    ingested += unread;
  }

  /** Live, where the supervisor's offsets are up to half a minute old. */
  private long readByTask() throws Exception {
    JsonNode totals = druid.status(SUPERVISOR + "/stats").findPath("totals").path("buildSegments");
    return totals.path("processed").asLong() + totals.path("thrownAway").asLong();
  }

  private long rows() throws Exception {
    return druid.sql("SELECT COUNT(*) AS n FROM shop_daily").at("/0/n").asLong();
  }

  private long segments(String condition) throws Exception {
    return druid
        .sql("SELECT COUNT(*) AS n FROM sys.segments WHERE " + condition)
        .at("/0/n")
        .asLong();
  }

  private void writeHugeSetThroughTheJavaApi() throws Exception {
    Instant day = Instant.parse("2026-02-01T00:00:00Z");
    Instant end = day.plus(Duration.ofDays(1));
    var row = new BitmapRow("daily", day, end, "ids", List.of("platform"), List.of("ios"), HUGE);
    var topic = new KafkaTopic(new KafkaCluster(kafka.servers(), Map.of()), BITMAPS, false);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1);
    new DruidOutput("shop", topic, BitmapOutput.named("druid"))
        .write(env.fromData(List.of(row), BitmapRow.type()));
    env.execute();
  }

  /** The page's job, bounded and on the test's broker, with a second metric to keep apart. */
  private String jobOnThePage() throws IOException {
    String input = "servers: \"localhost:9092\", topics: [events]";
    String job = MANUAL.blocks("yaml").get(0);
    assertThat(job).contains(input);
    return job.replace(
            input, "servers: '%s', topics: [%s], stop: latest".formatted(kafka.servers(), EVENTS))
        .replace("output:", "  other: {window: tumble(1d), by: [action]}\noutput:");
  }

  private Set<Long> users(Predicate<Visit> which) {
    return visits.stream().filter(which).map(Visit::user).collect(toSet());
  }

  private static Predicate<Visit> on(String platform) {
    return visit -> Objects.equals(visit.platform, platform);
  }

  private static Predicate<Visit> did(String action) {
    return visit -> visit.action.equals(action);
  }

  private static Set<Long> both(Set<Long> left, Set<Long> right) {
    return left.stream().filter(right::contains).collect(toSet());
  }

  private static Map<String, Integer> columns(JsonNode rows, String key, String value) {
    Map<String, Integer> table = new HashMap<>();
    rows.forEach(row -> table.put(row.get(key).textValue(), row.get(value).intValue()));
    assertThat(table).hasSize(rows.size());
    return table;
  }

  private static void assertOnlyRow(JsonNode rows, Map<String, Integer> expected) {
    assertThat(rows).containsExactly(Cli.JSON.<JsonNode>valueToTree(expected));
  }

  /** Half of the users have dense ids, and half are spread over all 64 bits. */
  private static List<Visit> visits() {
    Random random = new Random(1);
    List<Visit> visits = new ArrayList<>();
    for (int i = 0; i < 27_000; i++) {
      long user = random.nextInt(12_000);
      visits.add(
          new Visit(
              user % 2 == 0 ? user : user * 0x9E3779B97F4A7C15L,
              i * DAYS / 27_000,
              PLATFORMS.get(random.nextInt(PLATFORMS.size())),
              List.of("view", "view", "cart", "buy").get(random.nextInt(4))));
    }
    return visits;
  }

  private static String json(Visit visit) {
    return Cli.JSON
        .createObjectNode()
        .put("user", visit.user)
        .put("ts", MARCH.plus(Duration.ofDays(visit.day)).toString())
        .put("platform", visit.platform)
        .put("action", visit.action)
        .toString();
  }
}
