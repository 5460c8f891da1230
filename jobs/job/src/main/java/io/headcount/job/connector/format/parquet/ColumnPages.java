package io.headcount.job.connector.format.parquet;

import io.headcount.job.connector.format.typed.BlockCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.VersionParser.ParsedVersion;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The pages of one column, fetched as they are needed. Each overwrites the one before. */
final class ColumnPages {
  private final ColumnDescriptor column;
  private final @Nullable ParsedVersion writer;
  private final ChunkBytes in;
  private PageEncodings encodings;
  private BlockCodec codec = BlockCodec.NONE;
  private byte[] room = {};

  /** The levels of a page's entries, in order. */
  interface Levels {
    /** Of a column that can have no other. The array must hold zeros already. */
    Levels ZEROS = (into, count) -> {};

    void read(int[] into, int count) throws IOException;
  }

  /** Each of its entries has two levels, and a value unless it is null. */
  record Page(int entries, Levels repetitions, Levels definitions, PageValues values) {}

  ColumnPages(ChunkBytes in, ColumnDescriptor column, @Nullable ParsedVersion writer) {
    this.in = in;
    this.column = column;
    this.writer = writer;
    encodings = new PageEncodings(column, writer);
  }

  /** Goes on with the column's part of a row group. */
  void open(ColumnMetaData chunk) {
    encodings = new PageEncodings(column, writer);
    in.moveTo(start(chunk), chunk.total_compressed_size);
    codec =
        switch (chunk.codec) {
          case UNCOMPRESSED -> BlockCodec.NONE;
          case SNAPPY -> BlockCodec.SNAPPY;
          case GZIP -> BlockCodec.GZIP;
          case ZSTD -> BlockCodec.ZSTD;
          case LZ4_RAW -> BlockCodec.LZ4;
          default ->
              throw new UnreadableParquet(
                  "its Parquet codec is %s; write it with snappy, gzip, zstd or lz4_raw"
                      .formatted(chunk.codec));
        };
  }

  /** Some writers give a dictionary's offset as 0 where there is none. */
  static long start(ColumnMetaData chunk) {
    long dictionary = chunk.dictionary_page_offset;
    return dictionary > 0 && dictionary < chunk.data_page_offset
        ? dictionary
        : chunk.data_page_offset;
  }

  Page next() throws IOException {
    PageHeader header = header();
    if (header.isSetDictionary_page_header()) {
      ByteBuffer plain = expand(header, stored(header), codec, 0);
      encodings.setDictionary(copy(plain), header.dictionary_page_header.num_values);
      header = header();
    }
    return header.isSetData_page_header_v2()
        ? secondVersion(header, stored(header))
        : firstVersion(header, stored(header));
  }

  private Page firstVersion(PageHeader header, ByteBuffer stored) throws IOException {
    DataPageHeader page = header.data_page_header;
    ByteBuffer plain = expand(header, stored, codec, 0);
    int count = page.num_values;
    return new Page(
        count,
        PageEncodings.levels(
            plain, page.repetition_level_encoding, column.getMaxRepetitionLevel(), count),
        PageEncodings.levels(
            plain, page.definition_level_encoding, column.getMaxDefinitionLevel(), count),
        encodings.values(plain, page.encoding, count));
  }

  /** Its levels come first, and are not compressed. */
  private Page secondVersion(PageHeader header, ByteBuffer stored) throws IOException {
    DataPageHeaderV2 page = header.data_page_header_v2;
    int start = stored.position();
    Levels repetitions =
        runs(stored, page.repetition_levels_byte_length, column.getMaxRepetitionLevel());
    Levels definitions =
        runs(stored, page.definition_levels_byte_length, column.getMaxDefinitionLevel());
    boolean isPacked = page.is_compressed && stored.remaining() > 0;
    ByteBuffer plain =
        expand(header, stored, isPacked ? codec : BlockCodec.NONE, stored.position() - start);
    return new Page(
        page.num_values,
        repetitions,
        definitions,
        encodings.values(plain, page.encoding, page.num_values));
  }

  private static Levels runs(ByteBuffer in, int length, int highest) throws IOException {
    ByteBuffer runs = take(in, length);
    return highest == 0 ? Levels.ZEROS : new Runs(runs, BytesUtils.getWidthFromMaxInt(highest));
  }

  /** Passes the next bytes, and gives them at the same place in the array. */
  static ByteBuffer take(ByteBuffer in, long length) throws IOException {
    if (length < 0 || length > in.remaining()) {
      throw new IOException("a part of a page has " + length + " bytes");
    }
    ByteBuffer part = ByteBuffer.wrap(in.array(), in.position(), (int) length);
    in.position(part.limit());
    return part;
  }

  /** What remains, in an array that no later page overwrites. */
  static byte[] copy(ByteBuffer in) {
    return Arrays.copyOfRange(in.array(), in.position(), in.limit());
  }

  private PageHeader header() {
    try {
      return Util.readPageHeader(in, null, null);
    } catch (IOException e) {
      throw UnreadableParquet.damage("a page's header cannot be decoded");
    }
  }

  private ByteBuffer stored(PageHeader header) {
    try {
      ByteBuffer stored = in.take(BlockCodec.checkSize(header.compressed_page_size, "a page"));
      CRC32 sum = new CRC32();
      sum.update(stored.array(), stored.position(), header.isSetCrc() ? stored.remaining() : 0);
      if ((int) sum.getValue() != header.crc) {
        throw new IOException("a page's checksum differs");
      }
      return stored;
    } catch (IOException e) {
      throw UnreadableParquet.damage(String.valueOf(e.getMessage()));
    }
  }

  /** Decompresses what remains of a page, of which some bytes of levels were passed. */
  private ByteBuffer expand(PageHeader header, ByteBuffer stored, BlockCodec by, int passed) {
    try {
      int most = BlockCodec.checkSize((long) header.uncompressed_page_size - passed, "it");
      ByteBuffer plain = by.expand(stored, most, room);
      room = by == BlockCodec.NONE ? room : plain.array();
      return plain;
    } catch (IOException e) {
      throw UnreadableParquet.damage("a page cannot be decompressed: " + e.getMessage());
    }
  }
}
