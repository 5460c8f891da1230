package io.headcount.job.connector.format.typed;

import io.headcount.job.event.Decoder;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventColumns;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.Origin;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.RecordParser;
import io.headcount.job.event.record.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes events of records that were read already, in the task's thread. */
public final class RowsDecoder implements EventColumns.Records {
  private final NamedFields fields;
  private final Origin origin;
  private final Replay replay = new Replay();
  private final Decoder decoder;
  private final @Nullable EventColumns columns;
  private final Values values;
  private final int[] flatRows = new int[EventColumns.MOST_EVENTS];
  private HeldRows held = new WalkedRows(0);
  private long before;

  /** The index of the record in the first row of {@link #values}. */
  private int first;

  /** The origin's positions count records from 1. */
  public RowsDecoder(Decoding decoding, Origin origin) {
    this.origin = origin;
    fields = decoding.named();
    decoder = decoding.decoder(replay);
    columns = decoder.columns();
    values = new Values(fields.width());
    values.makeRows(flatRows.length);
  }

  /** In order, where {@code before} of the origin's records come before these. */
  void decode(HeldRows rows, long before, Consumer<Event> out) {
    held = rows;
    this.before = before;
    for (int index = 0; index < rows.size; index++) {
      decode(index, out);
    }
  }

  /** The same in any order. */
  public void decodeInBulk(HeldRows rows, long before, EventSink out) {
    if (columns == null) {
      decode(rows, before, out);
      return;
    }
    held = rows;
    this.before = before;
    for (first = 0; first < rows.size; first += flatRows.length) {
      values.reset(rows.buffer.text.bytes);
      int end = Math.min(first + flatRows.length, rows.size);
      int count = rows.lendFlat(first, end, values, flatRows, index -> decode(index, out));
      columns.decode(this, flatRows, count, out);
    }
  }

  private void decode(int index, Consumer<Event> out) {
    byte[] text = held.buffer.text.bytes;
    replay.index = index;
    Event event = decoder.decode(text, 0, held.length(index), -1, origin, before + index + 1);
    for (; event != null; event = decoder.next()) {
      out.accept(event);
    }
  }

  @Override
  public Values values() {
    return values;
  }

  @Override
  public Origin origin() {
    return origin;
  }

  /** A record is placed just before it is used, and has no range by which to find it later. */
  @Override
  public int from(int row) {
    replay.index = first + row;
    return 0;
  }

  @Override
  public int to(int row) {
    return held.length(first + row);
  }

  @Override
  public long position(int row) {
    return before + first + row + 1;
  }

  @Override
  public void decodeAlone(int row, EventSink out) {
    decode(first + row, out);
  }

  @Override
  public boolean strings(int slot, int[] rows, int count, @Nullable String[] into) {
    return held.strings(slot, first, rows, count, into);
  }

  /** Gives the values of the record that it is told of, whatever the bytes. */
  private final class Replay implements RecordParser {
    int index;

    @Override
    public void parse(byte[] bytes, int from, int to, Values into) throws BadRecord {
      held.lend(index, into);
    }

    @Override
    public String show(byte[] bytes, int from, int to, int mostBytes) {
      return held.show(index, fields, mostBytes);
    }
  }
}
