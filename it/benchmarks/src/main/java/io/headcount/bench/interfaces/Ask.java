package io.headcount.bench.interfaces;

import static io.headcount.api.SetExpr.ids;

import io.headcount.api.Audience;
import io.headcount.api.IdKind;
import io.headcount.api.Metric;
import io.headcount.api.Retention;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.api.Windows;
import io.headcount.bench.traffic.Pages;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.traffic.Visit;
import io.headcount.bench.traffic.VisitFiles;
import io.headcount.bench.traffic.Visits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A feature, as each way in asks for it. All count by page and day unless they say otherwise. */
enum Ask {
  PLAIN("ids"),
  /** One event in a hundred is up to two days late. A file has no watermark, and so the truth. */
  CORRECTIONS("ids"),
  FIELDS("ids"),
  /** A price serves as the second kind of id. */
  KINDS("ids"),
  SEQUENCE("sequence(6h, view, buy)"),
  RETENTION(""),
  AT_LEAST("at_least(2, ids)"),
  FIRST("first(ids)"),
  ACTIVE("active(ids, 2, 3)"),
  EARLIER("ids - earlier(ids, 2d)"),
  AUDIENCE("ids & known"),
  ALL("ids");

  static final int DAYS = 8;

  private static final String BAND = "CASE WHEN price < 256 THEN upper(platform) ELSE 'dear' END";

  /** The expression that it counts. */
  final String set;

  Ask(String set) {
    this.set = set;
  }

  Traffic traffic(long events) {
    return Traffic.of(events, Duration.ofDays(DAYS))
        .users(Math.max(1, events / 3))
        .pages(Pages.FOUR_HUNDRED)
        .late(Duration.ofDays(this == CORRECTIONS ? 2 : 0));
  }

  /** The visits whose users are the audience. */
  static Traffic known(Traffic traffic) {
    return traffic.scaled(0.1);
  }

  /** A job file with these keys of {@code input}. */
  String yaml(String inputKeys, Traffic traffic, VisitFiles files) throws IOException {
    String kinds = this == KINDS ? ", ids: {prices: price}" : "";
    String column = "n: 'count(%s)'".formatted(set);
    String metric =
        switch (this) {
          case RETENTION -> "retention: {periods: 5}";
          case KINDS -> "columns: {%s, prices: count(prices)}".formatted(column);
          case SEQUENCE ->
              "sets: {view: where action_type = 'view', buy: where action_type = 'buy'}, columns: {%s}"
                  .formatted(column);
          default -> "columns: {%s}".formatted(column);
        };
    String job =
        "name: bench\ninput: {%s%s}\nmetrics: {m: {window: %s, by: [\"%s\"], %s}}\n"
            .formatted(inputKeys, kinds, window(), by(), metric);
    return this == AUDIENCE
        ? job
            + "audiences: {known: {files: %s, id: user_id}}\n"
                .formatted(VisitFiles.quoted(files.file(known(traffic))))
        : job;
  }

  Metric<Visit> metric(Traffic traffic, long seed) {
    Metric<Visit> bare =
        Metric.of("m", this == ALL ? Windows.all() : Windows.tumble(Span.parse("1d")));
    Metric<Visit> paged = bare.by("page", visit -> visit.page);
    SetExpr.Named view = SetExpr.set("view");
    SetExpr.Named buy = SetExpr.set("buy");
    IdKind<Visit> prices = IdKind.ofIds("prices", (visit, ids) -> ids.add(visit.price));
    Audience known = Audience.of("known", new Known(known(traffic), seed));
    return switch (this) {
      case PLAIN, CORRECTIONS, ALL -> paged.count("n", ids());
      case FIELDS -> bare.by("band", Ask::band).count("n", ids());
      case KINDS -> paged.ids(prices).count("n", ids()).count("prices", prices.set());
      case SEQUENCE ->
          paged
              .where(view, visit -> visit.actionName().equals("view"))
              .where(buy, visit -> visit.actionName().equals("buy"))
              .count("n", SetExpr.sequence(Duration.ofHours(6), view, buy));
      case RETENTION ->
          paged.retention(new Retention(SetExpr.first(ids()), SetExpr.anywhere(ids()), 5));
      case AT_LEAST -> paged.count("n", SetExpr.atLeast(2, ids()));
      case FIRST -> paged.count("n", SetExpr.first(ids()));
      case ACTIVE -> paged.count("n", SetExpr.active(ids(), 2, 3));
      case EARLIER -> paged.count("n", ids().minus(SetExpr.earlier(ids(), Span.parse("2d"))));
      case AUDIENCE -> paged.audience(known).count("n", ids().intersect(known.set()));
    };
  }

  /** Whether {@code headcount count} can ask it. */
  boolean isSimple() {
    return List.of(PLAIN, FIELDS, ALL).contains(this);
  }

  /** Whether an archive of the plain count can answer it. */
  boolean isArchived() {
    return List.of(PLAIN, ACTIVE, EARLIER, ALL).contains(this);
  }

  String window() {
    return this == ALL ? "all" : "tumble(1d)";
  }

  String by() {
    return this == FIELDS ? BAND : "page";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static String band(Visit visit) {
    return visit.price < 256 ? visit.platformName().toUpperCase(Locale.ROOT) : "dear";
  }

  private record Known(Traffic traffic, long seed) implements Audience.Source {
    @Override
    public String version() {
      return "";
    }

    @Override
    public void read(Audience.Ids ids) {
      Visits visits = new Visits(traffic, seed);
      for (long index = 0; index < traffic.events(); index++) {
        ids.add(visits.at(index).user);
      }
    }
  }
}
