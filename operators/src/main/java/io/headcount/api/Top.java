package io.headcount.api;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the first {@code n} rows of each window after skipping {@code offset}. Each level of totals
 * and each combination of the {@code per} fields ranks apart. Ties fall to the group's values by
 * code point, and nulls come last.
 */
public record Top(int n, List<Order> order, List<String> per, int offset) implements Serializable {
  /** The most that {@code n + offset} may be. */
  public static final int MAX_ROWS = 100_000;

  /** A column to sort by. */
  public record Order(String column, boolean descending) implements Serializable {}

  public Top {
    if (n < 1 || offset < 0 || (long) n + offset > MAX_ROWS) {
      throw new IllegalArgumentException(
          "top needs n from 1, an offset from 0 and their sum at most %d, but got %d and %d"
              .formatted(MAX_ROWS, n, offset));
    }
    order = List.copyOf(order);
    per = List.copyOf(per);
  }

  public static Top of(int n) {
    return new Top(n, List.of(), List.of(), 0);
  }

  /** Sorts by this column, largest first, where the earlier ones tie. */
  public Top descending(String column) {
    return then(new Order(column, true));
  }

  /** Sorts by this column, smallest first, where the earlier ones tie. */
  public Top ascending(String column) {
    return then(new Order(column, false));
  }

  public Top per(String... fields) {
    return new Top(n, order, List.of(fields), offset);
  }

  public Top offset(int skipped) {
    return new Top(n, order, per, skipped);
  }

  private Top then(Order next) {
    return new Top(n, Stream.concat(order.stream(), Stream.of(next)).toList(), per, offset);
  }
}
