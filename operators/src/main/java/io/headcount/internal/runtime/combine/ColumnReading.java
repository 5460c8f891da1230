package io.headcount.internal.runtime.combine;

import io.headcount.api.Bundle;
import io.headcount.api.Field;
import io.headcount.api.Filter;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The groups and sets of many events, read before any is looked up. Short loops let the processor
 * work on several events at once.
 */
final class ColumnReading<T> {
  private final @Nullable Filter<T> filter;
  private final Field<T, String>[] fields;

  /** By stored set; null for a set of all events. */
  private final @Nullable Filter<T>[] conditions;

  /** A bit for each set of all events. */
  private final long common;

  /** The events' group values, one event after another. */
  @Nullable String[] groups = {};

  /** For each event a bit for each set that it is in; none if the metric does not see it. */
  long[] sets = {};

  private @Nullable String[] column = {};

  ColumnReading(
      @Nullable Filter<T> filter, Field<T, String>[] fields, @Nullable Filter<T>[] conditions) {
    this.filter = filter;
    this.fields = fields;
    this.conditions = conditions;
    common =
        IntStream.range(0, conditions.length)
            .mapToLong(set -> conditions[set] == null ? 1L << set : 0)
            .sum();
  }

  /** The metric sees no event before {@code fromMillis}. */
  void read(Bundle.Columns<T> events, long fromMillis) {
    int size = events.size();
    if (sets.length < size) {
      sets = new long[size];
      column = new String[size];
      groups = new String[size * fields.length];
    }
    long[] timesMillis = events.timesMillis();
    for (int i = 0; i < size; i++) {
      sets[i] = timesMillis[i] < fromMillis ? 0 : common;
    }
    if (filter != null || Long.bitCount(common) < conditions.length) {
      readConditions(events, size);
    }
    for (int field = 0; field < fields.length; field++) {
      events.read(fields[field], fields.length == 1 ? groups : column);
      for (int i = 0; fields.length > 1 && i < size; i++) {
        groups[i * fields.length + field] = column[i];
      }
    }
  }

  private void readConditions(Bundle.Columns<T> events, int size) {
    for (int i = 0; i < size; i++) {
      T event = events.event(i);
      long bits = filter == null || filter.test(event) ? sets[i] : 0;
      for (int set = 1; bits != 0 && set < conditions.length; set++) {
        Filter<T> condition = conditions[set];
        bits |= condition != null && condition.test(event) ? 1L << set : 0;
      }
      sets[i] = bits;
    }
  }
}
