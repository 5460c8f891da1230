package io.headcount.job.input;

import io.headcount.job.input.ids.IdDecoder;
import io.headcount.job.input.record.BadRecord;
import io.headcount.job.input.record.Limits;
import io.headcount.job.input.record.Reason;
import io.headcount.job.input.record.RecordParser;
import io.headcount.job.input.record.Values;
import io.headcount.job.input.time.TimeDecoder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses a record, then reads and checks all that could reject it, so that nothing later can. */
final class RecordDecoder implements Decoder {
  private static final byte[] NOTHING = {};

  private final Decoding decoding;
  private final RecordParser parser;
  private final TimeDecoder times;
  private final IdDecoder ids;
  private final int[] groupSlots;
  private final int[] numberSlots;
  private final Event event;

  RecordDecoder(Decoding decoding, RecordParser parser) {
    this.decoding = decoding;
    this.parser = parser;
    List<String> paths = decoding.paths();
    String timeField = decoding.time().field();
    times = new TimeDecoder(decoding.time(), timeField == null ? -1 : paths.indexOf(timeField));
    ids = new IdDecoder(decoding.id(), paths.indexOf(decoding.id().field()));
    groupSlots = decoding.fields().groupSlots();
    numberSlots = decoding.fields().numberSlots();
    event = new Event(decoding.fields(), decoding.mark());
  }

  @Override
  public Event decode(
      byte @Nullable [] bytes,
      int offset,
      int length,
      long recordTimeMillis,
      Origin origin,
      long position) {
    if (bytes == null) {
      event.begin(NOTHING, 0, 0, origin, position);
      event.rejection = new BadRecord(Reason.TOMBSTONE, "the message has no value");
      return event;
    }
    event.begin(bytes, offset, offset + length, origin, position);
    try {
      if (length > Limits.RECORD_BYTES) {
        throw new BadRecord(
            Reason.TOO_LARGE, "a record may have " + (Limits.RECORD_BYTES >> 20) + " MB");
      }
      parser.parse(bytes, offset, offset + length, event.values);
      interpret(event.values, recordTimeMillis);
    } catch (BadRecord bad) {
      event.rejection = bad;
    }
    return event;
  }

  private void interpret(Values values, long recordTimeMillis) throws BadRecord {
    long millis = times.millis(values, recordTimeMillis);
    if (millis < decoding.fromMillis() || millis >= decoding.untilMillis()) {
      throw outOfRange(millis);
    }
    event.timeMillis = millis;
    ids.decode(values, event.ids);
    for (int slot : groupSlots) {
      if (values.end(slot) - values.start(slot) > Limits.VALUE_BYTES && !values.isNull(slot)) {
        throw tooLong(values, slot);
      }
    }
    for (int slot : numberSlots) {
      String warning = event.numbers[slot].read(values);
      if (warning != null) {
        event.warn(decoding.paths().get(slot), warning);
      }
    }
  }

  private BadRecord outOfRange(long millis) {
    return new BadRecord(
        Reason.OUT_OF_RANGE,
        Instant.ofEpochMilli(millis)
            + (millis < decoding.fromMillis()
                ? " is before input.kafka.start, so the files supply it"
                : " is not before input.kafka.start, so Kafka supplies it"));
  }

  private BadRecord tooLong(Values values, int slot) {
    return new BadRecord(
        Reason.TOO_LARGE,
        "the group value %s has %d bytes; the limit is %d"
            .formatted(
                decoding.paths().get(slot),
                values.end(slot) - values.start(slot),
                Limits.VALUE_BYTES));
  }
}
