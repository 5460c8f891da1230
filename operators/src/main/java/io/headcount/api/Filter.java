package io.headcount.api;

import java.io.Serializable;

/** A condition that Flink can ship to its tasks. */
@FunctionalInterface
public interface Filter<T> extends Serializable {
  boolean test(T value);
}
