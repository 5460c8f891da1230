package io.headcount.job.connector.format.parquet;

import io.headcount.job.connector.format.typed.WireCursor;
import io.headcount.job.event.record.ByteScan;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a page's values, many at a time. A <i>raw</i> value is an integer, the bits of a real, 0
 * or 1 for a boolean, or else the start and the end of its range in {@link #bytes}.
 */
abstract class PageValues {
  /** The most that one call reads. */
  static final int BLOCK = 8192;

  byte[] bytes = {};

  /** The dictionary of the page, if it has one. */
  @Nullable PageDictionary dictionary;

  /** With a dictionary, it gives the values' codes too. */
  abstract void read(long[] into, int[] codes, int count) throws IOException;

  /** How many values {@link #bytes} can hold at once. */
  int mostAtOnce() {
    return BLOCK;
  }

  static int start(long raw) {
    return (int) (raw >>> 32);
  }

  static int length(long raw) {
    return (int) raw - start(raw);
  }

  private static long range(int start, int end) {
    return (long) start << 32 | end;
  }

  /** Values one after another, of any type but boolean. */
  static final class Plain extends PageValues {
    private final WireCursor in;
    private final PrimitiveTypeName type;
    private final int fixedBytes;

    Plain(WireCursor in, ColumnDescriptor column) {
      this.in = in;
      bytes = in.bytes();
      type = column.getPrimitiveType().getPrimitiveTypeName();
      fixedBytes = type == PrimitiveTypeName.INT96 ? 12 : column.getPrimitiveType().getTypeLength();
    }

    @Override
    void read(long[] into, int[] codes, int count) throws IOException {
      switch (type) {
        case INT64, DOUBLE -> {
          int from = in.pass((long) Long.BYTES * count);
          for (int i = 0; i < count; i++) {
            into[i] = ByteScan.word(bytes, from + Long.BYTES * i);
          }
        }
        case INT32, FLOAT -> {
          for (int i = 0; i < count; i++) {
            into[i] = (int) in.fixed(Integer.BYTES);
          }
        }
        case BOOLEAN -> {
          if (count > 0) {
            throw new IOException("a page lacks its booleans");
          }
        }
        default -> {
          for (int i = 0; i < count; i++) {
            long length = type == PrimitiveTypeName.BINARY ? in.fixed(Integer.BYTES) : fixedBytes;
            into[i] = range(in.pass(length), in.position());
          }
        }
      }
    }
  }

  /** Codes of a dictionary. */
  static final class Indexed extends PageValues {
    private final Runs runs;
    private final long[] raws;

    Indexed(Runs runs, PageDictionary dictionary) {
      this.runs = runs;
      this.dictionary = dictionary;
      bytes = dictionary.bytes;
      raws = dictionary.raws;
    }

    @Override
    void read(long[] into, int[] codes, int count) throws IOException {
      runs.read(codes, count);
      for (int i = 0; i < count; i++) {
        into[i] = raws[codes[i]];
      }
    }
  }

  /** The other encodings, which the library reads a value at a time. */
  static final class Library extends PageValues {
    private final ValuesReader reader;
    private final PrimitiveTypeName type;

    Library(ValuesReader reader, ColumnDescriptor column) {
      this.reader = reader;
      type = column.getPrimitiveType().getPrimitiveTypeName();
    }

    @Override
    int mostAtOnce() {
      return type.javaType.isPrimitive() ? BLOCK : 1;
    }

    @Override
    void read(long[] into, int[] codes, int count) {
      for (int i = 0; i < count; i++) {
        into[i] =
            switch (type) {
              case BOOLEAN -> reader.readBoolean() ? 1 : 0;
              case INT32 -> reader.readInteger();
              case INT64 -> reader.readLong();
              case FLOAT -> Float.floatToRawIntBits(reader.readFloat());
              case DOUBLE -> Double.doubleToRawLongBits(reader.readDouble());
              default -> keep(reader.readBytes().toByteBuffer());
            };
      }
    }

    private long keep(ByteBuffer value) {
      bytes = value.array();
      return range(value.arrayOffset() + value.position(), value.arrayOffset() + value.limit());
    }
  }
}
