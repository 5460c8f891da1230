package io.headcount.job.connector.sink.rows;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.headcount.api.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows and their Kafka keys as JSON. Rows come in runs of one metric and window, so all but
 * the values is prepared once for a run. Not thread-safe.
 */
public final class RowJson {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendOffset("+HH:MM:ss", "+00:00")
          .toFormatter(Locale.ROOT);

  private final Map<Row.Shape, Template> templates = new HashMap<>();
  private @Nullable Template latest;

  /** Appends the row, without a line end. */
  public void appendRow(Row row, StringBuilder json) {
    Template template = templateOf(row.shape());
    json.append(template.opening(row));
    List<@Nullable String> group = row.groupValues();
    for (int i = 0; i < template.fields.length; i++) {
      appendText(group.get(i), json.append(template.fields[i]));
    }
    json.append("},\"values\":{");
    List<@Nullable Number> values = row.values();
    for (int i = 0; i < template.columns.length; i++) {
      appendNumber(values.get(i), json.append(template.columns[i]));
    }
    json.append("},\"final\":").append(row.isFinal() || row.isWithdrawal());
    if (row.revision() > 0) {
      json.append(",\"revision\":").append(row.revision());
      json.append(row.isWithdrawal() ? ",\"withdrawn\":true" : "");
    }
    json.append(row.partial() ? ",\"partial\":true" : "");
    if (row.reason() != null) {
      appendText(row.reason(), json.append(",\"reason\":"));
    }
    json.append('}');
  }

  /**
   * Appends what identifies the row: its metric, window and group. Under a ranking the group has
   * only the {@code per} fields, and {@code level} (all the group's fields) and {@code rank}
   * follow.
   */
  public void appendKey(Row row, StringBuilder json) {
    Template template = templateOf(row.shape());
    json.append(template.opening(row));
    for (int i = 0; i < template.keyFields.length; i++) {
      appendText(row.groupValues().get(template.keyIndexes[i]), json.append(template.keyFields[i]));
    }
    json.append('}');
    if (row.shape().ranked()) {
      appendNumber(row.value(Row.RANK), json.append(template.level));
    }
    json.append('}');
  }

  /** A window's edge as rows spell it, with its offset in the zone. */
  public static String time(long millis, ZoneId zone) {
    return TIME.format(Instant.ofEpochMilli(millis).atZone(zone));
  }

  @SuppressWarnings("ReferenceEquality") // a shortcut past the map
  private Template templateOf(Row.Shape shape) {
    if (latest == null || latest.shape != shape) {
      latest = templates.computeIfAbsent(shape, Template::new);
      latest.shape = shape;
    }
    return latest;
  }

  private static StringBuilder appendText(@Nullable String text, StringBuilder json) {
    if (text == null) {
      return json.append("null");
    }
    JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
    return json.append('"');
  }

  private static void appendNumber(@Nullable Number number, StringBuilder json) {
    if (number == null) {
      json.append("null");
    } else if (number instanceof BigDecimal decimal) {
      // The scale of a sum depends on the order of merging; the text must not.
      json.append(decimal.stripTrailingZeros().toPlainString());
    } else {
      json.append(number.longValue());
    }
  }

  private static final class Template {
    private final String[] fields;
    private final String[] columns;
    private final String[] keyFields;
    private final int[] keyIndexes;
    private final String level;
    private Row.Shape shape;
    private long startMillis;
    private long endMillis;
    private String opening = "";

    Template(Row.Shape shape) {
      this.shape = shape;
      fields = members(shape.fields());
      columns = members(shape.columns());
      keyFields = members(shape.keyFields());
      keyIndexes = shape.keyFields().stream().mapToInt(shape.fields()::indexOf).toArray();
      List<StringBuilder> names =
          shape.fields().stream().map(field -> appendText(field, new StringBuilder())).toList();
      level = ",\"level\":[" + String.join(",", names) + "],\"rank\":";
    }

    String opening(Row row) {
      if (row.windowStartMillis() != startMillis || row.windowEndMillis() != endMillis) {
        startMillis = row.windowStartMillis();
        endMillis = row.windowEndMillis();
        opening =
            appendText(shape.metric(), new StringBuilder("{\"metric\":"))
                .append(",\"window_start\":\"")
                .append(time(startMillis, shape.zone()))
                .append("\",\"window_end\":\"")
                .append(time(endMillis, shape.zone()))
                .append("\",\"group\":{")
                .toString();
      }
      return opening;
    }

    private static String[] members(List<String> names) {
      String[] members = new String[names.size()];
      for (int i = 0; i < members.length; i++) {
        members[i] = appendText(names.get(i), new StringBuilder(i == 0 ? "" : ",")) + ":";
      }
      return members;
    }
  }
}
