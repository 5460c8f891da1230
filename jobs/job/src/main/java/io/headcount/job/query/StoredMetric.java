package io.headcount.job.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.api.Meaning;
import io.headcount.api.WindowCalendar;
import io.headcount.job.connector.sink.rows.RowJson;
import io.headcount.job.connector.store.BitmapColumns;
import io.headcount.job.connector.store.archive.Archive;
import io.headcount.job.connector.store.archive.segment.Segment;
import io.headcount.job.connector.store.archive.segment.SegmentLayout;
import io.headcount.job.connector.store.archive.segment.TimeRange;
import io.headcount.job.event.number.DecimalMark;
import io.headcount.job.event.time.TimeSpec;
import io.headcount.job.language.Names;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What the heads of a metric's segments say together. The newest gives the zone and the id type.
 *
 * @param mark how the job read numbers
 * @param bytesRead what reading the heads took
 */
record StoredMetric(
    SegmentLayout newest,
    Set<String> sets,
    Set<String> fields,
    TimeRange time,
    DecimalMark mark,
    WindowCalendar calendar,
    long bytesRead) {

  static StoredMetric read(Archive archive, String metric) throws IOException {
    List<Segment.Head> heads = new ArrayList<>();
    long[] bytes = {0};
    archive
        .segments(metric)
        .visitNew(
            new HashSet<>(),
            segment -> {
              heads.add(segment.head());
              bytes[0] += segment.bytesRead();
            });
    if (heads.isEmpty()) {
      List<String> metrics = archive.metrics();
      throw new IllegalArgumentException(
          metrics.isEmpty() || metrics.contains(metric)
              ? "%s has no segments of metric '%s'; a job commits them at its checkpoints"
                  .formatted(archive, metric)
              : Names.unknown("metric", metric, metrics));
    }
    heads.sort(Comparator.comparingLong(head -> head.time().endMillis()));
    SegmentLayout newest = heads.get(heads.size() - 1).layout();
    Set<String> sets = new LinkedHashSet<>();
    Set<String> fields = new LinkedHashSet<>();
    for (Segment.Head head : heads) {
      sets.addAll(head.layout().sets());
      fields.addAll(head.layout().fields());
      if (head.layout().hasStringIds() != newest.hasStringIds()) {
        throw new IOException(
            "%s has segments of both string and integer ids".formatted(archive.segments(metric)));
      }
    }
    TimeRange time = heads.stream().map(Segment.Head::time).reduce(TimeRange::span).orElseThrow();
    String recorded = archive.meaning();
    Meaning meaning = recorded == null ? Meaning.defaults() : Meaning.parse(recorded);
    return new StoredMetric(
        newest, sets, fields, time, markOf(meaning), calendarOf(meaning, newest), bytes[0]);
  }

  /** A job file records its calendar for the job, and the Java API for each metric. */
  private static WindowCalendar calendarOf(Meaning meaning, SegmentLayout layout) {
    WindowCalendar calendar = WindowCalendar.of(layout.zone());
    for (String subject : List.of(Meaning.JOB, Meaning.metric(layout.metric()))) {
      for (String setting : WindowCalendar.SETTINGS) {
        String value = meaning.shown(subject, setting);
        calendar = value == null ? calendar : calendar.with(setting, value);
      }
    }
    return calendar;
  }

  private static DecimalMark markOf(Meaning meaning) {
    String mark = meaning.shown(Meaning.JOB, "input.decimal");
    if (mark == null) {
      return DecimalMark.UNSTATED;
    }
    return mark.equals(",") ? DecimalMark.COMMA : DecimalMark.POINT;
  }

  ZoneId zone() {
    return newest.zone();
  }

  /** The field that a user means, by its own name or by its column's; or else {@code time}. */
  String field(String name) {
    if (fields.contains(name) || isTime(name)) {
      return name;
    }
    List<String> valid = new ArrayList<>(fields);
    valid.add(BitmapColumns.TIME);
    return fields.stream()
        .filter(field -> BitmapColumns.of(field).equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(Names.unknown("field", name, valid)));
  }

  /** Whether the name stands for the start of a row's grain. */
  boolean isTime(String name) {
    return name.equals(BitmapColumns.TIME) && !fields.contains(name);
  }

  /** Reads a time as a job reads an event's, but a date alone as the start of that day. */
  long millis(String text) {
    byte[] bytes = text.strip().getBytes(UTF_8);
    try {
      if (text.strip().matches("\\d{4}-\\d\\d-\\d\\d")) {
        return calendar.startMillis(LocalDate.parse(text.strip()));
      }
      return new TimeSpec(null, null, zone()).newParser().millis(bytes, 0, bytes.length);
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "'%s' is no time; write it as 2026-03-01, 2026-03-01T08:00 or 2026-03-01T08:00:00+08:00"
              .formatted(text),
          e);
    }
  }

  String format(long millis) {
    return RowJson.time(millis, zone());
  }

  /** Refuses a bound that lies inside one of these grains. */
  void checkBound(long millis, Collection<TimeRange> grains) {
    for (TimeRange grain : grains) {
      if (grain.isCutBy(millis)) {
        throw new IllegalArgumentException(
            "%s cuts through the grain of the archive's rows; the nearest valid bounds are %s and %s"
                .formatted(format(millis), format(grain.startMillis()), format(grain.endMillis())));
      }
    }
  }
}
