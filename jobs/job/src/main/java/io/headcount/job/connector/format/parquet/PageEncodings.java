package io.headcount.job.connector.format.parquet;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.VersionParser.ParsedVersion;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Picks the decoders for the pages of one column in one row group, and keeps its dictionary. */
final class PageEncodings {
  private static final PageDictionary BOOLEANS = new PageDictionary(new byte[0], new long[] {0, 1});

  private final ColumnDescriptor column;
  private final @Nullable ParsedVersion writer;
  private PageDictionary dictionary = new PageDictionary(new byte[0], new long[0]);
  private @Nullable ValuesReader previous;

  PageEncodings(ColumnDescriptor column, @Nullable ParsedVersion writer) {
    this.column = column;
    this.writer = writer;
  }

  void setDictionary(byte[] page, int count) throws IOException {
    if (count > page.length) {
      throw UnreadableParquet.damage("a dictionary has more values than bytes");
    }
    long[] raws = new long[count];
    direct(ByteBuffer.wrap(page), Encoding.PLAIN, count).read(raws, IntArrays.EMPTY_ARRAY, count);
    dictionary = new PageDictionary(page, raws);
  }

  /** Passes one kind of levels in a page of the first version. */
  static ColumnPages.Levels levels(ByteBuffer in, Encoding encoding, int highest, int count)
      throws IOException {
    int width = BytesUtils.getWidthFromMaxInt(highest);
    if (highest == 0) {
      return ColumnPages.Levels.ZEROS;
    }
    if (encoding == Encoding.RLE) {
      return Runs.sized(in, width);
    }
    if (encoding != Encoding.BIT_PACKED) {
      throw new IOException("levels in " + encoding);
    }
    ValuesReader reader = new ByteBitPackingValuesReader(highest, Packer.BIG_ENDIAN);
    ByteBuffer packed = ColumnPages.take(in, ((long) count * width + 7) / 8);
    reader.initFromPage(count, ByteBufferInputStream.wrap(packed));
    return (into, wanted) -> {
      for (int i = 0; i < wanted; i++) {
        into[i] = reader.readInteger();
      }
    };
  }

  /** Of the rest of a page, which has {@code count} entries with its nulls. */
  PageValues values(ByteBuffer in, Encoding encoding, int count) throws IOException {
    boolean isBoolean =
        column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN;
    // A page of nulls may have no bytes for values, whatever its encoding.
    if (!in.hasRemaining()) {
      return direct(in, Encoding.PLAIN, count);
    }
    if (encoding == Encoding.RLE && isBoolean) {
      return new PageValues.Indexed(Runs.sized(in, 1), BOOLEANS);
    }
    if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      int width = in.get();
      return new PageValues.Indexed(new Runs(in, width), dictionary);
    }
    return direct(in, encoding, count);
  }

  private PageValues direct(ByteBuffer in, Encoding encoding, int count) throws IOException {
    ClaimedSizes.check(ByteBufferInputStream.wrap(in), encoding, count);
    var named = org.apache.parquet.column.Encoding.valueOf(encoding.name());
    ValuesReader reader = named.getValuesReader(column, ValuesType.VALUES);
    // The reader of the next page may need this one's last value.
    boolean isKept = reader instanceof RequiresPreviousReader;
    reader.initFromPage(
        count, ByteBufferInputStream.wrap(isKept ? ByteBuffer.wrap(ColumnPages.copy(in)) : in));
    // Old writers carried a prefix over from one page to the next.
    if (reader instanceof RequiresPreviousReader chained
        && CorruptDeltaByteArrays.requiresSequentialReads(writer, named)) {
      chained.setPreviousReader(previous);
    }
    previous = reader;
    return new PageValues.Direct(reader, column, encoding == Encoding.PLAIN);
  }
}
