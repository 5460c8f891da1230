package io.headcount.job.connector.format.avro;

import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Reason;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Walks the records in a range of bytes with Avro's decoder, and makes no object of any value.
 *
 * <p>One decoder serves all the ranges that follow each other in an array, as a fetch's messages
 * do. So it reads to the array's end, and the range's end is checked here.
 */
final class AvroWalker {
  /** Nearer to the array's end, the decoder may be reading from a copy of what was there. */
  private static final int COPIED_BYTES = 16;

  private static final String ENDS_EARLY = "it ends within a value";

  private byte[] bytes = {};
  private BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null);
  private int end;

  /** Where the decoder stands between records. Asking it is slow. */
  private int next;

  /** A null or an empty record takes no bytes, so a record's size does not bound its values. */
  private long valuesLeft;

  @SuppressWarnings("ReferenceEquality")
  void point(byte[] bytes, int from, int to) {
    end = to;
    int gap = from - next;
    next = from;
    if (bytes != this.bytes || gap < 0 || bytes.length - from < COPIED_BYTES) {
      this.bytes = bytes;
      in = DecoderFactory.get().binaryDecoder(bytes, from, bytes.length - from, null);
      return;
    }
    try {
      in.skipFixed(gap);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Walks a record that must fill the range. */
  void readWhole(AvroPlan plan, byte[] bytes, int from, int to, RowWriter out) throws BadRecord {
    point(bytes, from, to);
    read(plan, out);
    requireEnd();
  }

  /** Walks the next record. After a bad one, the place of the next is unknown. */
  void read(AvroPlan plan, RowWriter out) throws BadRecord {
    valuesLeft = Limits.RECORD_BYTES;
    try {
      if (plan.type == Schema.Type.RECORD) {
        record(plan, out, 1);
      } else {
        value(plan, out, 0);
      }
    } catch (EOFException e) {
      throw malformed(ENDS_EARLY);
    } catch (IOException | AvroRuntimeException e) {
      throw malformed("a number is damaged");
    } finally {
      next = position();
    }
    if (next > end) {
      throw malformed(ENDS_EARLY);
    }
  }

  void requireEnd() throws BadRecord {
    if (next < end) {
      throw malformed(end - next + " bytes are left over");
    }
  }

  /** Kept small, so that the two commonest types cost no call. */
  private void value(AvroPlan declared, RowWriter out, int depth) throws IOException, BadRecord {
    AvroPlan plan = declared;
    if (plan.type == Schema.Type.UNION) {
      plan = plan.parts[index(plan.parts.length, "a union has no branch ")];
    }
    if (plan.type == Schema.Type.LONG || plan.type == Schema.Type.INT) {
      long value = in.readLong();
      if (plan.isWanted) {
        number(plan, value, out);
      }
    } else if (plan.type == Schema.Type.STRING) {
      long length = in.readLong();
      if (plan.isWanted) {
        out.text(bytes, pass(length), (int) length);
      } else if (length >= 0 && length <= end - next) {
        in.skipFixed((int) length);
      } else {
        pass(length);
      }
    } else {
      other(plan, out, depth);
    }
  }

  private void record(AvroPlan plan, RowWriter out, int depth) throws IOException, BadRecord {
    spend(plan.parts.length);
    if (plan.isWanted) {
      out.beginRecord();
    }
    for (int i = 0; i < plan.parts.length; i++) {
      AvroPlan field = plan.parts[i];
      if (field.isWanted) {
        out.field(field.wanted, plan.names[i]);
      }
      value(field, out, depth);
    }
    if (plan.isWanted) {
      out.endRecord();
    }
  }

  private void collection(AvroPlan plan, RowWriter out, int depth) throws IOException, BadRecord {
    boolean isMap = plan.type == Schema.Type.MAP;
    if (plan.isWanted) {
      out.begin(isMap);
    }
    // The decoder's own calls for these counts keep one total for lists at every depth.
    for (long count = in.readLong(); count != 0; count = in.readLong()) {
      if (count < 0) {
        // Such a run of elements gives its size in bytes too.
        in.readLong();
      }
      spend(Math.abs(count));
      for (long left = Math.abs(count); left > 0; left--) {
        long keyLength = isMap ? in.readLong() : 0;
        int key = pass(keyLength);
        if (isMap && plan.isWanted) {
          out.key();
          out.text(bytes, key, (int) keyLength);
        }
        value(plan.parts[0], out, depth);
      }
    }
    if (plan.isWanted) {
      out.end(isMap);
    }
  }

  private static void number(AvroPlan plan, long value, RowWriter out) {
    if (plan.meaning == AvroPlan.Meaning.PLAIN) {
      out.integer(value);
      return;
    }
    switch (plan.meaning) {
      case TIMESTAMP -> out.timestamp(value, plan.scale, true);
      case LOCAL_TIMESTAMP -> out.timestamp(value, plan.scale, false);
      case DATE -> out.date((int) value);
      case TIME -> out.timeOfDay(value, plan.scale);
      default -> out.integer(value);
    }
  }

  private void bytes(AvroPlan plan, int offset, int length, RowWriter out) {
    if (plan.meaning == AvroPlan.Meaning.DECIMAL) {
      out.decimal(bytes, offset, length, plan.scale);
    } else if (plan.meaning == AvroPlan.Meaning.UUID) {
      out.uuid(bytes, offset);
    } else {
      out.binary(bytes, offset, length);
    }
  }

  private void other(AvroPlan plan, RowWriter out, int depth) throws IOException, BadRecord {
    requireWithin();
    switch (plan.type) {
      case RECORD -> record(plan, out, RowWriter.deeper(depth));
      case ARRAY, MAP -> collection(plan, out, RowWriter.deeper(depth));
      case BYTES, FIXED -> {
        long length = plan.type == Schema.Type.FIXED ? plan.fixedBytes : in.readLong();
        int start = pass(length);
        if (plan.isWanted) {
          bytes(plan, start, (int) length, out);
        }
      }
      case FLOAT, DOUBLE -> {
        boolean isFloat = plan.type == Schema.Type.FLOAT;
        double value = isFloat ? in.readFloat() : in.readDouble();
        if (plan.isWanted) {
          out.real(value, isFloat);
        }
      }
      case BOOLEAN -> {
        boolean value = in.readBoolean();
        if (plan.isWanted) {
          out.bool(value);
        }
      }
      case ENUM -> {
        byte[] symbol = plan.names[index(plan.names.length, "an enum has no symbol ")];
        if (plan.isWanted) {
          out.text(symbol, 0, symbol.length);
        }
      }
      default -> {
        if (plan.isWanted) {
          out.nothing();
        }
      }
    }
  }

  private int index(int count, String fault) throws IOException, BadRecord {
    long index = in.readLong();
    if (index < 0 || index >= count) {
      throw malformed(fault + index);
    }
    return (int) index;
  }

  /** Passes a value's bytes where they lie, and returns their start. */
  private int pass(long length) throws IOException, BadRecord {
    int start = position();
    if (length < 0 || length > end - start) {
      throw malformed("a value has %d bytes of the %d left".formatted(length, end - start));
    }
    in.skipFixed((int) length);
    return start;
  }

  private int position() {
    return bytes.length - in.remainingBytes();
  }

  private void requireWithin() throws EOFException {
    if (position() > end) {
      throw new EOFException();
    }
  }

  private void spend(long values) throws IOException, BadRecord {
    if (values < 0 || values > valuesLeft) {
      requireWithin();
      throw RowWriter.tooLarge();
    }
    valuesLeft -= values;
  }

  /** What was read past the range says nothing of the record. */
  private BadRecord malformed(String fault) {
    return new BadRecord(
        Reason.MALFORMED, "not Avro of its schema: " + (position() > end ? ENDS_EARLY : fault));
  }
}
