package io.headcount.internal.eval.overlap;

import io.headcount.api.Field;
import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.GroupKey;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.eval.kind.CountSink;
import io.headcount.internal.eval.kind.MetricKind;
import io.headcount.internal.eval.kind.ShardView;
import io.headcount.internal.eval.sets.GroupIndex;
import io.headcount.internal.eval.sets.GroupSets;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Program;
import io.headcount.state.IdSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Metrics that pair the values of a field: the ids of each value, and of each two together. */
public final class OverlapKind implements MetricKind {
  @Override
  public <T> Map<String, Field<T, String>> innerFields(Metric<T> metric) {
    Metric.Overlap<T> overlap = Objects.requireNonNull(metric.overlap());
    return Map.of(overlap.field(), overlap.value());
  }

  /** One more than the values that prove a group too wide to pair, since one may be null. */
  @Override
  public int maxInnerKeys() {
    return Metric.MAX_OVERLAP_VALUES + 2;
  }

  @Override
  public List<String> rowFields(Metric<?> metric) {
    return Objects.requireNonNull(metric.overlap()).pairFields();
  }

  @Override
  public int width(Program program) {
    return 1;
  }

  @Override
  public void check(Metric<?> metric) {
    MetricPlan.require(
        metric.columns().isEmpty(), "overlap takes the place of columns; give only one");
    for (String field : rowFields(metric)) {
      MetricPlan.require(
          !metric.by().containsKey(field),
          "overlap adds the field '%s', so it cannot also be in by".formatted(field));
    }
  }

  @Override
  public WindowCounter counter(ShardView shard) {
    return (window, sliceMillis, out) -> count(shard.groups(), window.sets(0), out);
  }

  @Override
  public Supplier<Table> tables(MetricPlan plan) {
    return () -> new Pairs(plan);
  }

  private record Outer(int level, List<@Nullable String> values) {}

  private record Value(String text, int group, IdSet ids) {}

  /**
   * A value's count goes under its group's key, and a pair's under that key plus the later value.
   * Of a group with too many values, one more than the limit are sent and no pairs, upon which
   * merge gives it up.
   */
  private static void count(GroupIndex groups, GroupSets ids, CountSink out) {
    KeyTable keys = groups.keys;
    Map<Outer, List<Value>> byOuter = new HashMap<>();
    for (int group = GroupIndex.BASE + 1; group < groups.size(); group++) {
      if (ids.get(group).isEmpty()) {
        continue;
      }
      List<@Nullable String> values = keys.values(group);
      String text = values.get(values.size() - 1);
      if (text != null) {
        Outer outer =
            new Outer(
                GroupKey.level(keys.array(), keys.offset(group)),
                values.subList(0, values.size() - 1));
        byOuter
            .computeIfAbsent(outer, key -> new ArrayList<>())
            .add(new Value(text, group, ids.get(group)));
      }
    }
    ByteWriter key = new ByteWriter();
    long[] count = new long[1];
    for (List<Value> values : byOuter.values()) {
      boolean pairs = values.size() <= Metric.MAX_OVERLAP_VALUES;
      values.sort(Comparator.comparing(Value::text, Row.TEXT_ORDER));
      for (int i = 0; i < Math.min(values.size(), Metric.MAX_OVERLAP_VALUES + 1); i++) {
        Value left = values.get(i);
        int offset = keys.offset(left.group);
        int length = keys.length(left.group);
        count[0] = left.ids.size();
        out.add(keys.array(), offset, length, GroupTally.NONE, count, 0);
        for (Value right : values.subList(i + 1, pairs ? values.size() : i + 1)) {
          count[0] = left.ids.intersectionSize(right.ids);
          if (count[0] > 0) {
            key.clear().bytes(keys.array(), offset, length).value(right.text);
            out.add(key.array(), 0, key.size(), GroupTally.NONE, count, 0);
          }
        }
      }
    }
  }
}
