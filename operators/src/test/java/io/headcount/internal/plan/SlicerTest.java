package io.headcount.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Span;
import io.headcount.api.Windows;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlicerTest {
  @ParameterizedTest
  @CsvSource({
    "tumble 1d 1d, Asia/Shanghai, 2026-03-01T15:59:59.999Z, 2026-03-01T00:00+08:00, 2026-03-02T00:00+08:00",
    "tumble 1d 1d, Asia/Shanghai, 2026-03-01T16:00:00Z, 2026-03-02T00:00+08:00, 2026-03-03T00:00+08:00",
    "tumble 1d 1d, America/New_York, 2026-03-08T12:00:00Z, 2026-03-08T00:00-05:00, 2026-03-09T00:00-04:00",
    "tumble 1d 1d, America/New_York, 2026-11-01T12:00:00Z, 2026-11-01T00:00-04:00, 2026-11-02T00:00-05:00",
    "tumble 1h 1h, America/New_York, 2026-11-01T05:30:00Z, 2026-11-01T01:00-04:00, 2026-11-01T01:00-05:00",
    "tumble 1h 1h, America/New_York, 2026-11-01T06:30:00Z, 2026-11-01T01:00-05:00, 2026-11-01T02:00-05:00",
    "tumble 1h 1h, Asia/Kolkata, 2026-01-01T00:00:00Z, 2025-12-31T23:30Z, 2026-01-01T00:30Z",
    "tumble 5h 5h, UTC, 2026-01-01T23:00:00Z, 2026-01-01T20:00Z, 2026-01-02T00:00Z",
    "tumble 48h 48h, UTC, 1970-01-04T00:00:00Z, 1970-01-03T00:00Z, 1970-01-05T00:00Z",
    "tumble 1w 1w, UTC, 2026-01-01T00:00:00Z, 2025-12-29T00:00Z, 2026-01-05T00:00Z",
    "tumble 2w 2w, UTC, 1970-01-04T00:00:00Z, 1969-12-22T00:00Z, 1970-01-05T00:00Z",
    "tumble 3mo 3mo, UTC, 1969-11-15T00:00:00Z, 1969-10-01T00:00Z, 1970-01-01T00:00Z",
    "cumulate 1mo 1d, UTC, 2024-02-29T10:00:00Z, 2024-02-01T00:00Z, 2024-03-01T00:00Z",
    "cumulate 1d 2h, America/New_York, 2026-03-09T03:30:00Z, 2026-03-08T00:00-05:00, 2026-03-09T00:00-04:00",
    "hop 30d 1d, America/New_York, 2026-03-20T12:00:00Z, 2026-02-19T00:00-05:00, 2026-03-21T00:00-04:00",
    "hop 1h 5m, UTC, 2026-01-01T00:07:00Z, 2025-12-31T23:10Z, 2026-01-01T00:10Z",
    "hop 1mo 1d, UTC, 2026-03-29T12:00:00Z, 2026-03-01T00:00Z, 2026-03-30T00:00Z",
  })
  void theWindowThatEndsWithATimesSlice(
      String windows, ZoneId zone, Instant time, OffsetDateTime start, OffsetDateTime end) {
    Slicer slicer = slicer(windows, zone);
    assertThat(slicer.windowStart(time.toEpochMilli())).isEqualTo(start.toEpochSecond() * 1000);
    assertThat(slicer.sliceEnd(time.toEpochMilli())).isEqualTo(end.toEpochSecond() * 1000);
  }

  @ParameterizedTest
  @CsvSource({
    "hop 1d 30m",
    "hop 1mo 6h",
    "hop 24h 1h",
    "hop 14h 7h",
    "hop 2w 1d",
    "cumulate 1d 2h",
    "cumulate 48h 3h",
    "cumulate 14d 1w",
    "cumulate 1w 1d",
    "tumble 7h 7h",
    "tumble 1d 1d"
  })
  void slicesTileTimeAndWindowsNeverGoBackInAwkwardZones(String windows) {
    for (String zone :
        new String[] {
          "America/New_York",
          "Australia/Lord_Howe",
          "Pacific/Apia",
          "America/St_Johns",
          "America/Sao_Paulo"
        }) {
      Slicer slicer = slicer(windows, ZoneId.of(zone));
      long slice = slicer.sliceStart(Instant.parse("2010-09-01T00:00:00Z").toEpochMilli());
      long window = slicer.windowStart(slice);
      while (slice < Instant.parse("2012-05-01T00:00:00Z").toEpochMilli()) {
        long end = slicer.sliceEnd(slice);
        long next = slicer.windowStart(end);
        assertThat(slicer.sliceStart(end - 1)).isEqualTo(slice);
        assertThat(slicer.sliceStart(end)).isEqualTo(end);
        assertThat(next).isBetween(window, end).isEqualTo(slicer.sliceStart(next));
        if (!slicer.slides()) {
          assertThat(slicer.completesWindow(slice)).isEqualTo(next == end);
          if (next == end) {
            assertThat(slicer.earlierWindowStart(end, 1)).isBetween(window, end);
          }
        }
        slice = end;
        window = next;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/Berlin", "America/Sao_Paulo"})
  void timesOfManyYearsInAnyOrderFallInTheirLocalDays(ZoneId zone) {
    Slicer slicer = slicer("tumble 1d 1d", zone);
    for (long time : new Random(1).longs(20_000, -1L << 38, 1L << 41).toArray()) {
      LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(time), zone);
      assertThat(slicer.sliceStart(time)).isEqualTo(date.atStartOfDay(zone).toEpochSecond() * 1000);
    }
  }

  private static Slicer slicer(String windows, ZoneId zone) {
    String[] words = windows.split(" ", -1);
    Windows.Kind kind = Windows.Kind.valueOf(words[0].toUpperCase(Locale.ROOT));
    return new Slicer(new Windows(kind, Span.parse(words[1]), Span.parse(words[2]), zone));
  }
}
