package io.headcount.job.input.record;

import java.util.Locale;

/** Why a record was not accepted. Labels appear in summaries, metrics and stored accounts. */
public enum Reason {
  /** Not a JSON object or a CSV row of the header's width, or not UTF-8. */
  MALFORMED,
  /** Past a stated limit. */
  TOO_LARGE,
  BAD_ID,
  BAD_TIME,
  /** More than a day ahead of the wall clock. */
  FUTURE_TIME,
  /** A number that can be read in two ways. */
  BAD_NUMBER,
  /** A Kafka message without a value. */
  TOMBSTONE,
  /** On the other input's side of the time at which Kafka takes over from the files. */
  OUT_OF_RANGE,
  /** Read well, but all its windows in some metric had closed. */
  LATE;

  /** The name that users see. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the record itself is at fault, so that it counts towards {@code max_rejected}. */
  public boolean isFault() {
    return this != TOMBSTONE && this != OUT_OF_RANGE && this != LATE;
  }
}
