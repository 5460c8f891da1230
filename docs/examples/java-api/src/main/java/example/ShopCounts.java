package example;

import static io.headcount.api.Formula.column;

import io.headcount.api.Headcount;
import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.api.SetExpr;
import io.headcount.api.Totals;
import io.headcount.api.Windows;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Counts each day's viewers, and those of them who bought, by city and in all. */
public final class ShopCounts {
  /** Your own event type. Headcount reads it through the functions that you give it. */
  public record Visit(long millis, long user, String city, String action) {}

  private ShopCounts() {}

  public static void main(String[] args) throws Exception {
    Configuration options = new Configuration().set(StateBackendOptions.STATE_BACKEND, "rocksdb");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(options);
    env.setParallelism(1);

    DataStream<Visit> visits =
        env.fromData(
                visit("2026-03-01T09:00:00Z", 1, "Oslo", "view"),
                visit("2026-03-01T09:01:00Z", 1, "Oslo", "buy"),
                visit("2026-03-01T10:00:00Z", 2, "Oslo", "view"),
                visit("2026-03-01T18:00:00Z", 2, "Lima", "view"),
                visit("2026-03-01T19:00:00Z", 3, "Lima", "view"),
                visit("2026-03-01T20:00:00Z", 4, "Lima", "view"),
                visit("2026-03-02T08:00:00Z", 3, "Lima", "view"),
                visit("2026-03-02T08:05:00Z", 3, "Lima", "buy"))
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Visit>forBoundedOutOfOrderness(Duration.ofSeconds(30))
                    .withTimestampAssigner((visit, previous) -> visit.millis()));

    SetExpr.Named viewing = SetExpr.set("viewing");
    SetExpr.Named buying = SetExpr.set("buying");
    Metric<Visit> daily =
        Metric.<Visit>of("daily", Windows.tumble(Duration.ofDays(1)))
            .by("city", Visit::city)
            .totals(Totals.rollup())
            .where(viewing, visit -> visit.action().equals("view"))
            .where(buying, visit -> visit.action().equals("buy"))
            .count("viewers", viewing)
            .count("converted", viewing.intersect(buying))
            .compute("conversion", column("converted").dividedBy(column("viewers")));

    Headcount.ofLongIds(Visit::user)
        .metric(daily)
        .applyTo(visits, "shop")
        .rows()
        .map(ShopCounts::line)
        .print();
    env.execute("shop counts");
  }

  private static Visit visit(String time, long user, String city, String action) {
    return new Visit(Instant.parse(time).toEpochMilli(), user, city, action);
  }

  private static String line(Row row) {
    return "%s %s viewers=%s converted=%s conversion=%s"
        .formatted(
            Instant.ofEpochMilli(row.windowStartMillis()),
            row.group().getOrDefault("city", "all"),
            row.value("viewers"),
            row.value("converted"),
            row.value("conversion"));
  }
}
