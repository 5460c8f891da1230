package io.headcount.job.connector.format.parquet;

import static java.util.Objects.requireNonNull;

import io.headcount.job.connector.format.typed.BlockColumn;
import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.TextDictionary;
import java.io.IOException;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.parquet.VersionParser.ParsedVersion;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** The entries of one column in the present row group, decoded a block at a time. */
final class LeafColumn extends RowAssembly {
  private final ColumnDescriptor descriptor;
  private final ParquetValues values;
  private final int number;
  private final int defined;
  private final @Nullable ParsedVersion writer;
  private @Nullable ColumnPages pages;
  private ColumnPages.@Nullable Page page;

  // The entries that are yet to be decoded.
  private long leftInGroup;
  private int leftInPage;

  // The block. A null has no raw value.
  private final int[] repetitions = new int[PageValues.BLOCK];
  private final int[] definitions = new int[PageValues.BLOCK];
  private final long[] raws = new long[PageValues.BLOCK];
  private final int[] codes = new int[PageValues.BLOCK];
  private @Nullable PageDictionary dictionary;
  private byte[] bytes = {};
  private int size;
  private int entry;
  private int value;
  private int valueAhead;

  LeafColumn(
      SchemaElement element, int number, int defined, int repeats, @Nullable ParsedVersion writer) {
    this.number = number;
    this.defined = defined;
    this.writer = writer;
    PrimitiveTypeName stored =
        element.type == Type.BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(element.type.name());
    var type = new PrimitiveType(Repetition.OPTIONAL, stored, element.type_length, element.name);
    descriptor = new ColumnDescriptor(new String[] {element.name}, type, repeats, defined);
    values = new ParquetValues(element);
    leaves.add(this);
  }

  void open(FSDataInputStream file, long fileBytes, RowGroup group) {
    ColumnMetaData chunk = group.columns.get(number).meta_data;
    leftInGroup = chunk.num_values;
    leftInPage = 0;
    if (pages == null) {
      pages = new ColumnPages(new ChunkBytes(file, fileBytes), descriptor, writer);
    }
    pages.open(chunk);
  }

  @Override
  void read(RowWriter out) {
    if (definition() < defined) {
      out.nothing();
    } else {
      values.write(raws[value++], bytes, out);
    }
    entry++;
  }

  /** How many entries one block can have; at least one, unless each comes alone. */
  int ready() {
    if (entry < size) {
      return size - entry;
    }
    int most = page().values().mostAtOnce();
    return most == 1 ? 0 : (int) Math.min(leftInGroup, Math.min(leftInPage, most));
  }

  /** Hands over some of the {@link #ready} entries, and stays where it is. */
  void readAhead(int count, BlockColumn out, byte[] name) {
    if (entry == size) {
      decode(count);
    }
    valueAhead = value + count - nulls(entry, entry + count);
    TextDictionary texts =
        dictionary != null && values.isText() && valueAhead > value ? dictionary.texts() : null;
    if (values.isBulk()) {
      setNulls(count, out);
      values.writeBulk(raws, value, out);
    } else if (texts != null && texts.serves(count)) {
      setNulls(count, out);
      out.texts(codes, value, texts);
    } else {
      walk(count, out.walk(name));
    }
  }

  private void setNulls(int count, BlockColumn out) {
    for (int i = 0, left = count - (valueAhead - value); left > 0; i++) {
      if (definitions[entry + i] < defined) {
        out.setNull(i);
        left--;
      }
    }
  }

  private void walk(int count, RowWriter out) {
    int next = value;
    for (int i = entry; i < entry + count; i++) {
      if (definitions[i] < defined) {
        out.nothing();
      } else {
        values.write(raws[next++], bytes, out);
      }
    }
  }

  /** Passes the entries of the last {@link #readAhead}. */
  void pass(int count) {
    entry += count;
    value = valueAhead;
  }

  int definition() {
    return definitions[present()];
  }

  /** Zero where a row begins, and after the last. */
  int repetition() {
    return isAtEnd() ? 0 : repetitions[present()];
  }

  void passNull() {
    if (definition() >= defined) {
      throw UnreadableParquet.damage("its columns disagree on a null");
    }
    entry++;
  }

  void requireEnd() {
    if (!isAtEnd()) {
      throw UnreadableParquet.damage("a column has more values than its rows");
    }
  }

  private boolean isAtEnd() {
    return entry == size && leftInGroup == 0;
  }

  private int present() {
    if (entry == size) {
      decode(PageValues.BLOCK);
    }
    return entry;
  }

  /** The page of the next entry to decode. Only call it when the block is read. */
  private ColumnPages.Page page() {
    if (leftInGroup <= 0) {
      throw UnreadableParquet.damage("a column has fewer values than its rows");
    }
    try {
      while (leftInPage <= 0) {
        page = requireNonNull(pages).next();
        leftInPage = page.entries();
      }
    } catch (IOException e) {
      throw badSizes();
    }
    return requireNonNull(page);
  }

  private void decode(int most) {
    ColumnPages.Page from = page();
    int count =
        (int)
            Math.min(Math.min(most, leftInGroup), Math.min(leftInPage, from.values().mostAtOnce()));
    try {
      from.repetitions().read(repetitions, count);
      from.definitions().read(definitions, count);
      from.values().read(raws, codes, count - nulls(0, count));
    } catch (IOException e) {
      throw badSizes();
    }
    bytes = from.values().bytes;
    dictionary = from.values().dictionary;
    leftInGroup -= count;
    leftInPage -= count;
    size = count;
    entry = 0;
    value = 0;
  }

  private int nulls(int from, int to) {
    int nulls = 0;
    for (int i = from; i < to; i++) {
      nulls += (definitions[i] - defined) >>> 31;
    }
    return nulls;
  }

  private static RuntimeException badSizes() {
    return UnreadableParquet.damage("a page's sizes do not add up");
  }
}
