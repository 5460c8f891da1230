package io.headcount.internal.merge;

import io.headcount.api.Row;
import io.headcount.api.Top;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.wire.GroupKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The best rows of one window so far, in a bounded heap for each level and {@code per} value. A
 * tombstone ranks after every other row, and so withdraws the rank that its group might have held.
 */
final class Rankings {
  private static final Comparator<@Nullable String> TEXTS =
      Comparator.nullsLast(GroupKey.BY_CODE_POINT);

  private final Top top;
  private final Comparator<Row> order;
  private final Map<Key, PriorityQueue<Row>> heaps = new HashMap<>();
  private int size;

  private record Key(List<String> fields, List<@Nullable String> per) {}

  Rankings(Plan plan) {
    top = Objects.requireNonNull(plan.metric().top());
    Comparator<Row> rows = Comparator.comparing(Row::isTombstone);
    for (Top.Order by : top.order()) {
      int column = plan.metric().columnNames().indexOf(by.column());
      Comparator<Number> ascending = Rankings::compareNumbers;
      Comparator<@Nullable Number> values =
          Comparator.nullsLast(by.descending() ? ascending.reversed() : ascending);
      rows =
          rows.thenComparing(
              (a, b) -> values.compare(a.values().get(column), b.values().get(column)));
    }
    order = rows.thenComparing(Rankings::compareGroups);
  }

  /** The values of the fields that identify a row, in the order of its fields. */
  static List<@Nullable String> keyValues(Row row) {
    Row.Shape shape = row.shape();
    if (shape.keyFields().size() == shape.fields().size()) {
      return row.groupValues();
    }
    List<@Nullable String> values = new ArrayList<>(shape.keyFields().size());
    shape.keyFields().forEach(f -> values.add(row.groupValues().get(shape.fields().indexOf(f))));
    return values;
  }

  void offer(Row row) {
    PriorityQueue<Row> worstFirst =
        heaps.computeIfAbsent(
            new Key(row.shape().fields(), keyValues(row)),
            key -> new PriorityQueue<>(order.reversed()));
    if (worstFirst.size() < top.offset() + top.n()) {
      worstFirst.add(row);
      size++;
    } else if (order.compare(row, worstFirst.element()) < 0) {
      worstFirst.remove();
      worstFirst.add(row);
    }
  }

  int size() {
    return size;
  }

  /** Gives each ranking's rows, best first and from the first rank, and forgets them. */
  void drain(Consumer<List<Row>> out) {
    heaps.values().forEach(heap -> out.accept(heap.stream().sorted(order).toList()));
    heaps.clear();
    size = 0;
  }

  private static int compareNumbers(Number a, Number b) {
    return a instanceof Long x && b instanceof Long y
        ? x.compareTo(y)
        : Columns.decimal(a).compareTo(Columns.decimal(b));
  }

  private static int compareGroups(Row a, Row b) {
    int result = 0;
    for (int i = 0; result == 0 && i < a.groupValues().size(); i++) {
      result = TEXTS.compare(a.groupValues().get(i), b.groupValues().get(i));
    }
    return result;
  }
}
