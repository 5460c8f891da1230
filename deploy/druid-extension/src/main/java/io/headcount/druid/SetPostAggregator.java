package io.headcount.druid;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.apache.druid.math.expr.ExprMacroTable;
import org.apache.druid.query.aggregation.AggregatorFactory;
import org.apache.druid.query.aggregation.post.ExpressionPostAggregator;
import org.apache.druid.query.cache.CacheKeyBuilder;

/**
 * The {@code headcountExpression} post-aggregator. It differs from Druid's {@code expression} in
 * seeing the aggregators' sets and not their counts, so a result need not carry the sets.
 */
final class SetPostAggregator extends ExpressionPostAggregator {

  @JsonCreator
  SetPostAggregator(
      @JsonProperty("name") String name,
      @JsonProperty("expression") String expression,
      @JacksonInject ExprMacroTable macros) {
    super(name, expression, null, null, macros);
  }

  @Override
  public SetPostAggregator decorate(Map<String, AggregatorFactory> aggregators) {
    return this;
  }

  @Override
  public byte[] getCacheKey() {
    return new CacheKeyBuilder(UnionAggregatorFactory.CACHE_TYPE)
        .appendString("headcountExpression")
        .appendByteArray(super.getCacheKey())
        .build();
  }
}
