package io.headcount.internal.plan;

import io.headcount.api.Metric;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything that the operators of one job are told.
 *
 * @param refreshMillis zero for no provisional rows
 */
public record JobPlan<T>(
    String name,
    IdSource<T> ids,
    String idType,
    List<Metric<T>> metrics,
    Shards shards,
    long refreshMillis)
    implements Serializable {

  /** Plans each metric afresh, by name, for the use of one operator. */
  public Map<String, Plan> plans() {
    Map<String, Plan> plans = new LinkedHashMap<>();
    metrics.forEach(metric -> plans.put(metric.name(), new Plan(metric)));
    return plans;
  }
}
