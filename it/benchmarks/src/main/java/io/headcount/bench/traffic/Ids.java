package io.headcount.bench.traffic;

/** What users' ids look like. */
public enum Ids {
  /** Scattered over the range below the number of users. */
  DENSE,
  /** Random 63-bit numbers. */
  RANDOM,
  /** A millisecond, a machine and a sequence number, packed into 63 bits. */
  SNOWFLAKE,
  /** Random UUIDs, as text. */
  UUID,
  /** Consecutive numbers, a new one for each event. */
  NEW_DENSE,
  /** A new random 64-bit number for each event. */
  NEW_RANDOM,
  /** A new UUID for each event, as text. */
  NEW_UUID;

  public boolean isText() {
    return this == UUID || this == NEW_UUID;
  }

  public boolean fitsInt() {
    return this == DENSE || this == NEW_DENSE;
  }

  /** Whether the distinct counts of windows that do not overlap add up to the number of events. */
  public boolean neverRepeats() {
    return this == NEW_DENSE || this == NEW_RANDOM || this == NEW_UUID;
  }
}
