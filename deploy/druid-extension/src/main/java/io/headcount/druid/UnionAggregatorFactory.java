package io.headcount.druid;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.headcount.state.IdSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.druid.error.InvalidInput;
import org.apache.druid.query.aggregation.AggregateCombiner;
import org.apache.druid.query.aggregation.Aggregator;
import org.apache.druid.query.aggregation.AggregatorAndSize;
import org.apache.druid.query.aggregation.AggregatorFactory;
import org.apache.druid.query.aggregation.BufferAggregator;
import org.apache.druid.query.cache.CacheKeyBuilder;
import org.apache.druid.segment.ColumnSelectorFactory;
import org.apache.druid.segment.column.ColumnType;
import org.jspecify.annotations.Nullable;

/** The {@code headcountUnion} aggregator: unions a column's sets, and finalizes to the count. */
final class UnionAggregatorFactory extends AggregatorFactory {

  /** Druid hands out cache type ids upward from zero; the text after this one settles a clash. */
  static final byte CACHE_TYPE = (byte) 0xFF;

  private final String name;
  private final String fieldName;
  private final boolean shouldFinalize;

  @JsonCreator
  UnionAggregatorFactory(
      @JsonProperty("name") @Nullable String name,
      @JsonProperty("fieldName") @Nullable String fieldName,
      @JsonProperty("shouldFinalize") @Nullable Boolean shouldFinalize) {
    if (name == null || fieldName == null) {
      throw InvalidInput.exception("headcountUnion needs a name and a fieldName");
    }
    this.name = name;
    this.fieldName = fieldName;
    this.shouldFinalize = shouldFinalize == null || shouldFinalize;
  }

  @Override
  @JsonProperty
  public String getName() {
    return name;
  }

  @JsonProperty
  String getFieldName() {
    return fieldName;
  }

  @JsonProperty
  boolean isShouldFinalize() {
    return shouldFinalize;
  }

  @Override
  public Aggregator factorize(ColumnSelectorFactory columns) {
    return new UnionAggregator(columns.makeColumnValueSelector(fieldName));
  }

  @Override
  public AggregatorAndSize factorizeWithSize(ColumnSelectorFactory columns) {
    return new AggregatorAndSize(factorize(columns), UnionAggregator.EMPTY_BYTES);
  }

  @Override
  public BufferAggregator factorizeBuffered(ColumnSelectorFactory columns) {
    return new UnionBufferAggregator(columns.makeColumnValueSelector(fieldName));
  }

  @Override
  public AggregateCombiner<IdSet> makeAggregateCombiner() {
    return new UnionCombiner();
  }

  /** Changes neither argument: a grand total, for one, starts from a row that is also returned. */
  @Override
  public IdSet combine(@Nullable Object left, @Nullable Object right) {
    return IdSet.union(IdSetJson.read(left), IdSetJson.read(right));
  }

  @Override
  public AggregatorFactory getCombiningFactory() {
    return new UnionAggregatorFactory(name, name, shouldFinalize);
  }

  @Override
  public AggregatorFactory withName(String newName) {
    return new UnionAggregatorFactory(newName, fieldName, shouldFinalize);
  }

  @Override
  public Comparator<IdSet> getComparator() {
    return IdSetSerde.BY_SIZE;
  }

  @Override
  public Object deserialize(@Nullable Object value) {
    return value instanceof Number ? value : IdSetJson.read(value);
  }

  @Override
  public Object finalizeComputation(@Nullable Object value) {
    if (value instanceof Number) {
      return value;
    }
    IdSet ids = IdSetJson.read(value);
    return shouldFinalize ? ids.size() : ids;
  }

  @Override
  public List<String> requiredFields() {
    return List.of(fieldName);
  }

  @Override
  public ColumnType getIntermediateType() {
    return IdSetSerde.TYPE;
  }

  @Override
  public ColumnType getResultType() {
    return shouldFinalize ? ColumnType.LONG : IdSetSerde.TYPE;
  }

  /** A set has no largest size, so it stays on the heap and the buffer holds only its place. */
  @Override
  public int getMaxIntermediateSize() {
    return Long.BYTES;
  }

  @Override
  public byte[] getCacheKey() {
    return new CacheKeyBuilder(CACHE_TYPE)
        .appendString("headcountUnion")
        .appendString(fieldName)
        .appendBoolean(shouldFinalize)
        .build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnionAggregatorFactory that
        && name.equals(that.name)
        && fieldName.equals(that.fieldName)
        && shouldFinalize == that.shouldFinalize;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, fieldName, shouldFinalize);
  }

  @Override
  public String toString() {
    return "headcountUnion{name=%s, fieldName=%s, shouldFinalize=%s}"
        .formatted(name, fieldName, shouldFinalize);
  }
}
