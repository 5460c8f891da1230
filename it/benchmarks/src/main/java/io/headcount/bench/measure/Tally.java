package io.headcount.bench.measure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import it.unimi.dsi.fastutil.HashCommon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums up result rows, whatever their order. Give a row as {@link #window}, its groups, its values
 * and {@link #add} or {@link #retract}.
 */
public final class Tally {
  /**
   * What some rows come to.
   *
   * @param total the sum of each row's first value
   */
  public record Counts(long rows, long total, long checksum) {
    public static final Counts NONE = new Counts(0, 0, 0);

    public Counts plus(Counts other) {
      return new Counts(rows + other.rows, total + other.total, checksum + other.checksum);
    }
  }

  /** What marks a final row in JSON. */
  public static final String FINAL = "\"final\":true";

  private final long lastWindowEndMillis;
  private long rows;
  private long total;
  private long checksum;
  private boolean wanted;
  private long hash;
  private long firstValue;

  /** Ignores the windows that end later. */
  public Tally(long lastWindowEndMillis) {
    this.lastWindowEndMillis = lastWindowEndMillis;
  }

  /** The final rows in a file of a job's output. */
  public static Counts ofJson(Path file) throws IOException {
    return ofJson(file, Long.MAX_VALUE);
  }

  /** The same up to a window's end. */
  public static Counts ofJson(Path file, long lastWindowEndMillis) throws IOException {
    try (Stream<String> lines = Files.lines(file)) {
      return ofJson(lines, lastWindowEndMillis);
    }
  }

  /** The same of lines. */
  public static Counts ofJson(Stream<String> lines, long lastWindowEndMillis) throws IOException {
    Tally tally = new Tally(lastWindowEndMillis);
    ObjectMapper json = new ObjectMapper();
    for (String line : (Iterable<String>) lines.filter(Tally::isFinalRow)::iterator) {
      JsonNode row = json.readTree(line);
      tally.window(
          OffsetDateTime.parse(row.path("window_end").asText()).toInstant().toEpochMilli());
      row.path("group").forEach(value -> tally.group(value.textValue()));
      row.path("values").forEach(value -> tally.value(value.asLong()));
      tally.add();
    }
    return tally.counts();
  }

  /** Rows of a window's end in epoch milliseconds, a group and values, with tabs between. */
  public static Counts ofTabs(List<String> rows) {
    Tally tally = new Tally(Long.MAX_VALUE);
    for (String row : rows) {
      String[] cells = row.split("\t", -1);
      tally.window(Long.parseLong(cells[0])).group(cells[1]);
      Stream.of(cells).skip(2).forEach(cell -> tally.value(Long.parseLong(cell)));
      tally.add();
    }
    return tally.counts();
  }

  public Tally window(long endMillis) {
    wanted = endMillis <= lastWindowEndMillis;
    hash = endMillis;
    firstValue = -1;
    return this;
  }

  /** Null stands for a field that a total leaves out. */
  public Tally group(@Nullable String value) {
    if (value != null) {
      hash = HashCommon.murmurHash3(hash + value.hashCode());
    }
    return this;
  }

  public Tally value(long value) {
    if (firstValue < 0) {
      firstValue = value;
    }
    hash = HashCommon.murmurHash3(hash + value);
    return this;
  }

  public void add() {
    count(1);
  }

  public void retract() {
    count(-1);
  }

  public Counts counts() {
    return new Counts(rows, total, checksum);
  }

  /** JVM options may print other lines, and a running job may have printed half a row. */
  private static boolean isFinalRow(String line) {
    return line.contains(FINAL) && line.endsWith("}");
  }

  private void count(int sign) {
    if (wanted) {
      rows += sign;
      total += sign * firstValue;
      checksum += sign * hash;
    }
  }
}
