package io.headcount.job.connector.source.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.WantedFields;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Hands the named columns of Flink's rows to a {@link RowWriter}, and touches no others. */
final class ColumnWriters {
  private ColumnWriters() {}

  /** Writes a value in Flink's internal form for one type. */
  @FunctionalInterface
  interface ValueWriter {
    void write(Object value, RowWriter out);

    default void writeOrNull(@Nullable Object value, RowWriter out) {
      if (value == null) {
        out.nothing();
      } else {
        write(value, out);
      }
    }
  }

  private record NamedColumn(
      WantedFields wanted, byte[] name, BiConsumer<RowData, RowWriter> writer) {}

  /** Throws an {@link IllegalArgumentException} for a wanted column of a type with no reading. */
  static ValueWriter of(LogicalType type, WantedFields wanted) {
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> (value, out) -> text(((StringData) value).toBytes(), out);
      case BOOLEAN -> (value, out) -> out.bool((Boolean) value);
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          (value, out) -> out.integer(((Number) value).longValue());
      case FLOAT, DOUBLE ->
          (value, out) -> out.real(((Number) value).doubleValue(), value instanceof Float);
      case DECIMAL -> (value, out) -> decimal((DecimalData) value, out);
      case BINARY, VARBINARY ->
          (value, out) -> out.binary((byte[]) value, 0, ((byte[]) value).length);
      case DATE -> (value, out) -> out.date((Integer) value);
      case TIME_WITHOUT_TIME_ZONE -> (value, out) -> out.timeOfDay((Integer) value, 1_000);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> (value, out) -> time((TimestampData) value, false, out);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> (value, out) -> time((TimestampData) value, true, out);
      case ROW -> row((RowType) type, wanted);
      case ARRAY -> list(((ArrayType) type).getElementType(), wanted.elements());
      case MAP -> map((MapType) type, wanted.values());
      default ->
          throw new IllegalArgumentException(
              "the job reads a column of type %s; cast it in the query".formatted(type));
    };
  }

  @SuppressWarnings("ReferenceEquality") // NONE is a marker.
  private static ValueWriter row(RowType type, WantedFields wanted) {
    List<NamedColumn> columns = new ArrayList<>();
    for (int i = 0; i < type.getFieldCount(); i++) {
      String name = type.getFieldNames().get(i);
      WantedFields place = wanted.field(name);
      if (place != WantedFields.NONE) {
        columns.add(
            new NamedColumn(place, name.getBytes(UTF_8), column(type.getTypeAt(i), i, place)));
      }
    }
    return (value, out) -> {
      out.beginRecord();
      for (NamedColumn column : columns) {
        out.field(column.wanted, column.name);
        column.writer.accept((RowData) value, out);
      }
      out.endRecord();
    };
  }

  /** Flink's getter would box each id. */
  private static BiConsumer<RowData, RowWriter> column(
      LogicalType type, int index, WantedFields wanted) {
    if (type.isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT)) {
      boolean isLong = type.is(LogicalTypeRoot.BIGINT);
      return (row, out) -> {
        if (row.isNullAt(index)) {
          out.nothing();
        } else {
          out.integer(isLong ? row.getLong(index) : row.getInt(index));
        }
      };
    }
    RowData.FieldGetter getter = RowData.createFieldGetter(type, index);
    ValueWriter writer = of(type, wanted);
    return (row, out) -> writer.writeOrNull(getter.getFieldOrNull(row), out);
  }

  private static ValueWriter list(LogicalType type, WantedFields wanted) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type);
    ValueWriter elements = of(type, wanted);
    return (value, out) -> {
      ArrayData list = (ArrayData) value;
      out.begin(false);
      for (int i = 0; i < list.size(); i++) {
        elements.writeOrNull(getter.getElementOrNull(list, i), out);
      }
      out.end(false);
    };
  }

  private static ValueWriter map(MapType type, WantedFields wanted) {
    if (!type.getKeyType().getChildren().isEmpty()) {
      throw new IllegalArgumentException(
          "the job reads a map whose keys are of type %s; they must be single values"
              .formatted(type.getKeyType()));
    }
    ArrayData.ElementGetter keyAt = ArrayData.createElementGetter(type.getKeyType());
    ArrayData.ElementGetter valueAt = ArrayData.createElementGetter(type.getValueType());
    ValueWriter keys = of(type.getKeyType(), wanted);
    ValueWriter values = of(type.getValueType(), wanted);
    return (value, out) -> {
      MapData map = (MapData) value;
      ArrayData keyArray = map.keyArray();
      ArrayData valueArray = map.valueArray();
      out.begin(true);
      for (int i = 0; i < map.size(); i++) {
        out.key();
        keys.writeOrNull(keyAt.getElementOrNull(keyArray, i), out);
        values.writeOrNull(valueAt.getElementOrNull(valueArray, i), out);
      }
      out.end(true);
    };
  }

  private static void text(byte[] utf8, RowWriter out) {
    out.text(utf8, 0, utf8.length);
  }

  private static void decimal(DecimalData value, RowWriter out) {
    if (value.isCompact()) {
      out.decimal(value.toUnscaledLong(), value.scale());
    } else {
      byte[] unscaled = value.toUnscaledBytes();
      out.decimal(unscaled, 0, unscaled.length, value.scale());
    }
  }

  private static void time(TimestampData value, boolean inUtc, RowWriter out) {
    long millis = value.getMillisecond();
    long nanos = Math.floorMod(millis, 1_000) * 1_000_000L + value.getNanoOfMillisecond();
    out.instant(Math.floorDiv(millis, 1_000), nanos, inUtc);
  }
}
