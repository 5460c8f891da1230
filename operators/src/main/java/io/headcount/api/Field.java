package io.headcount.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Reads one value of an event, or null where it has none. */
@FunctionalInterface
public interface Field<T, V> extends Serializable {
  @Nullable V of(T event);
}
