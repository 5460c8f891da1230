package io.headcount.job.connector.format.protobuf;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_START_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static com.google.protobuf.WireFormat.getTagFieldNumber;
import static com.google.protobuf.WireFormat.getTagWireType;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.headcount.job.connector.format.protobuf.MessagePlan.Field;
import io.headcount.job.connector.format.protobuf.MessagePlan.Shape;
import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.WantedFields;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Reason;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/**
 * Walks messages with Protobuf's decoder, without building them. Fields come in any order and may
 * come again, so a message is first scanned for where its wanted fields lie, and these are then
 * written.
 *
 * <p>A <i>raw</i> value is the number on the wire, or the start and the end of its bytes.
 */
final class ProtobufWalker {
  // What the scan notes of a field: how often it came, its last raw value, and its first tag.
  private static final int COUNT = 0;
  private static final int LAST = 1;
  private static final int FIRST = 2;
  private static final int NOTES = 3;

  /** The notes of all the open messages. */
  private long[] stack = new long[64];

  /** One for each depth, where messages mostly come in the order in which they lie. */
  private final MovingDecoder[] decoders = new MovingDecoder[RowWriter.NESTING + 1];

  private int top;
  private long mergedBytes;

  /** Takes each raw value of a field that came more than once. */
  private interface Occurrences {
    void accept(long raw) throws IOException, BadRecord;
  }

  ProtobufWalker() {
    Arrays.setAll(decoders, depth -> new MovingDecoder());
  }

  void read(MessagePlan plan, byte[] bytes, int from, int to, RowWriter out) throws BadRecord {
    top = 0;
    mergedBytes = 0;
    try {
      message(
          plan, bytes, from < to && bytes[from] == 0 ? body(bytes, from, to) : from, to, out, 1);
    } catch (IOException e) {
      throw malformed("a tag or a length is damaged, or it ends within a field");
    }
  }

  /** No tag is zero, so this is a registry's framing: a schema's id, and indexes of the type. */
  private int body(byte[] bytes, int from, int to) throws IOException {
    CodedInputStream in = decoders[0].at(bytes, from);
    in.skipRawBytes(1 + Integer.BYTES);
    for (long left = in.readSInt64(); left != 0 && in.getTotalBytesRead() <= to; left--) {
      in.readSInt64();
    }
    return in.getTotalBytesRead();
  }

  private void message(MessagePlan plan, byte[] bytes, int from, int to, RowWriter out, int depth)
      throws IOException, BadRecord {
    int base = scan(plan, bytes, from, to, depth);
    if (plan.shape == Shape.RECORD) {
      out.beginRecord();
      for (int i = 0; i < plan.fields.length; i++) {
        Field field = plan.fields[i];
        if (field.wanted() != WantedFields.NONE) {
          out.field(field.wanted(), field.name());
          field(field, base + NOTES * i, bytes, to, out, depth);
        }
      }
      out.endRecord();
    } else {
      wellKnown(plan, base, bytes, to, out, depth);
    }
    top = base;
  }

  private void wellKnown(MessagePlan plan, int base, byte[] bytes, int to, RowWriter out, int depth)
      throws IOException, BadRecord {
    Field[] fields = plan.fields;
    if (plan.shape == Shape.TIMESTAMP) {
      out.instant(stack[base + LAST], stack[base + NOTES + LAST], true);
    } else if (plan.shape == Shape.ENTRY) {
      out.key();
      value(fields[0], stack[base + LAST], bytes, out, depth);
      value(fields[1], stack[base + NOTES + LAST], bytes, out, depth);
    } else {
      int set = fields.length - 1;
      while (set > 0 && stack[base + NOTES * set + COUNT] == 0) {
        set--;
      }
      // The only enum here is the null of a Struct.
      if (fields[set].symbols().isEmpty()) {
        field(fields[set], base + NOTES * set, bytes, to, out, depth);
      } else {
        out.nothing();
      }
    }
  }

  /** Returns where the message's notes begin. */
  private int scan(MessagePlan plan, byte[] bytes, int from, int to, int depth)
      throws IOException, BadRecord {
    int base = top;
    top += NOTES * plan.fields.length;
    if (top > stack.length) {
      stack = Arrays.copyOf(stack, 2 * top);
    }
    for (int notes = base; notes < top; notes += NOTES) {
      stack[notes + COUNT] = 0;
      stack[notes + LAST] = 0;
    }
    CodedInputStream in = decoders[depth].at(bytes, from);
    int at = from;
    while (at < to) {
      int tag = in.readTag();
      long raw = raw(in, tag, bytes, to);
      if (in.getTotalBytesRead() > to) {
        throw new EOFException();
      }
      int index = plan.indexOfPlain(tag);
      if (index >= 0) {
        stack[base + NOTES * index + COUNT] = 1;
        stack[base + NOTES * index + LAST] = raw;
      } else if (index == MessagePlan.INVOLVED) {
        note(plan, base, tag, raw, at);
      }
      at = in.getTotalBytesRead();
    }
    if (at > to) {
      throw new EOFException();
    }
    return base;
  }

  private void note(MessagePlan plan, int base, int tag, long raw, int at) throws BadRecord {
    int index = plan.indexOf(getTagFieldNumber(tag));
    if (index == MessagePlan.UNKEPT) {
      return;
    }
    Field field = plan.fields[index];
    if (getTagWireType(tag) != field.wireType() && !isPacked(field, tag)) {
      throw malformed("the field " + field.descriptor().getName() + " has another type");
    }
    for (int rival : field.rivals()) {
      stack[base + NOTES * rival + COUNT] = 0;
    }
    int notes = base + NOTES * index;
    stack[notes + LAST] = raw;
    if (stack[notes + COUNT]++ == 0) {
      stack[notes + FIRST] = at;
    }
  }

  private static boolean isPacked(Field field, int tag) {
    return field.wireType() != WIRETYPE_LENGTH_DELIMITED
        && getTagWireType(tag) == WIRETYPE_LENGTH_DELIMITED
        && field.descriptor().isPackable();
  }

  /** Reads the value of a tag in a message that ends at {@code to}. */
  private static long raw(CodedInputStream in, int tag, byte[] bytes, int to) throws IOException {
    int wireType = getTagWireType(tag);
    if (wireType == WIRETYPE_VARINT) {
      return in.readRawVarint64();
    }
    if (wireType == WIRETYPE_LENGTH_DELIMITED) {
      int length = in.readRawVarint32();
      int start = in.getTotalBytesRead();
      in.skipRawBytes(length);
      return (long) start << 32 | (start + length);
    }
    return rareRaw(in, tag, bytes, to);
  }

  private static long rareRaw(CodedInputStream in, int tag, byte[] bytes, int to)
      throws IOException {
    return switch (getTagWireType(tag)) {
      case WIRETYPE_FIXED32 -> in.readFixed32();
      case WIRETYPE_FIXED64 -> in.readFixed64();
      case WIRETYPE_START_GROUP -> {
        int start = in.getTotalBytesRead();
        CodedInputStream group = MovingDecoder.of(bytes, start, to);
        group.skipField(tag);
        in.skipRawBytes(group.getTotalBytesRead() - start);
        int end = group.getTotalBytesRead() - CodedOutputStream.computeUInt32SizeNoTag(tag);
        yield (long) start << 32 | end;
      }
      default -> throw new IOException("no wire type");
    };
  }

  private void field(Field field, int notes, byte[] bytes, int to, RowWriter out, int depth)
      throws IOException, BadRecord {
    long count = stack[notes + COUNT];
    if (field.isRepeated() || (count > 1 && field.message() != null)) {
      several(field, count == 0 ? to : (int) stack[notes + FIRST], bytes, to, out, depth);
    } else if (count == 0 && field.hasPresence()) {
      out.nothing();
    } else {
      value(field, stack[notes + LAST], bytes, out, depth);
    }
  }

  private void several(Field field, int from, byte[] bytes, int to, RowWriter out, int depth)
      throws IOException, BadRecord {
    if (field.isRepeated()) {
      boolean isMap = field.descriptor().isMapField();
      out.begin(isMap);
      each(field, bytes, from, to, raw -> value(field, raw, bytes, out, depth));
      out.end(isMap);
      return;
    }
    // The pieces of a message mean what they would back to back.
    ByteArrayOutputStream merged = new ByteArrayOutputStream();
    each(field, bytes, from, to, raw -> merged.write(bytes, start(raw), length(raw)));
    mergedBytes += merged.size();
    if (mergedBytes > Limits.RECORD_BYTES) {
      throw RowWriter.tooLarge();
    }
    value(field, merged.size(), merged.toByteArray(), out, depth);
  }

  private static void each(Field field, byte[] bytes, int from, int to, Occurrences action)
      throws IOException, BadRecord {
    CodedInputStream in = MovingDecoder.of(bytes, from, to);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      long raw = raw(in, tag, bytes, to);
      if (getTagFieldNumber(tag) != field.descriptor().getNumber()) {
        continue;
      }
      if (isPacked(field, tag)) {
        var packed = MovingDecoder.of(bytes, start(raw), (int) raw);
        while (!packed.isAtEnd()) {
          action.accept(raw(packed, field.wireType(), bytes, (int) raw));
        }
      } else {
        action.accept(raw);
      }
    }
  }

  private void value(Field field, long raw, byte[] bytes, RowWriter out, int depth)
      throws IOException, BadRecord {
    if (field.type() == FieldDescriptor.Type.INT64) {
      out.integer(raw);
    } else if (field.type() == FieldDescriptor.Type.STRING) {
      out.text(bytes, start(raw), length(raw));
    } else if (field.message() != null) {
      message(field.message(), bytes, start(raw), (int) raw, out, RowWriter.deeper(depth));
    } else {
      otherScalar(field, raw, bytes, out);
    }
  }

  private static void otherScalar(Field field, long raw, byte[] bytes, RowWriter out) {
    int low = (int) raw;
    switch (field.type()) {
      case BYTES -> out.binary(bytes, start(raw), length(raw));
      case INT32, SFIXED32 -> out.integer(low);
      case UINT32, FIXED32 -> out.integer(raw & 0xffffffffL);
      case UINT64, FIXED64 -> out.unsigned(raw);
      case SINT32 -> out.integer(CodedInputStream.decodeZigZag32(low));
      case SINT64 -> out.integer(CodedInputStream.decodeZigZag64(raw));
      case FLOAT -> out.real(Float.intBitsToFloat(low), true);
      case DOUBLE -> out.real(Double.longBitsToDouble(raw), false);
      case BOOL -> out.bool(raw != 0);
      case ENUM -> {
        byte[] symbol = field.symbols().get(low);
        if (symbol == null) {
          out.integer(low);
        } else {
          out.text(symbol, 0, symbol.length);
        }
      }
      default -> out.integer(raw);
    }
  }

  private static int start(long raw) {
    return (int) (raw >>> 32);
  }

  private static int length(long raw) {
    return (int) raw - start(raw);
  }

  private static BadRecord malformed(String fault) {
    return new BadRecord(Reason.MALFORMED, "not Protobuf of input.schema: " + fault);
  }
}
