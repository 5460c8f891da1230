package io.headcount.job.event;

import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Reason;
import io.headcount.job.event.record.Values;
import java.util.List;
import java.util.stream.IntStream;

/** Fills some of an event's computed fields, and notes a flaw where one has no value. */
final class ComputedValues {
  private static final List<Use.Kind> KINDS =
      List.of(Use.Kind.TEXT, Use.Kind.GROUP, Use.Kind.NUMBER, Use.Kind.TRUTH, Use.Kind.ANY);

  private final Event event;
  private final List<ComputedField> fields;
  private final int[] slots;
  private final ComputedField.Writer[] writers;
  private final int timeSlot;

  /** For the fields that {@code input.where} reads, or for all others. */
  ComputedValues(Decoding decoding, Event event, boolean ofWhere) {
    this.event = event;
    fields = decoding.fields().computed();
    Where where = decoding.fields().where();
    List<Use> first = where == null ? List.of() : where.uses();
    slots =
        IntStream.range(0, fields.size())
            .filter(slot -> first.stream().anyMatch(use -> use.slot() == slot) == ofWhere)
            .toArray();
    writers =
        fields.stream()
            .map(field -> field.newWriter(event, event.values, decoding.paths()::lastIndexOf))
            .toArray(ComputedField.Writer[]::new);
    String time = decoding.time().field();
    // The other conditions of input.where may yet skip a record without a time.
    timeSlot = ofWhere || time == null ? -1 : decoding.paths().indexOf(time);
  }

  void fill() throws BadRecord {
    for (int slot : slots) {
      try {
        fill(slot);
      } catch (ComputedField.Failure e) {
        String name = fields.get(slot).name();
        String fault = "cannot be computed: " + e.getMessage();
        if (slot == timeSlot) {
          throw new BadRecord(Reason.BAD_TIME, "the time " + name + " " + fault);
        }
        KINDS.forEach(kind -> event.addFlaw(new Use(slot, kind), fault));
      }
    }
  }

  /**
   * Fills the first {@code count} of these rows a field at a time, and marks those where one fails
   * or is no short scalar. No field may be unnested.
   */
  void fill(int[] rows, int count, boolean[] unusual) {
    Values values = event.values;
    for (int slot : slots) {
      ComputedField.Writer writer = writers[slot];
      for (int i = 0; i < count; i++) {
        values.selectRow(rows[i]);
        try {
          writer.write(slot);
        } catch (ComputedField.Failure leftToTheDecoder) {
          unusual[i] = true;
        }
      }
      for (int i = 0; i < count && values.mayHaveOddShapes(); i++) {
        values.selectRow(rows[i]);
        unusual[i] |= !values.isShort(slot);
      }
    }
  }

  /** Makes a row as it was before it was filled. */
  void clear(int row) {
    event.values.selectRow(row);
    for (int slot : slots) {
      event.values.set(slot, Values.MISSING, 0, 0);
    }
  }

  private void fill(int slot) {
    if (fields.get(slot).isUnnested()) {
      // A failure must not leave the last record's.
      event.elements.remove(slot);
      event.elements.put(slot, writers[slot].writeEach(slot));
    } else {
      writers[slot].write(slot);
    }
  }
}
