package io.headcount.job.input.time;

import io.headcount.job.input.record.Bytes;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Times in a {@link DateTimeFormatter} pattern. They repeat, so recent ones are remembered. */
final class PatternTime implements TimeParser {
  private static final int MOST_REMEMBERED = 4096;
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2001, 2, 3, 16, 5, 6, 0, ZoneId.of("Europe/Paris"));

  private final String pattern;
  private final DateTimeFormatter formatter;
  private final ZoneId zone;
  private final Map<String, Long> recent = new HashMap<>();

  PatternTime(String pattern, ZoneId zone) {
    this.pattern = pattern;
    this.zone = zone;
    // Strict, or 30 February would pass as the 28th; yyyy then needs an era.
    formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Fails with an {@link IllegalArgumentException} unless the pattern reads what it writes. */
  void checkComplete() {
    try {
      millis(formatter.parse(formatter.format(SAMPLE)), zone);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("it does not give a whole date and time of day", e);
    }
  }

  @Override
  public long millis(byte[] bytes, int from, int to) {
    if (recent.size() == MOST_REMEMBERED) {
      recent.clear();
    }
    return recent.computeIfAbsent(Bytes.text(bytes, from, to), this::parse);
  }

  private long parse(String text) {
    try {
      return millis(formatter.parse(text), zone);
    } catch (DateTimeException | ArithmeticException e) {
      throw new DateTimeException("which is no time in input.time.format " + pattern, e);
    }
  }

  /** A date alone is its day's start; the text's own offset or zone wins over {@code zone}. */
  static long millis(TemporalAccessor parsed, ZoneId zone) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null
        && Arrays.stream(ChronoField.values())
            .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field))) {
      throw new DateTimeException("only a part of the time of day is given");
    }
    ZoneOffset offset = parsed.query(TemporalQueries.offset());
    ZoneId stated = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
    return LocalDate.from(parsed)
        .atTime(Objects.requireNonNullElse(time, LocalTime.MIDNIGHT))
        .atZone(Objects.requireNonNullElse(stated, zone))
        .toInstant()
        .toEpochMilli();
  }
}
