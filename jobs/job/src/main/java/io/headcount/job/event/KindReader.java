package io.headcount.job.event;

import io.headcount.api.IdReader;
import io.headcount.api.StringIdReader;

/**
 * Reads one of the {@link Fields#kinds}, by its index. It is equal for one kind, so that all
 * metrics share one reading of it.
 */
public record KindReader(int kind) implements IdReader<Event>, StringIdReader<Event> {
  @Override
  public void read(Event event, IdReader.Ids ids) {
    event.ids(kind).sendIntegersTo(ids);
  }

  @Override
  public void read(Event event, StringIdReader.Ids ids) {
    event.ids(kind).sendStringsTo(ids);
  }
}
