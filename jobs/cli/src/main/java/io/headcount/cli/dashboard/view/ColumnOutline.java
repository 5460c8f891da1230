package io.headcount.cli.dashboard.view;

import io.headcount.api.Column;
import io.headcount.api.Formula;
import io.headcount.api.Metric;
import io.headcount.api.SetExpr;
import java.util.List;
import java.util.Locale;

/**
 * How to show a column.
 *
 * @param kind {@code count} (whole), {@code amount} (shown in full), {@code quotient} (rounded) or
 *     {@code share} (a percentage)
 * @param about a few words on what it holds
 */
public record ColumnOutline(String name, String kind, String about) {
  private static final List<ColumnOutline> OVERLAP =
      List.of(
          new ColumnOutline("left", "count", "Ids in the first"),
          new ColumnOutline("right", "count", "Ids in the second"),
          new ColumnOutline("both", "count", "Ids in both"),
          new ColumnOutline("either", "count", "Ids in either"),
          new ColumnOutline("jaccard", "share", "Ids in both as a share of those in either"));

  static List<ColumnOutline> of(Metric<?> metric) {
    return metric.overlap() != null
        ? OVERLAP
        : metric.columns().stream().map(column -> of(column, metric)).toList();
  }

  private static ColumnOutline of(Column<?> column, Metric<?> metric) {
    String name = column.name();
    if (column instanceof Column.Count<?> count) {
      return new ColumnOutline(name, "count", "distinct ids" + within(count.set()));
    }
    if (column instanceof Column.Events<?> events) {
      return new ColumnOutline(name, "count", "events" + within(events.set()));
    }
    if (column instanceof Column.Aggregate<?> aggregate) {
      String function = aggregate.function().name().toLowerCase(Locale.ROOT);
      return new ColumnOutline(
          name,
          aggregate.function() == Column.Function.AVG ? "quotient" : "amount",
          function + " of " + aggregate.field() + within(aggregate.set()));
    }
    Formula formula = ((Column.Computed<?>) column).formula();
    if (formula instanceof Formula.Binary ratio
        && ratio.operator() == Formula.Operator.DIVIDE
        && ratio.left() instanceof Formula.Reference part
        && ratio.right() instanceof Formula.Reference whole) {
      boolean share = countAlike(named(part, metric), named(whole, metric));
      return new ColumnOutline(
          name, share ? "share" : "quotient", part.name() + " / " + whole.name());
    }
    return new ColumnOutline(name, "quotient", "computed");
  }

  /** Ids over ids is a percentage, as is events over events. Events over ids is a rate. */
  private static boolean countAlike(Column<?> a, Column<?> b) {
    return (a instanceof Column.Count<?> && b instanceof Column.Count<?>)
        || (a instanceof Column.Events<?> && b instanceof Column.Events<?>);
  }

  private static Column<?> named(Formula.Reference reference, Metric<?> metric) {
    return metric.columns().get(metric.columnNames().indexOf(reference.name()));
  }

  private static String within(SetExpr set) {
    return set instanceof SetExpr.Named named && !named.equals(SetExpr.ids())
        ? " in " + named.name()
        : "";
  }
}
