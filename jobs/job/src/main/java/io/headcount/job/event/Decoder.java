package io.headcount.job.event;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of one record into an event. An instance serves one thread. */
public interface Decoder {
  /**
   * Decodes {@code length} bytes from {@code offset}; null bytes are a Kafka tombstone. A bad
   * record never throws: it gives an event that {@link Event#isRejected is rejected}.
   *
   * <p>Every call returns the same event, which borrows the bytes until the next call. Under {@code
   * input.records} the bytes may hold no event, or more that {@link #next} gives.
   *
   * @param recordTimeMillis the time to use if the job names no time field; negative for none
   * @param position the record's offset or line in {@code origin}
   */
  @Nullable Event decode(
      byte @Nullable [] bytes,
      int offset,
      int length,
      long recordTimeMillis,
      Origin origin,
      long position);

  /** The next event of the same record, or null after its last. */
  default @Nullable Event next() {
    return null;
  }

  /** A quicker way for parsed records, or null if the job must read each one alone. */
  default @Nullable EventColumns columns() {
    return null;
  }

  /** Makes a decoder for each reader. */
  interface Factory extends Serializable {
    Decoder create();
  }
}
