package io.headcount.job.connector.format.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A page's values from the library's readers, many at a time. A <i>raw</i> value is an integer, the
 * bits of a real, 0 or 1 for a boolean, or else the start and the end of its range in {@link
 * #bytes}.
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

  /** Any other encoding. */
  static final class Direct extends PageValues {
    private final ValuesReader reader;
    private final PrimitiveTypeName type;
    private final boolean isPlain;

    /** Only a plain page is sure to have all its texts in one array. */
    Direct(ValuesReader reader, ColumnDescriptor column, boolean isPlain) {
      this.reader = reader;
      this.isPlain = isPlain;
      type = column.getPrimitiveType().getPrimitiveTypeName();
    }

    @Override
    int mostAtOnce() {
      return isPlain || type.javaType.isPrimitive() ? BLOCK : 1;
    }

    @Override
    void read(long[] into, int[] codes, int count) {
      if (type == PrimitiveTypeName.INT64) {
        for (int i = 0; i < count; i++) {
          into[i] = reader.readLong();
        }
        return;
      }
      for (int i = 0; i < count; i++) {
        into[i] =
            switch (type) {
              case BOOLEAN -> reader.readBoolean() ? 1 : 0;
              case INT32 -> reader.readInteger();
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
