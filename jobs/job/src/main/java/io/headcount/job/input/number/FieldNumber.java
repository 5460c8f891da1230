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
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One field of the current record as an exact number. Plain numbers cost no allocation. */
public final class FieldNumber {
  /** The digits that always fit a long. */
  static final int SMALL_DIGITS = 18;

  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(?=\\.?\\d)(\\d*+)\\.?(\\d*+)(?:[eE][+-]?(\\d++))?");
  private static final BigInteger LARGEST_EXPONENT = BigInteger.valueOf(Limits.NUMBER_EXPONENT);
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");
  private static final long[] POWERS =
      LongStream.iterate(1, power -> 10 * power).limit(SMALL_DIGITS).toArray();

  private final String path;
  private final int slot;
  private final DecimalMark mark;

  private boolean isSmall;
  private long unscaled;
  private int scale;
  private @Nullable BigDecimal large;

  private boolean sawDecimalComma;
  private boolean sawPointBeforeThree;
  private boolean warned;

  public FieldNumber(String path, int slot, DecimalMark mark) {
    this.path = path;
    this.slot = slot;
    this.mark = mark;
  }

  /**
   * Takes the field's value from a record; text that is no number is null.
   *
   * @return a warning, the first time that the field may not have been read as it was meant
   */
  public @Nullable String read(Values values) throws BadRecord {
    int kind = values.kind(slot);
    isSmall = false;
    large = null;
    if (kind != Values.TEXT && kind != Values.LITERAL) {
      return null;
    }
    DecimalMark spelling = kind == Values.TEXT ? mark : DecimalMark.POINT;
    isSmall = readSmall(values.bytes(slot), values.start(slot), values.end(slot), spelling);
    if (!isSmall) {
      String written = Bytes.text(values.bytes(slot), values.start(slot), values.end(slot));
      if (!DIGIT.matcher(written).find()) {
        return null;
      }
      large = readLarge(written, values, spelling);
    }
    return warned ? null : warning(values);
  }

  private @Nullable String warning(Values values) {
    warned = isNull() || (sawDecimalComma && sawPointBeforeThree);
    if (!warned) {
      return null;
    }
    return isNull()
        ? path + " is " + values.quote(slot) + ", which is no plain number and counts as null"
        : path
            + " has decimal commas, and also values like 1.234 whose point was read as decimal;"
            + " set input.decimal to \",\" if it marks thousands";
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

  private boolean readSmall(byte[] bytes, int from, int to, DecimalMark spelling) {
    if (from == to || to - from > SMALL_DIGITS + 2) {
      return false;
    }
    int first = bytes[from] == '-' ? from + 1 : from;
    int point = Bytes.afterDigits(bytes, first, to);
    long digits = Bytes.digits(bytes, first, point);
    scale = Math.max(to - point - 1, 0);
    if (digits >= 0 && point < to) {
      long fraction = Bytes.digits(bytes, point + 1, to);
      if (fraction < 0 || to - first > SMALL_DIGITS + 1 || !isDecimalMark(bytes[point], spelling)) {
        return false;
      }
      digits = digits * POWERS[scale] + fraction;
    }
    unscaled = first == from ? digits : -digits;
    return digits >= 0;
  }

  /** Unless the job says which it is, a mark before three digits might group thousands. */
  private boolean isDecimalMark(int sign, DecimalMark spelling) {
    if (spelling != DecimalMark.UNSTATED) {
      return sign == (spelling == DecimalMark.POINT ? '.' : ',');
    }
    boolean comma = sign == ',' && scale != 3;
    sawDecimalComma |= comma;
    sawPointBeforeThree |= sign == '.' && scale == 3;
    return comma || sign == '.';
  }

  private @Nullable BigDecimal readLarge(String written, Values values, DecimalMark spelling)
      throws BadRecord {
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
