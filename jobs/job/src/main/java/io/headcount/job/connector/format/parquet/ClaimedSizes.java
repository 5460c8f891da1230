package io.headcount.job.connector.format.parquet;

import io.headcount.job.event.record.Limits;
import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;

/**
 * Checks the sizes within a page for which the library allocates unseen. Without it, one damaged
 * byte can ask for gigabytes.
 */
final class ClaimedSizes {
  private static final int MOST_IN_BLOCK = 1 << 16;
  private static final int MOST_VALUES = 1 << 24;
  private static final int MOST_PADDED_GROUPS = 64;

  /** The bytes of some runs, and how many numbers are really in them. */
  record SoundRuns(int bytes, long numbers) {}

  private ClaimedSizes() {}

  static void check(ByteBufferInputStream in, Encoding encoding, int count) throws IOException {
    switch (encoding) {
      case DELTA_BINARY_PACKED, DELTA_LENGTH_BYTE_ARRAY -> deltas(in, count);
      case DELTA_BYTE_ARRAY -> {
        int values = deltas(in, count);
        DeltaBinaryPackingValuesReader prefixes = new DeltaBinaryPackingValuesReader();
        prefixes.initFromPage(count, in);
        for (int i = 0; i < values; i++) {
          require(prefixes.readInteger(), Limits.RECORD_BYTES);
        }
        deltas(in, count);
      }
      default -> {}
    }
  }

  /**
   * The {@code RLE} runs before the first that is empty or too long. The library would repeat the
   * one for ever, and allocate for the other; padding may look like either.
   */
  static SoundRuns soundRuns(ByteBufferInputStream in, int width) throws IOException {
    require(width, Integer.SIZE);
    int sound = 0;
    long numbers = 0;
    while (in.available() > 0) {
      int header = BytesUtils.readUnsignedVarInt(in);
      boolean isPacked = (header & 1) == 1;
      long count = Integer.toUnsignedLong(header) >>> 1;
      long bytes = isPacked ? count * width : (width + 7) / 8;
      // Some writers leave out the padding of the last run.
      if (count == 0
          || (isPacked && 8 * count > MOST_VALUES)
          || bytes > in.available() + (isPacked ? (long) MOST_PADDED_GROUPS * width : 0)) {
        break;
      }
      long present = Math.min(bytes, in.available());
      numbers += present < bytes ? 8 * present / width : isPacked ? 8 * count : count;
      in.skipFully(present);
      sound = (int) in.position();
    }
    return new SoundRuns(sound, numbers);
  }

  /** Looks at the header without passing it, and gives the number of values. */
  private static int deltas(ByteBufferInputStream in, int count) throws IOException {
    in.mark(in.available());
    int blockSize = require(BytesUtils.readUnsignedVarInt(in), MOST_IN_BLOCK);
    require(BytesUtils.readUnsignedVarInt(in), blockSize);
    int values = require(BytesUtils.readUnsignedVarInt(in), Math.min(count, MOST_VALUES));
    in.reset();
    return values;
  }

  private static int require(int size, int most) throws IOException {
    if (size < 0 || size > most) {
      throw new IOException("a size of " + size);
    }
    return size;
  }
}
