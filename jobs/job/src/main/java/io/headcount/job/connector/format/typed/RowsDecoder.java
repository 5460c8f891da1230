package io.headcount.job.connector.format.typed;

import com.google.common.collect.ImmutableMap;
import io.headcount.job.event.Decoder;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventColumns;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.Origin;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.RecordParser;
import io.headcount.job.event.record.Values;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes events of records that were walked already, in the task's thread. */
final class RowsDecoder implements EventColumns.Records {
  private final NamedFields fields;
  private final Origin origin;
  private final Replay replay = new Replay();
  private final Decoder decoder;
  private final @Nullable EventColumns columns;
  private final Values values;
  private final int[] flatRows = new int[EventColumns.MOST_EVENTS];
  private WalkedRows walked = new WalkedRows(0);

  /** The index of the record in the first row of {@link #values}. */
  private int first;

  RowsDecoder(Decoding decoding, String file) {
    fields = decoding.named();
    origin = new RecordNumbers(file);
    decoder = decoding.decoder(replay);
    columns = decoder.columns();
    values = new Values(fields.width());
    values.makeRows(flatRows.length);
  }

  void decode(WalkedRows rows, Consumer<Event> out) {
    walked = rows;
    for (int index = 0; index < rows.size; index++) {
      decode(index, out);
    }
  }

  void decodeInBulk(WalkedRows rows, EventSink out) {
    if (columns == null) {
      decode(rows, out);
      return;
    }
    walked = rows;
    for (first = 0; first < rows.size; first += flatRows.length) {
      columns.decode(this, flatRows, lendFlatRows(out), out);
    }
  }

  /** Lists the next good, short and flat records in {@link #flatRows}, and decodes the others. */
  private int lendFlatRows(EventSink out) {
    RowBuffer buffer = walked.buffer;
    values.reset(buffer.text.bytes);
    int end = Math.min(first + flatRows.length, walked.size);
    int count = 0;
    for (int index = first; index < end; index++) {
      int from = walked.marks[index];
      int to = walked.marks[index + 1];
      if (walked.faults[index] == null
          && walked.lengths[index] <= Limits.VALUE_BYTES
          && buffer.isFlat(from, to)) {
        values.selectRow(index - first);
        buffer.lend(from, to, values);
        flatRows[count++] = index - first;
      } else {
        decode(index, out);
      }
    }
    return count;
  }

  private void decode(int index, Consumer<Event> out) {
    byte[] text = walked.buffer.text.bytes;
    replay.index = index;
    Event event =
        decoder.decode(text, 0, walked.lengths[index], -1, origin, walked.before + index + 1);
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
    return walked.lengths[first + row];
  }

  @Override
  public long position(int row) {
    return walked.before + first + row + 1;
  }

  @Override
  public void decodeAlone(int row, EventSink out) {
    decode(first + row, out);
  }

  /** Gives the values of the record that it is told of, whatever the bytes. */
  private final class Replay implements RecordParser {
    int index;

    @Override
    public void parse(byte[] bytes, int from, int to, Values into) throws BadRecord {
      BadRecord fault = walked.faults[index];
      if (fault != null) {
        throw fault;
      }
      walked.buffer.lend(walked.marks[index], walked.marks[index + 1], into);
    }

    @Override
    public String show(byte[] bytes, int from, int to, int mostBytes) {
      return walked.buffer.show(walked.marks[index], walked.marks[index + 1], fields, mostBytes);
    }
  }

  /** Positions count a file's records from 1. */
  private record RecordNumbers(String file) implements Origin {
    @Override
    public String describe(long position) {
      return file + " record " + position;
    }

    @Override
    public Map<String, Object> coordinates(long position) {
      return ImmutableMap.of("file", file, "row", position);
    }
  }
}
