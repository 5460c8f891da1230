package io.headcount.druid;

import io.headcount.state.IdSet;
import org.apache.druid.query.aggregation.ObjectAggregateCombiner;
import org.apache.druid.segment.ColumnValueSelector;

/** Rolls up rows with equal dimensions when segments are merged. */
@SuppressWarnings("rawtypes") // Druid's signatures.
final class UnionCombiner extends ObjectAggregateCombiner<IdSet> {

  private IdSet union = new IdSet();

  @Override
  public void reset(ColumnValueSelector row) {
    union = new IdSet();
    fold(row);
  }

  @Override
  public void fold(ColumnValueSelector row) {
    union.addAll(IdSetJson.read(row.getObject()));
  }

  @Override
  public IdSet getObject() {
    return union;
  }

  @Override
  public Class<IdSet> classOfObject() {
    return IdSet.class;
  }
}
