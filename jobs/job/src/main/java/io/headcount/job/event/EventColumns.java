package io.headcount.job.event;

import static java.util.Objects.requireNonNull;

import io.headcount.api.Bundle;
import io.headcount.api.Field;
import io.headcount.api.IdKind;
import io.headcount.api.StringIdReader;
import io.headcount.job.event.ids.IdColumn;
import io.headcount.job.event.ids.IdDecoder;
import io.headcount.job.event.ids.IdType;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Values;
import io.headcount.job.event.time.TimeDecoder;
import io.headcount.job.event.time.TimeParser;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes parsed records a field at a time, in short loops over many. It takes those that are good
 * as they stand and have at most one id of each kind, and leaves all others to a {@link Decoder}.
 * An instance serves one thread.
 */
public final class EventColumns implements Bundle.Columns<Event> {
  public static final int MOST_EVENTS = 512;

  /** Records in one array, by row. */
  public interface Records {
    /** With a {@link Values#isFlat flat} row for each. */
    Values values();

    Origin origin();

    int from(int row);

    int to(int row);

    long position(int row);

    /** Has a decoder send on the row's event. */
    void decodeAlone(int row, EventSink out);

    /**
     * Gives a field's text in the first {@code count} rows if it has strings ready, and says
     * whether.
     */
    default boolean strings(int slot, int[] rows, int count, @Nullable String[] into) {
      return false;
    }
  }

  private final Decoding decoding;
  private final Event event;
  private final ComputedValues computed;
  private final TimeDecoder timeDecoder;
  private final long[] timesMillis = new long[MOST_EVENTS];

  /** The job's own ids, and then each further kind. */
  private final IdColumn[] ids;

  private final boolean[] unusual = new boolean[MOST_EVENTS];
  private final IntArrayList unusualRows = new IntArrayList();
  private int[] rows = {};
  private @Nullable Records records;
  private int size;

  /** The event and its computed fields are a decoder's, since those remember decimal marks. */
  EventColumns(Decoding decoding, Event event, ComputedValues computed) {
    this.decoding = decoding;
    this.event = event;
    this.computed = computed;
    timeDecoder = decoding.timeDecoder();
    ids =
        decoding
            .idSpecs()
            .map(spec -> new IdDecoder(spec, decoding.fields().slot(spec.field())))
            .map(decoder -> new IdColumn(decoder, MOST_EVENTS))
            .toArray(IdColumn[]::new);
  }

  /** Whether the job reads no more of a record than its time, single ids and texts. */
  static boolean serves(Decoding decoding) {
    Fields fields = decoding.fields();
    return fields.where() == null
        && fields.computed().stream().noneMatch(ComputedField::isUnnested)
        && fields.uses().stream().noneMatch(use -> use.kind().isParsed())
        && decoding.envelope().records() == null
        && decoding.envelope().originFields(decoding.paths()).isEmpty()
        && decoding.named().width() == decoding.paths().size()
        && decoding.idSpecs().noneMatch(spec -> spec.type() == IdType.BITMAP);
  }

  /**
   * Sends on the events of the first {@code count} of these rows, in any order, and overwrites the
   * list. None of the records may be longer than {@link Limits#VALUE_BYTES}.
   */
  public void decode(Records records, int[] rows, int count, EventSink out) {
    this.records = records;
    this.rows = rows;
    Values values = event.values;
    event.begin(values.record(), 0, 0, records.origin(), 0);
    values.swap(records.values());
    Arrays.fill(unusual, false);
    computed.fill(rows, count, unusual);
    timeDecoder.millis(values, rows, count, timesMillis);
    for (IdColumn column : ids) {
      column.read(values, rows, count, unusual);
    }
    dropUnusual(count);
    if (size > 0) {
      out.acceptAll(this);
    }
    values.swap(records.values());
    unusualRows.forEach((int row) -> records.decodeAlone(row, out));
  }

  private void dropUnusual(int count) {
    unusualRows.clear();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (unusual[i] || timesMillis[i] == TimeParser.UNREAD || !decoding.supplies(timesMillis[i])) {
        computed.clear(rows[i]);
        unusualRows.add(rows[i]);
      } else if (kept++ < i) {
        rows[kept - 1] = rows[i];
        timesMillis[kept - 1] = timesMillis[i];
        for (IdColumn column : ids) {
          column.ids[kept - 1] = column.ids[i];
        }
      }
    }
    size = kept;
  }

  /** How many of the events have none of the job's own ids. */
  public int withoutId() {
    long[] own = ids[0].ids;
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += own[i] == NO_ID ? 1 : 0;
    }
    return count;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long[] timesMillis() {
    return timesMillis;
  }

  @Override
  public long[] integers(@Nullable IdKind<Event> kind) {
    return column(kind).ids;
  }

  @Override
  public ObjIntConsumer<StringIdReader.Ids> strings(@Nullable IdKind<Event> kind) {
    IdColumn column = column(kind);
    return (into, index) -> column.sendString(index, into);
  }

  private IdColumn column(@Nullable IdKind<Event> kind) {
    Object reader =
        kind == null ? null : kind.integers() != null ? kind.integers() : kind.strings();
    return ids[reader == null ? 0 : 1 + ((KindReader) reader).kind()];
  }

  @Override
  public Event event(int index) {
    Records all = requireNonNull(records);
    int row = rows[index];
    event.values.selectRow(row);
    event.place(all.from(row), all.to(row), all.position(row));
    event.timeMillis = timesMillis[index];
    ids[0].copy(index, event.ids);
    for (int kind = 1; kind < ids.length; kind++) {
      ids[kind].copy(index, event.furtherIds[kind - 1]);
    }
    return event;
  }

  @Override
  public void read(Field<Event, String> field, @Nullable String[] into) {
    if (field instanceof GroupField group) {
      if (!requireNonNull(records).strings(group.slot(), rows, size, into)) {
        event.texts.texts(event.values, group.slot(), rows, size, into);
      }
    } else {
      Bundle.Columns.super.read(field, into);
    }
  }
}
