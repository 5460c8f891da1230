package io.headcount.job.connector.format.text;

import io.headcount.job.event.Decoder;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventColumns;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.Origin;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Reason;
import io.headcount.job.event.record.RecordParser;
import io.headcount.job.event.record.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decodes the records that a reader has found, in the task's thread. */
final class BatchDecoder implements EventColumns.Records {
  private final Framing framing;
  private final RecordParser parser;
  private final Decoder decoder;
  private final Origin origin;

  private final @Nullable EventColumns columns;
  private final int slots;
  private final Values scratch;

  private final int[] rows = new int[EventColumns.MOST_EVENTS];

  private FoundRecords found = new FoundRecords(0);
  private long linesBefore;

  /** The values of the record at hand, if it has been parsed already. */
  private @Nullable Values parsed;

  BatchDecoder(TextLayout layout, Decoding decoding, Origin origin) {
    this.origin = origin;
    framing = layout.framing();
    parser = layout.parser();
    decoder = decoding.decoder(this::parse);
    columns = decoder.columns();
    slots = decoding.named().width();
    scratch = new Values(slots);
  }

  private void parse(byte[] bytes, int from, int to, Values into) throws BadRecord {
    if (parsed == null) {
      parser.parse(bytes, from, to, into);
    } else if (parsed.isFlat()) {
      into.copyRow(0, parsed);
    } else {
      for (int slot = 0; slot < slots; slot++) {
        into.copy(slot, parsed, slot);
      }
    }
  }

  /** Turns to the records of the next batch. */
  BatchDecoder of(FoundRecords found, long linesBefore) {
    this.found = found;
    this.linesBefore = linesBefore;
    return this;
  }

  void decode(Consumer<Event> out) {
    for (int record = 0; record < found.size(); record++) {
      decode(record, located(record), out);
    }
  }

  void decodeInBulk(EventSink out) {
    if (columns == null) {
      decode(out);
      return;
    }
    for (int first = 0; first < found.size(); first += rows.length) {
      int count = locate(first, Math.min(first + rows.length, found.size()), out);
      columns.decode(this, rows, count, out);
    }
  }

  /** Lists the short and flat ones of these records in {@link #rows}, and decodes the others. */
  private int locate(int first, int end, EventSink out) {
    int count = 0;
    for (int record = first; record < end; record++) {
      if (to(record) - from(record) > Limits.VALUE_BYTES) {
        decodeAlone(record, out);
      } else if (found.isLocated(record) || parseOrDecode(record, out)) {
        rows[count++] = record;
      }
    }
    return count;
  }

  /** Says whether the record's values are located now. */
  private boolean parseOrDecode(int record, EventSink out) {
    byte[] bytes = found.values.record();
    try {
      scratch.reset(bytes);
      parser.parse(bytes, from(record), to(record), scratch);
    } catch (BadRecord leftToTheDecoder) {
      decode(record, null, out);
      return false;
    }
    if (scratch.isFlat()) {
      found.locate(record, scratch);
      return true;
    }
    decode(record, scratch, out);
    return false;
  }

  @Override
  public Values values() {
    return found.values;
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public int from(int record) {
    return found.from(record);
  }

  @Override
  public int to(int record) {
    return found.to(record);
  }

  @Override
  public long position(int record) {
    return linesBefore + found.line(record);
  }

  @Override
  public void decodeAlone(int record, EventSink out) {
    decode(record, located(record), out);
  }

  private @Nullable Values located(int record) {
    return found.isLocated(record) ? found.values(record) : null;
  }

  private void decode(int record, @Nullable Values values, Consumer<Event> out) {
    // Storing a reference costs the collector's barrier.
    if (parsed != values) {
      parsed = values;
    }
    byte[] bytes = found.values.record();
    int from = from(record);
    int to = to(record);
    Event event = decoder.decode(bytes, from, to - from, -1, origin, position(record));
    if (event != null && isMalformed(event) && framing.firstEnd(bytes, from, to) < to) {
      decodeApart(bytes, from, to, position(record), out);
    } else {
      send(event, out);
    }
  }

  private static boolean isMalformed(Event event) {
    BadRecord rejection = event.rejection();
    return rejection != null && rejection.reason() == Reason.MALFORMED;
  }

  private void decodeApart(byte[] bytes, int from, int to, long line, Consumer<Event> out) {
    parsed = null;
    for (int start = from, end; start < to; start = end) {
      end = framing.firstEnd(bytes, start, to);
      send(decoder.decode(bytes, start, end - start, -1, origin, line), out);
    }
  }

  private void send(@Nullable Event first, Consumer<Event> out) {
    for (Event event = first; event != null; event = decoder.next()) {
      out.accept(event);
    }
  }
}
