package io.headcount.internal.eval.distinct;

import io.headcount.api.Windows;
import io.headcount.internal.eval.kind.MetricKind;
import io.headcount.internal.eval.kind.SetSource;
import io.headcount.internal.eval.kind.ShardView;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Node;
import java.util.List;
import java.util.function.Supplier;

/**
 * Metrics with columns: counts of set expressions, events, aggregates and formulas.
 *
 * @param sets the kinds of set beside stored sets, their combinations and look-backs
 */
public record DistinctKind(List<SetSource.Kind> sets) implements MetricKind {
  @Override
  public WindowCounter counter(ShardView shard) {
    return new DistinctCounter(shard.plan(), shard.reader(), new NodeValues(shard, sets));
  }

  @Override
  public boolean countsPairs(MetricPlan plan) {
    Windows windows = plan.metric().windows();
    return (windows.kind() == Windows.Kind.TUMBLE || windows.isAll())
        && plan.levels().size() == 1
        && plan.program().nodes().stream()
            .allMatch(node -> node instanceof Node.Stored stored && !stored.anywhere());
  }

  @Override
  public Supplier<Table> tables(MetricPlan plan) {
    ColumnValues columns = new ColumnValues(plan);
    return () -> columns.new GroupSums();
  }
}
