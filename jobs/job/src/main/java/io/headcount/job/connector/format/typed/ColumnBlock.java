package io.headcount.job.connector.format.typed;

import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Records that came a column at a time, where each has one scalar or null for each of some named
 * fields. It keeps them only if all are good and short, so no record needs a fault or a length.
 */
public final class ColumnBlock extends HeldRows {
  private final RowWriter writer = new RowWriter();
  private final List<BlockColumn> columns = new ArrayList<>();

  ColumnBlock() {}

  public void begin(int rows) {
    clear();
    size = rows;
    writer.beginRow(buffer);
  }

  /** Every block of a file has the same columns, which are set in order. */
  public BlockColumn column(int index, WantedFields named) {
    if (index == columns.size()) {
      columns.add(new BlockColumn(buffer, writer));
    }
    columns.get(index).begin(named, size);
    return columns.get(index);
  }

  /** Says whether the records are kept. If not, they must be walked one by one. */
  public boolean end() {
    try {
      writer.endRow();
    } catch (BadRecord bad) {
      return false;
    }
    long longest = 0;
    for (BlockColumn column : columns) {
      longest += column.longest();
    }
    return longest <= Limits.VALUE_BYTES;
  }

  @Override
  int length(int index) {
    return 0;
  }

  @Override
  void lend(int index, Values into) {
    int mark = repeat(index);
    buffer.lend(mark, buffer.mark(), into);
    buffer.truncate(mark, buffer.text.size);
  }

  @Override
  int lendFlat(int from, int to, Values into, int[] flatRows, IntConsumer others) {
    for (BlockColumn column : columns) {
      column.lend(from, to, into);
    }
    boolean allFlat = isFlat(from, to);
    int count = 0;
    for (int index = from; index < to; index++) {
      if (allFlat || isFlat(index, index + 1)) {
        flatRows[count++] = index - from;
      } else {
        others.accept(index);
      }
    }
    return count;
  }

  @Override
  boolean strings(int slot, int from, int[] rows, int count, @Nullable String[] into) {
    return columns.stream().anyMatch(column -> column.strings(slot, from, rows, count, into));
  }

  @Override
  String show(int index, NamedFields fields, int mostBytes) {
    int mark = repeat(index);
    String shown = buffer.show(mark, buffer.mark(), fields, mostBytes);
    buffer.truncate(mark, buffer.text.size);
    return shown;
  }

  private boolean isFlat(int from, int to) {
    for (BlockColumn column : columns) {
      if (!column.isFlat(from, to)) {
        return false;
      }
    }
    return true;
  }

  /** Puts a record's values side by side at the buffer's end, and says where they begin. */
  private int repeat(int index) {
    int mark = buffer.mark();
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).repeat(index);
    }
    return mark;
  }
}
