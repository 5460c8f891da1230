package io.headcount.api;

import io.headcount.state.IdSet;
import java.io.Serializable;

/** Reads the integer ids of an event, which may have none, one or many. */
@FunctionalInterface
public interface IdReader<T> extends Serializable {
  void read(T event, Ids ids);

  /** Receives an event's ids. */
  interface Ids {
    void add(long id);

    /** Takes a whole set without expanding it. The set is neither changed nor kept. */
    void addAll(IdSet ids);
  }
}
