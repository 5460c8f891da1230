package io.headcount.bench.latency;

/** The delay of every event, from when it was due until a row that counts it was read. */
final class Delays {
  private static final int MAX_MILLIS = 600_000;

  private final Schedule schedule;
  private final long[] countedByPage;
  private final long[] eventsByMillis = new long[MAX_MILLIS + 1];
  private long counted;
  private long measured;

  Delays(Schedule schedule) {
    this.schedule = schedule;
    countedByPage = new long[schedule.pages()];
  }

  /** Takes a row that shows a page with this many events. */
  void row(int page, long events, long readMillis) {
    for (; countedByPage[page] < events; countedByPage[page]++, counted++) {
      long event = schedule.event(page, countedByPage[page]);
      long delay = readMillis - schedule.dueMillis(event);
      if (event >= schedule.events() || delay < 0) {
        throw new IllegalStateException("page %d counts events that were not sent".formatted(page));
      }
      if (event >= schedule.firstMeasured()) {
        eventsByMillis[(int) Math.min(delay, MAX_MILLIS)]++;
        measured++;
      }
    }
  }

  boolean isComplete() {
    return counted == schedule.events();
  }

  long measured() {
    return measured;
  }

  /** The least delay that this share of the measured events stays within. */
  int percentileMillis(double share) {
    int millis = 0;
    for (long within = eventsByMillis[0]; within < Math.ceil(share * measured); ) {
      within += eventsByMillis[++millis];
    }
    return millis;
  }
}
