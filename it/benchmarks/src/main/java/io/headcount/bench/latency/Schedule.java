package io.headcount.bench.latency;

/**
 * When each event is due. Events go to the pages in turn, so a page's count of events tells which
 * ones its row includes.
 */
record Schedule(long startMillis, int eventsPerSecond, int pages, int warmUpSeconds, int seconds) {
  long events() {
    return (long) eventsPerSecond * (warmUpSeconds + seconds);
  }

  long firstMeasured() {
    return (long) eventsPerSecond * warmUpSeconds;
  }

  long dueMillis(long event) {
    return startMillis + event * 1_000 / eventsPerSecond;
  }

  int page(long event) {
    return (int) (event % pages);
  }

  /** The number of the event that a page gets after {@code earlier} others. */
  long event(int page, long earlier) {
    return earlier * pages + page;
  }
}
