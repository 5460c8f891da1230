package io.headcount.job.input.number;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.job.input.Event;
import io.headcount.job.input.Fields;
import io.headcount.job.input.Records;
import io.headcount.job.input.record.Reason;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldNumberTest {
  private final Fields fields = new Fields();
  private final int amount = fields.numberSlot("amount");

  private Records records(String mark) {
    String decimal = mark == null ? "" : "\ndecimal: '" + mark + "'";
    return new Records("id: id\ntime: ts" + decimal, "UTC", fields);
  }

  private static String record(String json) {
    return "{\"ts\":1740825015,\"amount\":" + json + "}";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          12.50        |   | 12.50
          " +.5 "      |   | 0.5
          -1e3         |   | -1E+3
          1.234        |   | 1.234
          11,77        |   | 11.77
          -0,125       |   | -0.125
          1234,567     |   | 1234.567
          1.234,5      |   | 1234.5
          1,234.5      |   | 1234.5
          1,234,567    |   | 1234567
          12,34,567    |   | 1234567
          1 234,5      |   | 1234.5
          1'234.5      |   | 1234.5
          1,234        | . | 1234
          1,234        | , | 1.234
          1.234        | , | 1234
          """)
  void readsText(String text, String mark, BigDecimal expected) {
    assertThat(records(mark).good(record('"' + text + '"')).number(amount)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"null", "true", "[1]", "\"\"", "\"-\"", "\".\"", "\"n/a\"", "\"NaN\"", "\"1e\""})
  void whatIsNoNumberIsNull(String json) {
    Event event = records(null).good(record(json));
    assertThat(event.number(amount)).isNull();
    assertThat(event.compareNumber(amount, new NumberConstant(BigDecimal.ONE)))
        .isEqualTo(Event.NO_NUMBER);
  }

  @Test
  void aDoubtfulCommaRejectsTheRecord() {
    assertThat(records(null).bad(Reason.BAD_NUMBER, record("\"1,234\"")))
        .contains("amount", "1,234", "input.decimal");
    records(".").bad(Reason.BAD_NUMBER, record("\"11,77\""));
    records(",").bad(Reason.BAD_NUMBER, record("\"11.77\""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"$5", "5 kg", "(3.25)", "3.25-", "\uff15"})
  void aDecoratedNumberIsNullWithOneWarning(String text) {
    Records records = records(null);
    assertThat(records.good(record("\"n/a\"")).warnings()).isNull();
    Event event = records.good(record('"' + text + '"'));
    assertThat(event.number(amount)).isNull();
    assertThat(event.warnings().get("amount")).contains("offset 0", text, "counts as null");
    assertThat(records.good(record('"' + text + '"')).warnings()).isNull();
  }

  @Test
  void aPointThatMayMarkThousandsAmongDecimalCommasIsAWarning() {
    Records records = records(null);
    assertThat(records.good(record("\"1.234\"")).warnings()).isNull();
    assertThat(records.good(record("\"11,77\"")).warnings().get("amount"))
        .contains("input.decimal");
  }

  @Test
  void aJsonNumberAlwaysHasAPoint() {
    assertThat(records(",").good(record("1.234")).number(amount)).isEqualTo("1.234");
  }

  @Test
  void digitsAndExponentAreLimited() {
    Records records = records(null);
    assertThat(records.good(record("9".repeat(100) + "e-400")).number(amount)).isPositive();
    for (String huge : List.of("1e401", "1e-99999999999", "9".repeat(101), "9".repeat(2_000_000))) {
      records.bad(Reason.TOO_LARGE, record(huge));
    }
  }

  @Test
  void comparesAsBigDecimalDoes() {
    Records records = records(null);
    Random random = new Random(7);
    for (int round = 0; round < 10_000; round++) {
      BigDecimal value = number(random);
      BigDecimal constant =
          switch (round % 3) {
            case 0 -> value;
            case 1 -> value.add(number(random).movePointLeft(30));
            default -> number(random);
          };
      Event event = records.good(record(value.toPlainString()));
      assertThat(event.number(amount)).isEqualByComparingTo(value);
      assertThat(event.compareNumber(amount, new NumberConstant(constant)))
          .as("%s with %s", value, constant)
          .isEqualTo(value.compareTo(constant));
    }
  }

  private static BigDecimal number(Random random) {
    BigDecimal number =
        new BigDecimal(new BigInteger(random.nextInt(70), random), random.nextInt(22) - 2);
    return random.nextBoolean() ? number : number.negate();
  }
}
