package io.headcount.job.input.number;

import io.headcount.job.input.record.BadRecord;
import io.headcount.job.input.record.Bytes;
import io.headcount.job.input.record.Limits;
import io.headcount.job.input.record.Reason;
import io.headcount.job.input.record.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One field of the current record as an exact number. Plain numbers cost no allocation. */
public final class FieldNumber {
  /** The digits that always fit a long. */
  static final int SMALL_DIGITS = 18;

  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(?=\\.?\\d)(\\d*+)\\.?(\\d*+)(?:[eE][+-]?(\\d++))?");
  private static final BigInteger LARGEST_EXPONENT = BigInteger.valueOf(Limits.NUMBER_EXPONENT);

  private final String path;
  private final int slot;
  private final DecimalMark mark;

  private boolean isSmall;
  private long unscaled;
  private int scale;
  private @Nullable BigDecimal large;

  public FieldNumber(String path, int slot, DecimalMark mark) {
    this.path = path;
    this.slot = slot;
    this.mark = mark;
  }

  /** Takes the field's value from a record; text that is no number is null. */
  public void read(Values values) throws BadRecord {
    int kind = values.kind(slot);
    isSmall = false;
    large = null;
    if (kind == Values.TEXT || kind == Values.LITERAL) {
      DecimalMark spelling = kind == Values.TEXT ? mark : DecimalMark.POINT;
      int point = spelling == DecimalMark.COMMA ? ',' : '.';
      isSmall = readSmall(values.bytes(slot), values.start(slot), values.end(slot), point);
      if (!isSmall) {
        large = readLarge(values, spelling);
      }
    }
  }

  public boolean isNull() {
    return !isSmall && large == null;
  }

  public @Nullable BigDecimal value() {
    return isSmall ? BigDecimal.valueOf(unscaled, scale) : large;
  }

  /** -1, 0 or 1 as this number, which is not null, is below, at or above the constant. */
  public int compareTo(NumberConstant constant) {
    return large == null
        ? Long.compare(2 * unscaled, constant.doubledAt(scale))
        : large.compareTo(constant.value());
  }

  private boolean readSmall(byte[] bytes, int from, int to, int point) {
    if (from == to || to - from > SMALL_DIGITS) {
      return false;
    }
    int first = bytes[from] == '-' ? from + 1 : from;
    int pointAt = -1;
    long digits = 0;
    for (int at = first; at < to; at++) {
      if (Bytes.isDigit(bytes[at])) {
        digits = 10 * digits + (bytes[at] - '0');
      } else if (bytes[at] == point && pointAt < 0) {
        pointAt = at;
      } else {
        return false;
      }
    }
    unscaled = first == from ? digits : -digits;
    scale = pointAt < 0 ? 0 : to - pointAt - 1;
    return to - first > (pointAt < 0 ? 0 : 1);
  }

  private @Nullable BigDecimal readLarge(Values values, DecimalMark spelling) throws BadRecord {
    String written = Bytes.text(values.bytes(slot), values.start(slot), values.end(slot));
    String text = NumberSpelling.plain(written, spelling);
    if (text == null) {
      throw new BadRecord(
          Reason.BAD_NUMBER,
          "%s is %s, whose %s; set input.decimal to \",\" or \".\""
              .formatted(
                  path,
                  values.quote(slot),
                  spelling == DecimalMark.UNSTATED
                      ? "comma may mark decimals or thousands"
                      : "marks do not fit the stated one"));
    }
    Matcher parts = PLAIN.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String exponent = parts.group(3) == null ? "0" : parts.group(3);
    if (parts.group(1).length() + parts.group(2).length() > Limits.NUMBER_DIGITS
        || exponent.length() > Limits.NUMBER_DIGITS
        || new BigInteger(exponent).compareTo(LARGEST_EXPONENT) > 0) {
      throw new BadRecord(
          Reason.TOO_LARGE,
          "%s is %s; a number may have %d digits and an exponent up to %d"
              .formatted(path, values.quote(slot), Limits.NUMBER_DIGITS, Limits.NUMBER_EXPONENT));
    }
    return new BigDecimal(text);
  }
}
