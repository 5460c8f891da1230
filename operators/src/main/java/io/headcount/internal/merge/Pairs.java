package io.headcount.internal.merge;

import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.wire.GroupKey;
import io.headcount.internal.wire.KeyTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/** Turns an overlap metric's merged counts of values and of pairs into rows. */
public final class Pairs {
  private Pairs() {}

  private record Key(int level, List<@Nullable String> values) {}

  /** Fails the job for good if a group has more values than can be paired. */
  public static void checkValues(Plan plan, int values) {
    if (values > Metric.MAX_OVERLAP_VALUES) {
      String field = plan.fields().get(plan.fields().size() - 1);
      throw new SuppressRestartsException(
          new IllegalStateException(
              ("metric '%s': overlap pairs at most %d values of '%s' in a group and window, but"
                      + " there are more. Narrow the metric with where, or group it with by")
                  .formatted(plan.name(), Metric.MAX_OVERLAP_VALUES, field)));
    }
  }

  static void rows(Plan plan, Sums sums, Step.Rows rows, Consumer<Row> out) {
    Map<Key, Long> singles = new HashMap<>();
    Map<Key, Integer> valuesInGroup = new HashMap<>();
    for (int group = 0; group < sums.keys.size(); group++) {
      Key key = keyOf(sums.keys, group);
      int size = key.values.size();
      if (size == plan.levels().get(key.level).fields().size()) {
        singles.put(key, sums.count(group, 0));
        checkValues(plan, valuesInGroup.merge(without(key, size - 1), 1, Integer::sum));
      }
    }
    for (int group = 0; group < sums.keys.size(); group++) {
      Key key = keyOf(sums.keys, group);
      Row.Shape shape = plan.levels().get(key.level).shape();
      int size = key.values.size();
      if (size == shape.fields().size()) {
        long left = Objects.requireNonNull(singles.get(without(key, size - 1)));
        long right = Objects.requireNonNull(singles.get(without(key, size - 2)));
        long both = sums.count(group, 0);
        long either = left + right - both;
        Number jaccard = Columns.quotient(BigDecimal.valueOf(both), BigDecimal.valueOf(either));
        @Nullable Number[] values = {left, right, both, either, jaccard};
        out.accept(rows.of(shape, key.values, Arrays.copyOf(values, shape.columns().size())));
      }
    }
  }

  private static Key keyOf(KeyTable keys, int group) {
    return new Key(
        GroupKey.level(keys.array(), keys.offset(group)),
        GroupKey.values(keys.array(), keys.offset(group), keys.length(group)));
  }

  private static Key without(Key key, int index) {
    List<@Nullable String> values = new ArrayList<>(key.values);
    values.remove(index);
    return new Key(key.level, values);
  }
}
