package io.headcount.job.connector.format.typed;

import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Reason;
import io.headcount.job.event.record.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes the typed values of a record, in the manner of a JSON generator, and keeps the named ones.
 * A value that is reached through records alone goes straight to its slot. A list, a map or a named
 * record is written out as JSON, in which the JSON parser finds any paths below it.
 *
 * <p>No method throws for a bad value, so that a format always reaches the end of the record.
 */
public final class RowWriter {
  /** Levels in a record. Protobuf has this limit of its own. */
  public static final int NESTING = 100;

  private static final int MOST_DECIMAL_BYTES = 64;
  private static final long NANOS = 1_000_000_000;
  private static final String HOLDER = "{\"" + WantedFields.HOLDER + "\":";
  private static final long FURTHEST_SECOND = 10_000_000_000_000_000L;

  private RowBuffer row = new RowBuffer();
  private TextBuffer text = row.text;
  private WantedFields place = WantedFields.NONE;
  private @Nullable BadRecord fault;
  private int rowStart;
  private int rowMark;
  private int start;

  /** Brackets that are open. At none, values go straight to their slots. */
  private int depth;

  private boolean needsComma;
  private boolean isKey;
  private Values inner = new Values(0);
  private int innerSlots;

  /** Counts a level of a record, which must not be the one past the limit. */
  public static int deeper(int depth) throws BadRecord {
    if (depth == NESTING) {
      throw new BadRecord(Reason.TOO_LARGE, "a record may nest " + depth + " levels deep");
    }
    return depth + 1;
  }

  public static BadRecord tooLarge() {
    return new BadRecord(
        Reason.TOO_LARGE, "a record may have " + (Limits.RECORD_BYTES >> 20) + " MB");
  }

  /** Starts a record at the end of a buffer. */
  @SuppressWarnings("ReferenceEquality") // Skips the collector's barrier on a needless store.
  void beginRow(RowBuffer into) {
    if (row != into) {
      row = into;
      text = into.text;
    }
    place = WantedFields.NONE;
    fault = null;
    rowStart = text.size;
    rowMark = into.mark();
    depth = 0;
    isKey = false;
  }

  /** Starts the members of an object, without its braces. */
  void beginBare(RowBuffer into) {
    beginRow(into);
    depth = 1;
  }

  /** Forgets all of this record. */
  public void restartRow() {
    row.truncate(rowMark, rowStart);
    beginRow(row);
  }

  void endRow() throws BadRecord {
    if (fault != null) {
      throw fault;
    }
  }

  /** The next value is this field of the open record. */
  public void field(WantedFields wanted, byte[] name) {
    if (depth == 0) {
      place = wanted;
    } else {
      key();
      text(name, 0, name.length);
    }
  }

  /** The next value, a scalar, is a key of the open map. */
  public void key() {
    isKey = true;
  }

  public void beginRecord() {
    if (depth > 0 || place.slot >= 0) {
      begin(true);
    }
  }

  public void endRecord() {
    if (depth > 0) {
      end(true);
    }
  }

  /** Opens a map, or else a list. */
  public void begin(boolean isMap) {
    if (depth == 0) {
      text.add(HOLDER);
    }
    beginValue(Values.ARRAY);
    text.add(isMap ? '{' : '[');
    needsComma = false;
    depth++;
  }

  public void end(boolean isMap) {
    text.add(isMap ? '}' : ']');
    depth--;
    endValue(isMap ? Values.OBJECT : Values.ARRAY);
    if (depth == 0 && fits(0) && !place.below.isEmpty()) {
      findBelow();
    }
  }

  public void nothing() {
    beginValue(Values.NULL);
    if (depth > 0) {
      text.add("null");
    }
    endValue(Values.NULL);
  }

  public void bool(boolean value) {
    word(Values.LITERAL, value ? "true" : "false");
  }

  public void integer(long value) {
    if (goesToSlot()) {
      row.addInteger(place.slot, value);
    } else {
      beginValue(Values.LITERAL);
      text.addInteger(value);
      endValue(Values.LITERAL);
    }
  }

  public void unsigned(long value) {
    if (value >= 0) {
      integer(value);
    } else {
      beginValue(Values.LITERAL);
      text.addUnsigned(value);
      endValue(Values.LITERAL);
    }
  }

  /** NaN and the infinities are text, since they are no numbers to compare or sum. */
  public void real(double value, boolean isFloat) {
    if (Double.isFinite(value)) {
      beginValue(Values.LITERAL);
      text.addReal(value, isFloat);
      endValue(Values.LITERAL);
    } else {
      word(Values.TEXT, Double.toString(value));
    }
  }

  public void decimal(long unscaled, int scale) {
    if (isDecimal(Long.BYTES, scale)) {
      beginValue(Values.LITERAL);
      text.addDecimal(unscaled, scale);
      endValue(Values.LITERAL);
    }
  }

  /** From its unscaled value in big-endian two's complement. */
  public void decimal(byte[] bytes, int offset, int length, int scale) {
    if (isDecimal(length, scale)) {
      BigInteger unscaled = new BigInteger(bytes, offset, length);
      if (unscaled.bitLength() < Long.SIZE) {
        decimal(unscaled.longValue(), scale);
      } else {
        word(Values.LITERAL, new BigDecimal(unscaled, scale).toPlainString());
      }
    }
  }

  public void text(byte[] utf8, int offset, int length) {
    int from = text.size;
    if (goesToSlot() && text.addShortAscii(utf8, offset, length)) {
      row.addText(place.slot, Values.TEXT, from);
      return;
    }
    int kind = ByteScan.isUtf8(utf8, offset, offset + length) ? Values.TEXT : Values.NOT_UTF8;
    spelled(kind, utf8, offset, length);
  }

  /** As base64, which is also how a bitmap of ids is read. */
  public void binary(byte[] bytes, int offset, int length) {
    if (fits(length)) {
      ByteBuffer encoded = Base64.getEncoder().encode(ByteBuffer.wrap(bytes, offset, length));
      spelled(Values.TEXT, encoded.array(), 0, encoded.limit());
    }
  }

  /** From its 16 bytes. */
  public void uuid(byte[] bytes, int offset) {
    ByteBuffer halves = ByteBuffer.wrap(bytes, offset, 16);
    word(Values.TEXT, new UUID(halves.getLong(), halves.getLong()).toString());
  }

  public void date(int epochDay) {
    beginValue(Values.TEXT);
    text.addDate(epochDay);
    endValue(RowBuffer.DATE);
  }

  /** From a count of units, of which a second has {@code perSecond}. */
  public void timeOfDay(long units, long perSecond) {
    beginValue(Values.TEXT);
    text.addTime(Math.floorDiv(units, perSecond), nanosOf(units, perSecond));
    endValue(Values.TEXT);
  }

  /** From a count of units since 1970. Unless in UTC, it is a reading of the job's local clock. */
  public void timestamp(long units, long perSecond, boolean inUtc) {
    long second = Math.floorDiv(units, perSecond);
    instant(second, (units - second * perSecond) * (NANOS / perSecond), inUtc);
  }

  public void instant(long epochSecond, long nanos, boolean inUtc) {
    if (epochSecond < -FURTHEST_SECOND
        || epochSecond > FURTHEST_SECOND
        || nanos < 0
        || nanos >= NANOS) {
      fault = new BadRecord(Reason.MALFORMED, "a timestamp is out of range");
    } else if (goesToSlot()) {
      row.addTime(place.slot, epochSecond, nanos, inUtc);
    } else {
      beginValue(Values.TEXT);
      text.addDateTime(epochSecond, (int) nanos);
      if (inUtc) {
        text.add('Z');
      }
      endValue(Values.TEXT);
    }
  }

  /** A value of any kind that is text already. */
  void spelled(int kind, byte[] bytes, int offset, int length) {
    if (kind == Values.NULL) {
      nothing();
    } else if (fits(length)) {
      beginValue(kind);
      if (depth > 0 && isQuoted(kind)) {
        text.addEscaped(bytes, offset, length);
      } else {
        text.add(bytes, offset, length);
      }
      endValue(kind);
    }
  }

  private boolean goesToSlot() {
    return depth == 0 && place.slot >= 0;
  }

  static int nanosOf(long units, long perSecond) {
    return (int) (Math.floorMod(units, perSecond) * (NANOS / perSecond));
  }

  private boolean isDecimal(int length, int scale) {
    if (length < 1 || length > MOST_DECIMAL_BYTES || Math.abs(scale) > Limits.NUMBER_EXPONENT) {
      fault =
          new BadRecord(
              Reason.MALFORMED, "a decimal has %d bytes and %d places".formatted(length, scale));
    }
    return fault == null;
  }

  /** Once a record is known to be bad, its text is dropped as it comes. */
  private boolean fits(int length) {
    if (length > Limits.RECORD_BYTES - (text.size - rowStart) && fault == null) {
      fault = tooLarge();
    }
    if (fault != null) {
      text.size = rowStart;
    }
    return fault == null;
  }

  private void word(int kind, String ascii) {
    beginValue(kind);
    text.add(ascii);
    endValue(kind);
  }

  private boolean isQuoted(int kind) {
    return isKey || kind == Values.TEXT || kind == Values.NOT_UTF8 || kind == RowBuffer.DATE;
  }

  private void beginValue(int kind) {
    if (depth == 0) {
      start = text.size;
    } else {
      beginInJson(kind);
    }
  }

  private void beginInJson(int kind) {
    if (fits(0) && needsComma) {
      text.add(',');
    }
    if (isQuoted(kind)) {
      text.add('"');
    }
  }

  private void endValue(int kind) {
    if (depth > 0) {
      endInJson(kind);
    } else if (place.slot >= 0) {
      row.addText(place.slot, kind, start);
    }
  }

  private void endInJson(int kind) {
    if (isQuoted(kind)) {
      text.add('"');
    }
    if (isKey) {
      text.add(':');
    }
    needsComma = !isKey;
    isKey = false;
  }

  private void findBelow() {
    if (innerSlots < place.below.size()) {
      innerSlots = place.below.size();
      inner = new Values(innerSlots);
    }
    text.add('}');
    inner.reset(text.bytes);
    try {
      place.inner().parse(text.bytes, start - HOLDER.length(), text.size, inner);
    } catch (BadRecord bad) {
      fault = bad;
      return;
    }
    for (int i = 0; i < place.below.size(); i++) {
      if (inner.kind(i) != Values.MISSING) {
        int from = text.size;
        if (!inner.isNull(i)) {
          text.add(inner.bytes(i), inner.start(i), inner.end(i) - inner.start(i));
        }
        row.addText(place.below.get(i).slot(), inner.kind(i), from);
      }
    }
  }
}
