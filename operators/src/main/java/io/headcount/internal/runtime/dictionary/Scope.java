package io.headcount.internal.runtime.dictionary;

import io.headcount.api.IdKind;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.JobPlan;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The stored sets whose strings a dictionary numbers. The job's own ids have one dictionary, and
 * all further kinds share another before it, which no store sees.
 *
 * @param sets by metric; null for every set
 * @param isOwn whether these are the job's own ids, of which each listed string is in some set
 */
public record Scope(@Nullable Map<String, BitSet> sets, boolean isOwn) implements Serializable {

  public static Scope ofOwnIds(JobPlan<?> job) {
    boolean alone = job.metrics().stream().allMatch(metric -> metric.kindSets().isEmpty());
    return new Scope(alone ? null : select(job, true), true);
  }

  /** Null if no further kind has strings. */
  public static @Nullable Scope ofFurtherKinds(JobPlan<?> job) {
    Map<String, BitSet> sets = select(job, false);
    return sets.isEmpty() ? null : new Scope(sets, false);
  }

  boolean has(String metric) {
    return sets == null || sets.containsKey(metric);
  }

  IntPredicate setsOf(String metric) {
    return sets == null ? set -> true : sets.getOrDefault(metric, new BitSet())::get;
  }

  private static Map<String, BitSet> select(JobPlan<?> job, boolean own) {
    Map<String, BitSet> selected = new HashMap<>();
    for (MetricPlan plan : job.plans().values()) {
      for (int set = 0; set < plan.sets().size(); set++) {
        IdKind<?> kind = plan.kindOf(set);
        if (own ? kind == null : kind != null && kind.strings() != null) {
          selected.computeIfAbsent(plan.name(), name -> new BitSet()).set(set);
        }
      }
    }
    return selected;
  }
}
