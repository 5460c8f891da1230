package io.headcount.job.connector.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.CountingInputStream;
import io.headcount.job.connector.format.FileRange;
import io.headcount.job.connector.format.typed.BlockCodec;
import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.TypedReader;
import io.headcount.job.connector.format.typed.WantedFields;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.Reason;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a container file that start in a range. Avro's own reader allocates whatever size a
 * block claims, and expands it without a limit.
 */
final class AvroContainer implements TypedReader.Records {
  private final FileRange range;
  private final CountingInputStream stream;
  private final BinaryDecoder in;
  private final AvroWalker walker = new AvroWalker();
  private @Nullable AvroPlan plan;
  private BlockCodec codec = BlockCodec.NONE;
  private byte[] sync = {};

  // The present block.
  private long start;
  private long recordsLeft;
  private int storedBytes;
  private byte[] stored = {};
  private byte[] room = {};
  private @Nullable BadRecord lost;

  AvroContainer(FileRange range) throws IOException {
    this.range = range;
    stream = new CountingInputStream(new BufferedInputStream(range.file().open(0)));
    in = DecoderFactory.get().directBinaryDecoder(stream, null);
  }

  @Override
  public void open(NamedFields fields) throws IOException {
    if (!Arrays.equals(stream.readNBytes(4), DataFileConstants.MAGIC)) {
      throw TypedReader.notOf("an Avro container file", range.file());
    }
    String schema = "";
    for (long count = number(); count != 0; count = number()) {
      if (count < 0) {
        number();
      }
      for (long left = Math.abs(count); left > 0; left--) {
        String key = new String(bytes(size("the header")), UTF_8);
        byte[] value = bytes(size("the header"));
        if (key.equals(DataFileConstants.SCHEMA)) {
          schema = new String(value, UTF_8);
        } else if (key.equals(DataFileConstants.CODEC)) {
          codec = codec(value);
        }
      }
    }
    sync = bytes(DataFileConstants.SYNC_SIZE);
    WantedFields wanted = WantedFields.of(fields);
    plan = AvroPlan.of(AvroPlan.parse(List.of(schema)), wanted);
    wanted.requireKeys();
  }

  @Override
  public long skip(long records) throws IOException {
    long passed = 0;
    while (nextHeader()) {
      if (start >= range.from() && passed + recordsLeft > records) {
        load();
        break;
      }
      passed += recordsLeft;
      recordsLeft = 0;
      try {
        stream.skipNBytes(storedBytes);
      } catch (EOFException e) {
        throw damage("it ends early");
      }
      checkSync();
    }
    return passed;
  }

  @Override
  public boolean read(RowWriter out) throws IOException, BadRecord {
    while (recordsLeft == 0) {
      if (!nextHeader()) {
        return false;
      }
      load();
    }
    recordsLeft--;
    if (lost != null) {
      throw lost;
    }
    try {
      walker.read(requireNonNull(plan), out);
    } catch (BadRecord bad) {
      lost = new BadRecord(Reason.MALFORMED, "it follows an unreadable record in its Avro block");
      throw bad;
    }
    if (recordsLeft == 0) {
      walker.requireEnd();
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private boolean nextHeader() throws IOException {
    start = stream.getCount();
    stream.mark(1);
    if (start >= range.to() || stream.read() < 0) {
      return false;
    }
    stream.reset();
    recordsLeft = number();
    storedBytes = size("a block");
    if (recordsLeft < 0 || recordsLeft > BlockCodec.MOST_BYTES) {
      throw damage("a block has " + recordsLeft + " records");
    }
    return true;
  }

  private void load() throws IOException {
    // The size is only a claim, so the array grows as the bytes come.
    for (int filled = 0; filled < storedBytes; ) {
      stored = ByteArrays.grow(stored, filled + Math.min(storedBytes - filled, 1 << 16), filled);
      int read = stream.read(stored, filled, Math.min(stored.length, storedBytes) - filled);
      if (read < 0) {
        throw damage("it ends early");
      }
      filled += read;
    }
    checkSync();
    ByteBuffer block;
    try {
      block = expand();
    } catch (IOException e) {
      throw damage("a block cannot be decompressed: " + e.getMessage());
    }
    // Any record with a time takes a byte.
    if (recordsLeft > block.limit() || (recordsLeft == 0 && block.limit() > 0)) {
      throw damage("a block of %d bytes has %d records".formatted(block.limit(), recordsLeft));
    }
    walker.point(block.array(), 0, block.limit());
    lost = null;
  }

  private ByteBuffer expand() throws IOException {
    boolean hasSum = codec == BlockCodec.SNAPPY && storedBytes >= Integer.BYTES;
    int end = hasSum ? storedBytes - Integer.BYTES : storedBytes;
    ByteBuffer block = codec.expand(ByteBuffer.wrap(stored, 0, end), BlockCodec.MOST_BYTES, room);
    room = codec == BlockCodec.NONE ? room : block.array();
    if (!hasSum) {
      return block;
    }
    CRC32 sum = new CRC32();
    sum.update(block.duplicate());
    if ((int) sum.getValue() != ByteBuffer.wrap(stored).getInt(end)) {
      throw new IOException("its checksum differs");
    }
    return block;
  }

  private void checkSync() throws IOException {
    if (!Arrays.equals(bytes(sync.length), sync)) {
      throw damage("a block does not end with the file's marker");
    }
  }

  private long number() throws IOException {
    try {
      return in.readLong();
    } catch (EOFException | InvalidNumberEncodingException e) {
      throw damage("a size is incomplete");
    }
  }

  private int size(String what) throws IOException {
    long bytes = number();
    try {
      return BlockCodec.checkSize(bytes, what);
    } catch (IOException e) {
      throw damage(String.valueOf(e.getMessage()));
    }
  }

  private byte[] bytes(int length) throws IOException {
    byte[] bytes = stream.readNBytes(length);
    if (bytes.length < length) {
      throw damage("it ends early");
    }
    return bytes;
  }

  private IllegalArgumentException damage(String what) {
    return TypedReader.damage("Avro", what + " (near byte " + stream.getCount() + ")");
  }

  private static BlockCodec codec(byte[] name) {
    return switch (new String(name, UTF_8)) {
      case DataFileConstants.NULL_CODEC -> BlockCodec.NONE;
      case DataFileConstants.DEFLATE_CODEC -> BlockCodec.DEFLATE;
      case DataFileConstants.SNAPPY_CODEC -> BlockCodec.SNAPPY;
      case DataFileConstants.ZSTANDARD_CODEC -> BlockCodec.ZSTD;
      case DataFileConstants.BZIP2_CODEC -> BlockCodec.BZIP2;
      default ->
          throw new IllegalArgumentException(
              "its Avro codec is %s; write it with deflate, snappy, zstandard or bzip2"
                  .formatted(ByteScan.quote(name, 0, name.length)));
    };
  }
}
