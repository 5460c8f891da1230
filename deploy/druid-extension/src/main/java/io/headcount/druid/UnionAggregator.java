package io.headcount.druid;

import io.headcount.state.IdSet;
import org.apache.druid.query.aggregation.Aggregator;
import org.apache.druid.segment.BaseObjectColumnValueSelector;

/** One row's union during ingestion, when queries read it from other threads. */
final class UnionAggregator implements Aggregator {

  private static final int OWN_BYTES = 32;
  static final long EMPTY_BYTES = OWN_BYTES + new IdSet().heapBytes();

  private final BaseObjectColumnValueSelector<?> input;
  private final IdSet union = new IdSet();
  private long reportedBytes = EMPTY_BYTES;

  UnionAggregator(BaseObjectColumnValueSelector<?> input) {
    this.input = input;
  }

  @Override
  public void aggregate() {
    IdSet ids = IdSetJson.read(input.getObject());
    synchronized (this) {
      union.addAll(ids);
    }
  }

  /** Returns the heap's growth, which is what lets {@code maxBytesInMemory} start a persist. */
  @Override
  public long aggregateWithSize() {
    aggregate();
    synchronized (this) {
      long before = reportedBytes;
      reportedBytes = OWN_BYTES + union.heapBytes();
      return reportedBytes - before;
    }
  }

  @Override
  public synchronized IdSet get() {
    return union.copy();
  }

  @Override
  public synchronized long getLong() {
    return union.size();
  }

  @Override
  public float getFloat() {
    return (float) getLong();
  }

  /** Keeps the set: a query that began before a persist may still be reading this row. */
  @Override
  public void close() {}
}
