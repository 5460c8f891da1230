package io.headcount.druid;

import io.headcount.state.IdSet;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.druid.query.aggregation.BufferAggregator;
import org.apache.druid.segment.BaseObjectColumnValueSelector;

/**
 * The unions of a groupBy or topN query, on the heap under their place in Druid's buffer. Druid's
 * parallel combiner writes and reads one instance from two threads.
 */
final class UnionBufferAggregator implements BufferAggregator {

  private final BaseObjectColumnValueSelector<?> input;
  private final IdentityHashMap<ByteBuffer, Map<Integer, IdSet>> unions = new IdentityHashMap<>();

  UnionBufferAggregator(BaseObjectColumnValueSelector<?> input) {
    this.input = input;
  }

  @Override
  public synchronized void init(ByteBuffer buffer, int position) {
    unionsIn(buffer).put(position, new IdSet());
  }

  @Override
  public synchronized void aggregate(ByteBuffer buffer, int position) {
    union(buffer, position).addAll(IdSetJson.read(input.getObject()));
  }

  @Override
  public synchronized IdSet get(ByteBuffer buffer, int position) {
    return union(buffer, position).copy();
  }

  @Override
  public synchronized long getLong(ByteBuffer buffer, int position) {
    return union(buffer, position).size();
  }

  @Override
  public float getFloat(ByteBuffer buffer, int position) {
    return (float) getLong(buffer, position);
  }

  @Override
  public synchronized void relocate(int from, int to, ByteBuffer oldBuffer, ByteBuffer newBuffer) {
    IdSet moved = union(oldBuffer, from);
    unionsIn(oldBuffer).remove(from);
    unionsIn(newBuffer).put(to, moved);
  }

  /** Druid also calls this after a spill, and goes on using the instance. */
  @Override
  public synchronized void close() {
    unions.clear();
  }

  private Map<Integer, IdSet> unionsIn(ByteBuffer buffer) {
    return unions.computeIfAbsent(buffer, unused -> new HashMap<>());
  }

  private IdSet union(ByteBuffer buffer, int position) {
    IdSet union = unionsIn(buffer).get(position);
    if (union == null) {
      throw new IllegalStateException("no id set was started at position " + position);
    }
    return union;
  }
}
