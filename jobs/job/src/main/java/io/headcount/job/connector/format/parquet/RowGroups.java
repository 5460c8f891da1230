package io.headcount.job.connector.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.headcount.job.connector.format.FileRange;
import io.headcount.job.connector.format.typed.BlockCodec;
import io.headcount.job.connector.format.typed.ColumnBlock;
import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.TypedReader;
import io.headcount.job.connector.format.typed.WantedFields;
import io.headcount.job.event.record.NamedFields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The rows of the row groups that start in a range. A page of each named column is in memory. */
final class RowGroups implements TypedReader.Records {
  private static final String MAGIC = "PAR1";
  private static final String ENCRYPTED = "PARE";
  private static final int TAIL_BYTES = 8;

  private final FileRange range;
  private final FSDataInputStream file;
  private final Queue<RowGroup> groups = new ArrayDeque<>();
  private RowAssembly.@Nullable Group row;
  private List<LeafColumn> leaves = List.of();
  private long rowsLeft;

  /** Once a block is refused, the rest of its row group is read by rows. */
  private boolean byColumns;

  RowGroups(FileRange range) throws IOException {
    this.range = range;
    file = range.file().path().getFileSystem().open(range.file().path());
  }

  @Override
  public void open(NamedFields fields) throws IOException {
    String magic = new String(file.readNBytes(MAGIC.length()), US_ASCII);
    if (magic.equals(ENCRYPTED)) {
      throw new UnreadableParquet("encrypted Parquet cannot be read");
    }
    if (!magic.equals(MAGIC)) {
      throw TypedReader.notOf("a Parquet file", range.file());
    }
    byte[] footer = footer();
    WantedFields wanted = WantedFields.of(fields);
    try {
      FileMetaData metadata =
          Util.readFileMetaData(new ByteArrayInputStream(footer), footer.length);
      if (metadata.isSetEncryption_algorithm()) {
        throw new UnreadableParquet("encrypted Parquet cannot be read");
      }
      ParquetSchema schema = new ParquetSchema(metadata.schema, metadata.created_by);
      row = schema.assembly(wanted);
      leaves = row.leaves;
      for (RowGroup group : metadata.row_groups) {
        if (group.num_rows < 0 || group.columns.size() != schema.columns()) {
          throw new IOException("a row group does not fit the schema");
        }
        if (group.num_rows > 0 && start(group) < range.to()) {
          groups.add(group);
        }
      }
    } catch (IOException | RuntimeException e) {
      throw failure("its footer", e);
    }
    wanted.requireKeys();
  }

  @Override
  public long skip(long records) {
    long passed = 0;
    while (!groups.isEmpty()
        && (start(groups.element()) < range.from()
            || passed + groups.element().num_rows <= records)) {
      passed += groups.remove().num_rows;
    }
    return passed;
  }

  @Override
  public boolean read(RowWriter out) throws IOException {
    try {
      if (!hasRow()) {
        return false;
      }
      rowsLeft--;
      requireNonNull(row).read(out);
      return true;
    } catch (RuntimeException e) {
      throw pageFailure(e);
    }
  }

  @Override
  public boolean readColumns(ColumnBlock out, int most) throws IOException {
    try {
      if (!hasRow() || !byColumns) {
        return false;
      }
      int rows = requireNonNull(row).readColumns(out, (int) Math.min(most, rowsLeft));
      rowsLeft -= rows;
      byColumns = rows > 0;
      return byColumns;
    } catch (RuntimeException e) {
      throw pageFailure(e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Opens the next row group if this one is read. */
  private boolean hasRow() {
    if (rowsLeft == 0) {
      leaves.forEach(LeafColumn::requireEnd);
      RowGroup group = groups.poll();
      if (group == null) {
        return false;
      }
      rowsLeft = group.num_rows;
      leaves.forEach(leaf -> leaf.open(file, range.file().storedBytes(), group));
      byColumns = requireNonNull(row).isFlat();
    }
    return true;
  }

  private static IllegalArgumentException pageFailure(RuntimeException cause) throws IOException {
    if (cause instanceof UncheckedIOException ofFileSystem) {
      throw ofFileSystem.getCause();
    }
    return failure("a page", cause);
  }

  private static long start(RowGroup group) {
    return ColumnPages.start(group.columns.get(0).meta_data);
  }

  private byte[] footer() throws IOException {
    long end = range.file().storedBytes() - TAIL_BYTES;
    file.seek(Math.max(end, 0));
    byte[] tail = file.readNBytes(TAIL_BYTES);
    if (tail.length < TAIL_BYTES || !new String(tail, US_ASCII).endsWith(MAGIC)) {
      throw TypedReader.damage("Parquet", "it has no footer");
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length < 0 || length > Math.min(end, BlockCodec.MOST_BYTES)) {
      throw TypedReader.damage("Parquet", "its footer claims " + length + " bytes");
    }
    file.seek(end - length);
    return file.readNBytes(length);
  }

  /** The library's messages may quote the bytes, so only ours are shown. */
  private static IllegalArgumentException failure(String where, Exception cause) {
    if (cause instanceof UnreadableParquet ours) {
      return ours;
    }
    IllegalArgumentException damage = TypedReader.damage("Parquet", where + " cannot be decoded");
    damage.addSuppressed(cause);
    return damage;
  }
}
