package io.headcount.job.connector.format.typed;

import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.Values;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Records that were walked one after another. */
public final class WalkedRows extends HeldRows {
  private final RowWriter writer = new RowWriter();

  // Where each record's values begin, the length of its text, and why it is rejected.
  private final int[] marks;
  private final int[] lengths;
  private final @Nullable BadRecord[] faults;

  private int textStart;

  public WalkedRows(int most) {
    marks = new int[most + 1];
    lengths = new int[most];
    faults = new BadRecord[most];
  }

  public boolean isFull() {
    return size == lengths.length || buffer.isFull();
  }

  /** The writer of the next record, which counts once it is ended or rejected. */
  public RowWriter begin() {
    textStart = buffer.text.size;
    writer.beginRow(buffer);
    return writer;
  }

  public void end() {
    try {
      writer.endRow();
      add(null);
    } catch (BadRecord bad) {
      reject(bad);
    }
  }

  void reject(BadRecord bad) {
    writer.restartRow();
    add(bad);
  }

  @Override
  int length(int index) {
    return lengths[index];
  }

  @Override
  void lend(int index, Values into) throws BadRecord {
    BadRecord fault = faults[index];
    if (fault != null) {
      throw fault;
    }
    buffer.lend(marks[index], marks[index + 1], into);
  }

  @Override
  int lendFlat(int from, int to, Values into, int[] flatRows, IntConsumer others) {
    int count = 0;
    for (int index = from; index < to; index++) {
      if (faults[index] == null
          && lengths[index] <= Limits.VALUE_BYTES
          && buffer.isFlat(marks[index], marks[index + 1])) {
        into.selectRow(index - from);
        buffer.lend(marks[index], marks[index + 1], into);
        flatRows[count++] = index - from;
      } else {
        others.accept(index);
      }
    }
    return count;
  }

  @Override
  String show(int index, NamedFields fields, int mostBytes) {
    return buffer.show(marks[index], marks[index + 1], fields, mostBytes);
  }

  private void add(@Nullable BadRecord fault) {
    faults[size] = fault;
    lengths[size] = buffer.text.size - textStart;
    marks[++size] = buffer.mark();
  }
}
