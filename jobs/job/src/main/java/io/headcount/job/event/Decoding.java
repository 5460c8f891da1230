package io.headcount.job.event;

import io.headcount.job.event.ids.IdDecoder;
import io.headcount.job.event.ids.IdSpec;
import io.headcount.job.event.number.DecimalMark;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.RecordParser;
import io.headcount.job.event.time.TimeDecoder;
import io.headcount.job.event.time.TimeSpec;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All that makes an event of a parsed record, whatever its format.
 *
 * @param fields including the id's and the time's
 * @param fromMillis the start of the times that this input supplies
 * @param untilMillis their end
 */
public record Decoding(
    Fields fields,
    IdSpec id,
    TimeSpec time,
    DecimalMark mark,
    long fromMillis,
    long untilMillis,
    Envelope envelope)
    implements Serializable {

  public Decoding(
      Fields fields,
      IdSpec id,
      TimeSpec time,
      DecimalMark mark,
      long fromMillis,
      long untilMillis) {
    this(fields, id, time, mark, fromMillis, untilMillis, Envelope.NONE);
  }

  public Decoding within(Envelope envelope) {
    return new Decoding(fields, id, time, mark, fromMillis, untilMillis, envelope);
  }

  /** The same for an input that supplies only these times. */
  public Decoding between(long fromMillis, long untilMillis) {
    return new Decoding(fields, id, time, mark, fromMillis, untilMillis, envelope);
  }

  /** The fields, in the order of their slots. */
  public List<String> paths() {
    return fields.paths();
  }

  /** The fields that the format must find. */
  public NamedFields named() {
    String records = envelope.records();
    return records == null ? parsed() : ListDecoder.enclosing(records, parsed());
  }

  /** Decodes with a parser of the {@link #named} fields. */
  public Decoder decoder(RecordParser parser) {
    String records = envelope.records();
    return records == null
        ? new RecordDecoder(this, parser)
        : new ListDecoder(this, records, parsed(), parser);
  }

  boolean supplies(long millis) {
    return millis >= fromMillis && millis < untilMillis;
  }

  TimeDecoder timeDecoder() {
    return new TimeDecoder(time, time.field() == null ? -1 : paths().indexOf(time.field()));
  }

  /** The job's own ids, and then each further kind. */
  Stream<IdSpec> idSpecs() {
    return Stream.concat(Stream.of(id), fields.kinds().stream());
  }

  IdDecoder idDecoder() {
    return new IdDecoder(id, paths().indexOf(id.field()));
  }

  private NamedFields parsed() {
    Map<String, Integer> slots = fields.inputSlots();
    envelope.originFields(paths()).forEach(slots::remove);
    Stream<String> keys =
        Stream.of(id.field(), time.field()).filter(Objects::nonNull).flatMap(fields::inputsOf);
    return new NamedFields(slots, keys.filter(slots::containsKey).distinct().toList());
  }
}
