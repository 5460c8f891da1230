package io.headcount.bench.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.jspecify.annotations.Nullable;

/** A stream of visits as the view {@code visits} of Flink SQL. */
public final class VisitTable {
  private VisitTable() {}

  /** The view's columns, as {@code CREATE TABLE} takes them. */
  public static String columns(Ids ids) {
    String idType = ids.isText() ? "STRING" : ids.fitsInt() ? "INT" : "BIGINT";
    return "event_time TIMESTAMP(3), user_id %s, page STRING, platform STRING, action_type STRING, price INT"
        .formatted(idType);
  }

  /** Generated visits know their page's number, which spares encoding its name. */
  public static void declare(
      StreamTableEnvironment tables, DataStream<Visit> visits, Traffic traffic, boolean generated) {
    String type = "ROW<" + columns(traffic.ids()) + ">";
    InternalTypeInfo<RowData> rows =
        InternalTypeInfo.of(LogicalTypeParser.parse(type, VisitTable.class.getClassLoader()));
    tables.createTemporaryView(
        "visits",
        visits.map(new ToRowData(traffic, generated), rows),
        Schema.newBuilder().watermark("event_time", "SOURCE_WATERMARK()").build());
  }

  /** Fills one reused row in SQL's internal form, with each generated name encoded only once. */
  private static final class ToRowData implements MapFunction<Visit, RowData> {
    private static final List<StringData> PLATFORMS = encode(Visit.PLATFORMS);
    private static final List<StringData> ACTIONS = encode(Visit.ACTIONS);
    private static List<StringData> pages = List.of();

    private final Ids ids;
    private final boolean numbered;
    private transient @Nullable GenericRowData row;

    /** Runs before the clock starts, in the JVM of the job. */
    ToRowData(Traffic traffic, boolean numbered) {
      this.numbered = numbered;
      ids = traffic.ids();
      encodePages(traffic);
    }

    private static void encodePages(Traffic traffic) {
      pages = encode(List.of(traffic.pages().names()));
    }

    private static List<StringData> encode(List<String> names) {
      return names.stream().map(name -> StringData.fromBytes(name.getBytes(UTF_8))).toList();
    }

    @Override
    public RowData map(Visit visit) {
      if (row == null) {
        row = new GenericRowData(6);
      }
      row.setField(0, TimestampData.fromEpochMillis(visit.millis));
      if (ids.isText()) {
        row.setField(1, StringData.fromString(visit.userText));
      } else if (ids.fitsInt()) {
        row.setField(1, (int) visit.user);
      } else {
        row.setField(1, visit.user);
      }
      row.setField(2, numbered ? pages.get(visit.pageNumber) : StringData.fromString(visit.page));
      row.setField(3, PLATFORMS.get(visit.platform));
      row.setField(4, ACTIONS.get(visit.action));
      row.setField(5, visit.price);
      return row;
    }
  }
}
