package io.headcount.job.event;

import io.headcount.api.Filter;
import io.headcount.job.event.ids.IdDecoder;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Reason;
import io.headcount.job.event.record.RecordParser;
import io.headcount.job.event.record.Values;
import io.headcount.job.event.time.TimeDecoder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses a record, then reads and checks all that could reject it, so that nothing later can. */
final class RecordDecoder implements Decoder {
  private static final byte[] NOTHING = {};

  private final BadRecord skipped = new BadRecord(Reason.SKIPPED, "it fails input.where");
  private final Decoding decoding;
  private final RecordParser parser;
  private final TimeDecoder times;
  private final IdDecoder ids;
  private final FurtherIds furtherIds;
  private final @Nullable Where where;
  private final @Nullable Use timeInWhere;
  private final ValueReader whereValues;
  private final ValueReader otherValues;
  private final List<Filter<Event>> needs;
  private final Event event;
  private final ComputedValues whereComputed;
  private final ComputedValues otherComputed;
  private final String[] originFields;
  private final int[] originSlots;

  RecordDecoder(Decoding decoding, RecordParser parser) {
    this.decoding = decoding;
    this.parser = parser;
    List<String> paths = decoding.paths();
    times = decoding.timeDecoder();
    ids = decoding.idDecoder();
    where = decoding.fields().where();
    List<Use> first = where == null ? List.of() : where.uses();
    timeInWhere = first.stream().filter(use -> use.kind() == Use.Kind.TIME).findAny().orElse(null);
    whereValues = new ValueReader(first);
    otherValues =
        new ValueReader(
            decoding.fields().uses().stream().filter(use -> !first.contains(use)).toList());
    needs = decoding.fields().needs();
    event = new Event(paths, decoding.mark(), parser);
    furtherIds = new FurtherIds(decoding.fields(), event);
    whereComputed = new ComputedValues(decoding, event, true);
    otherComputed = new ComputedValues(decoding, event, false);
    originFields = decoding.envelope().originFields(paths).toArray(String[]::new);
    originSlots = Arrays.stream(originFields).mapToInt(paths::lastIndexOf).toArray();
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
      Limits.checkRecord(length);
      parser.parse(bytes, offset, offset + length, event.values);
      if (originSlots.length > 0) {
        readOrigin(origin, event.values);
      }
      if (where == null || keeps(where, recordTimeMillis)) {
        interpret(event.values, recordTimeMillis);
      } else {
        event.rejection = skipped;
      }
    } catch (BadRecord bad) {
      event.rejection = bad;
    }
    return event;
  }

  @Override
  public @Nullable EventColumns columns() {
    return EventColumns.serves(decoding) ? new EventColumns(decoding, event, otherComputed) : null;
  }

  private void readOrigin(Origin origin, Values into) {
    for (int i = 0; i < originSlots.length; i++) {
      byte[] value = origin.field(originFields[i]);
      if (value != null) {
        into.copy(originSlots[i], Values.TEXT, value, 0, value.length);
        into.checkUtf8(originSlots[i]);
      }
    }
  }

  private boolean keeps(Where where, long recordTimeMillis) throws BadRecord {
    whereComputed.fill();
    whereValues.read(event);
    if (timeInWhere != null) {
      try {
        event.timeMillis = times.millis(event.values, recordTimeMillis);
      } catch (BadRecord bad) {
        // Unless the other conditions skip the record, it is rejected when the time is read again.
        event.addFlaw(timeInWhere, bad.detail());
      }
    }
    event.inDoubt = where.isInDoubt(event);
    return event.inDoubt || where.passes().test(event);
  }

  private void interpret(Values values, long recordTimeMillis) throws BadRecord {
    otherComputed.fill();
    long millis = times.millis(values, recordTimeMillis);
    if (!decoding.supplies(millis)) {
      throw outOfRange(millis);
    }
    event.timeMillis = millis;
    ids.decode(values, event.ids);
    furtherIds.read();
    otherValues.read(event);
    if (event.hasFlaws() || !event.elements.isEmpty()) {
      needs.forEach(test -> test.test(event));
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
}
