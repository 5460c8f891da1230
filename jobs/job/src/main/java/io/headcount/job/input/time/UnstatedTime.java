package io.headcount.job.input.time;

import io.headcount.job.input.record.Bytes;
import java.math.BigDecimal;
import java.time.ZoneId;

/** The times that need no format: ISO 8601, and epoch numbers whose size tells their unit. */
final class UnstatedTime implements TimeParser {
  private final CommonIsoTime common;
  private final RareIsoTime rare;

  UnstatedTime(ZoneId zone) {
    common = new CommonIsoTime(zone);
    rare = new RareIsoTime(zone);
  }

  @Override
  public long millis(byte[] bytes, int from, int to) {
    int point = Bytes.afterDigits(bytes, from, to);
    int digits = point - from;
    if (digits > 4 && digits < 20 && bytes[from] != '0' && EpochUnit.isPlain(bytes, point, to)) {
      return EpochUnit.ofDigits(digits).plainMillis(bytes, from, point, to);
    }
    long millis = common.millis(bytes, from, to);
    return millis != CommonIsoTime.OTHER ? millis : unusual(bytes, from, to);
  }

  private long unusual(byte[] bytes, int from, int to) {
    if (!EpochUnit.isNumber(bytes, from, to)) {
      return rare.millis(Bytes.text(bytes, from, to));
    }
    BigDecimal number = new BigDecimal(Bytes.text(bytes, from, to));
    int digits = number.signum() > 0 ? number.precision() - number.scale() : 0;
    return EpochUnit.ofDigits(digits).millis(number);
  }
}
