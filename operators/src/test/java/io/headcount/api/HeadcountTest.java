package io.headcount.api;

import static io.headcount.api.SetExpr.set;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeadcountTest {
  /** A user's own event type. */
  public record Visit(long userId, String city, String action, long timeMillis) {}

  @ParameterizedTest
  @ValueSource(strings = {"512m", "0", "-1", "1.5", "99999999999999999999"})
  void aBadSlotHeapIsRefusedBeforeTheJobStarts(String bytes) {
    var options = Configuration.fromMap(Map.of("headcount.slot-heap-bytes", bytes));
    DataStream<Long> ids = new StreamExecutionEnvironment(options).fromSequence(1, 2);
    Headcount<Long> headcount =
        Headcount.<Long>ofLongIds(id -> id).metric(Metric.of("m", Windows.tumble(ofSeconds(1))));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> headcount.applyTo(ids, "job"))
        .withMessageStartingWith("headcount.slot-heap-bytes must be a number of bytes")
        .withMessageEndingWith("but is '%s'", bytes);
  }

  @ParameterizedTest(name = "{0}, object reuse {1}, string ids {2}")
  @CsvSource({"rocksdb,true,false", "hashmap,false,false", "rocksdb,false,true"})
  void aJobOverUsersOwnEventsRunsWithoutGenericTypes(String backend, boolean reuse, boolean strings)
      throws Exception {
    Configuration options =
        new Configuration()
            .set(StateBackendOptions.STATE_BACKEND, backend)
            .set(PipelineOptions.OBJECT_REUSE, reuse)
            .set(PipelineOptions.GENERIC_TYPES, false);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(3, options);
    List<Visit> events =
        IntStream.range(0, 600)
            .mapToObj(
                i ->
                    new Visit(
                        i % 200 * 65_537L,
                        i % 200 < 150 ? "Oslo" : "Lima",
                        i < 170 ? "buy" : "view",
                        i))
            .toList();
    DataStream<Visit> visits =
        env.fromData(events)
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Visit>forBoundedOutOfOrderness(ofSeconds(1))
                    .withTimestampAssigner((visit, before) -> visit.timeMillis()));
    SetExpr.Named viewers = set("viewers");
    SetExpr.Named buyers = set("buyers");
    Metric<Visit> converted =
        Metric.<Visit>of("converted", Windows.tumble(ofSeconds(10)))
            .by("city", Visit::city)
            .where(viewers, visit -> visit.action().equals("view"))
            .where(buyers, visit -> visit.action().equals("buy"))
            .count("both", viewers.intersect(buyers));
    Metric<Visit> busiest =
        Metric.<Visit>of("busiest", Windows.tumble(ofSeconds(10)))
            .by("city", Visit::city)
            .top(Top.of(1).descending("distinct"));
    Headcount<Visit> headcount =
        strings
            ? Headcount.ofStringIds(visit -> "user " + visit.userId())
            : Headcount.ofLongIds(Visit::userId);

    List<Row> rows =
        headcount
            .metric(converted)
            .metric(busiest)
            .applyTo(visits, "shop")
            .rows()
            .executeAndCollect(10);

    assertThat(rows)
        .allMatch(Row::isFinal)
        .map(row -> row.metric() + row.group() + row.values())
        .containsExactlyInAnyOrder(
            "converted{city=Oslo}[150]", "converted{city=Lima}[20]", "busiest{city=Oslo}[150, 1]");
  }
}
