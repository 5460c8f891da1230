package io.headcount.bench.throughput;

/** Where a run's events come from. */
enum Feed {
  /** A source inside the job. Headcount runs through its Java API. */
  GENERATED,
  /** A local broker. Headcount runs through a job file. */
  KAFKA,
  /** One file, which only Headcount reads, through a job file. */
  FILE
}
