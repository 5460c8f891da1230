package io.headcount.api;

import java.io.Serializable;
import java.math.BigDecimal;

/** One result in each row of a metric. */
public sealed interface Column<T> extends Serializable {
  String name();

  /** What is made of a field's values. Each skips nulls and gives null over nothing. */
  enum Function {
    SUM,
    MIN,
    MAX,
    AVG
  }

  /** The number of distinct ids in a set. */
  record Count<T>(String name, SetExpr set) implements Column<T> {}

  /** The number of events in {@code ids} or a {@code where} set. */
  record Events<T>(String name, SetExpr.Named set) implements Column<T> {}

  /** A function of a field over the events in {@code ids} or a {@code where} set. */
  record Aggregate<T>(
      String name, Function function, String field, Field<T, BigDecimal> value, SetExpr.Named set)
      implements Column<T> {}

  /** Arithmetic over earlier columns. */
  record Computed<T>(String name, Formula formula) implements Column<T> {}
}
