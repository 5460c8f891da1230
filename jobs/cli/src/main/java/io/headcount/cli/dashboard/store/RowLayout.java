package io.headcount.cli.dashboard.store;

import io.headcount.api.Metric;
import io.headcount.api.Retention;
import io.headcount.api.Top;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a metric's rows look like.
 *
 * @param index the metric's place in the job
 * @param levels the fields of a stored row's group, for each level of totals; the finest is first
 */
public record RowLayout(int index, Metric<?> metric, List<List<String>> levels) {
  private static final List<String> PERIOD = List.of(Retention.PERIOD);

  static RowLayout of(int index, Metric<?> metric) {
    Metric.Overlap<?> overlap = metric.overlap();
    List<String> added =
        overlap != null
            ? overlap.pairFields()
            : metric.retention() != null && metric.top() != null ? PERIOD : List.of();
    List<List<String>> levels =
        metric.totals().levels(List.copyOf(metric.by().keySet())).stream()
            .map(level -> joined(level, added))
            .toList();
    return new RowLayout(index, metric, levels);
  }

  /** Whether it is a cohort table. Its periods are stored apart from its groups. */
  public boolean isTriangle() {
    return metric.retention() != null && metric.top() == null;
  }

  /** The fields of a group as the job writes it. */
  public List<String> writtenFields(int level) {
    return isTriangle() ? joined(levels.get(level), PERIOD) : levels.get(level);
  }

  /** The fields that have a ranking each. */
  public List<String> per() {
    Top top = metric.top();
    if (top == null) {
      return List.of();
    }
    return metric.retention() == null ? top.per() : joined(top.per(), PERIOD);
  }

  /** The fields that, with the rank or period, tell a row from others of its window and level. */
  public List<String> keyFields(int level) {
    List<String> fields = levels.get(level);
    return metric.top() == null ? fields : fields.stream().filter(per()::contains).toList();
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
