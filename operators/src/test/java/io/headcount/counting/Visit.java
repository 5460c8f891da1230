package io.headcount.counting;

import java.math.BigDecimal;
import java.util.List;

/** An event for tests. Any of the texts and the amount may be null. */
record Visit(
    long timeMillis, List<Long> ids, String page, String city, int kind, BigDecimal amount) {
  static Visit of(String page, long id, long timeMillis) {
    return new Visit(timeMillis, List.of(id), page, null, 0, null);
  }

  String field(String name) {
    return name.equals("page") ? page : city;
  }
}
