package io.headcount.job.connector.format.parquet;

import static io.headcount.job.connector.format.parquet.PageValues.length;
import static io.headcount.job.connector.format.parquet.PageValues.start;

import io.headcount.job.connector.format.typed.BlockColumn;
import io.headcount.job.connector.format.typed.RowWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/** What a column's values mean, by its logical type or else the older converted type. */
final class ParquetValues {
  private static final long NANOS = 1_000_000_000;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private enum Meaning {
    INTEGER,
    UNSIGNED_INT,
    UNSIGNED_LONG,
    DECIMAL,
    TIMESTAMP,
    LOCAL_TIMESTAMP,
    TIME,
    DATE,
    BOOLEAN,
    FLOAT,
    DOUBLE,
    TEXT,
    BINARY,
    WIDE_DECIMAL,
    UUID,
    INT96
  }

  private final Meaning meaning;
  private final int scale;
  private final long perSecond;

  ParquetValues(SchemaElement column) {
    LogicalType logical = column.isSetLogicalType() ? column.logicalType : new LogicalType();
    String old = column.isSetConverted_type() ? column.converted_type.name() : "";
    meaning =
        switch (column.type) {
          case BOOLEAN -> Meaning.BOOLEAN;
          case FLOAT -> Meaning.FLOAT;
          case DOUBLE -> Meaning.DOUBLE;
          case INT32, INT64 -> ofNumbers(column, logical, old);
          case INT96 -> Meaning.INT96;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBytes(column, logical, old);
        };
    scale = logical.isSetDECIMAL() ? logical.getDECIMAL().scale : column.scale;
    if (logical.isSetTIMESTAMP() || logical.isSetTIME()) {
      perSecond =
          perSecond(logical.isSetTIME() ? logical.getTIME().unit : logical.getTIMESTAMP().unit);
    } else {
      perSecond = old.endsWith("MILLIS") ? 1_000 : 1_000_000;
    }
  }

  /** Hands on a raw value of {@link PageValues}. Kept small, so that the commonest cost no call. */
  void write(long raw, byte[] bytes, RowWriter out) {
    if (meaning == Meaning.INTEGER) {
      out.integer(raw);
    } else if (meaning == Meaning.TEXT) {
      out.text(bytes, start(raw), length(raw));
    } else {
      writeOther(raw, bytes, out);
    }
  }

  boolean isText() {
    return meaning == Meaning.TEXT;
  }

  /** Whether {@link #writeBulk} serves. */
  boolean isBulk() {
    return meaning == Meaning.INTEGER
        || meaning == Meaning.TIMESTAMP
        || meaning == Meaning.LOCAL_TIMESTAMP;
  }

  void writeBulk(long[] raws, int from, BlockColumn out) {
    if (meaning == Meaning.INTEGER) {
      out.integers(raws, from);
    } else {
      out.timestamps(raws, from, perSecond, meaning == Meaning.TIMESTAMP);
    }
  }

  private void writeOther(long raw, byte[] bytes, RowWriter out) {
    switch (meaning) {
      case UNSIGNED_INT -> out.integer(raw & 0xffffffffL);
      case UNSIGNED_LONG -> out.unsigned(raw);
      case DECIMAL -> out.decimal(raw, scale);
      case TIMESTAMP -> out.timestamp(raw, perSecond, true);
      case LOCAL_TIMESTAMP -> out.timestamp(raw, perSecond, false);
      case TIME -> out.timeOfDay(raw, perSecond);
      case DATE -> out.date(Math.toIntExact(raw));
      case BOOLEAN -> out.bool(raw != 0);
      case FLOAT -> out.real(Float.intBitsToFloat((int) raw), true);
      case DOUBLE -> out.real(Double.longBitsToDouble(raw), false);
      case WIDE_DECIMAL -> out.decimal(bytes, start(raw), length(raw), scale);
      case UUID -> out.uuid(bytes, start(raw));
      case INT96 -> int96(ByteBuffer.wrap(bytes, start(raw), length(raw)), out);
      default -> out.binary(bytes, start(raw), length(raw));
    }
  }

  private static Meaning ofNumbers(SchemaElement column, LogicalType logical, String old) {
    if (isDecimal(column, logical)) {
      return Meaning.DECIMAL;
    }
    if (logical.isSetTIMESTAMP() || old.startsWith("TIMESTAMP_")) {
      boolean inUtc = !logical.isSetTIMESTAMP() || logical.getTIMESTAMP().isAdjustedToUTC;
      return inUtc ? Meaning.TIMESTAMP : Meaning.LOCAL_TIMESTAMP;
    }
    if (logical.isSetTIME() || old.startsWith("TIME_")) {
      return Meaning.TIME;
    }
    if (logical.isSetDATE() || old.equals("DATE")) {
      return Meaning.DATE;
    }
    if (logical.isSetINTEGER() ? !logical.getINTEGER().isSigned : old.startsWith("UINT_")) {
      return column.type == Type.INT64 ? Meaning.UNSIGNED_LONG : Meaning.UNSIGNED_INT;
    }
    return Meaning.INTEGER;
  }

  private static Meaning ofBytes(SchemaElement column, LogicalType logical, String old) {
    if (isDecimal(column, logical)) {
      return Meaning.WIDE_DECIMAL;
    }
    if (logical.isSetUUID()
        && column.type == Type.FIXED_LEN_BYTE_ARRAY
        && column.type_length == 16) {
      return Meaning.UUID;
    }
    boolean isText = logical.isSetSTRING() || logical.isSetENUM() || logical.isSetJSON();
    return isText || old.matches("UTF8|ENUM|JSON") ? Meaning.TEXT : Meaning.BINARY;
  }

  /** Spark's and Hive's timestamp: the nanoseconds of a day in UTC, and the Julian day. */
  private static void int96(ByteBuffer bytes, RowWriter out) {
    long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
    long second = (bytes.getInt() - JULIAN_DAY_OF_1970) * 86_400 + Math.floorDiv(nanos, NANOS);
    out.instant(second, Math.floorMod(nanos, NANOS), true);
  }

  private static boolean isDecimal(SchemaElement column, LogicalType logical) {
    return logical.isSetDECIMAL() || column.converted_type == ConvertedType.DECIMAL;
  }

  private static long perSecond(TimeUnit unit) {
    return unit.isSetMILLIS() ? 1_000 : unit.isSetMICROS() ? 1_000_000 : NANOS;
  }
}
