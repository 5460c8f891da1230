package io.headcount.job.connector.format.parquet;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.flink.core.fs.FSDataInputStream;

/**
 * One column's place in the stream that all share, read ahead into an array that it keeps. A
 * failure of the file system is an {@link UncheckedIOException}, so that it is not taken for
 * damage.
 */
final class ChunkBytes extends InputStream {
  private static final int MOST_AHEAD = 1 << 20;
  private static final int LEAST_AHEAD = 1 << 8;

  private final FSDataInputStream file;
  private final long fileBytes;
  private byte[] bytes = {};
  private int next;
  private int filled;

  // In the file, the place after what is filled, and where the chunk claims to end.
  private long offset;
  private long end;

  ChunkBytes(FSDataInputStream file, long fileBytes) {
    this.file = file;
    this.fileBytes = fileBytes;
  }

  void moveTo(long start, long length) {
    offset = start;
    end = start + length;
    next = 0;
    filled = 0;
  }

  @Override
  public int read() {
    return fill(1) ? bytes[next++] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int from, int length) {
    if (length > 0 && !fill(1)) {
      return -1;
    }
    int count = Math.min(length, filled - next);
    System.arraycopy(bytes, next, into, from, count);
    next += count;
    return count;
  }

  /** The next bytes, which last until the next read. */
  ByteBuffer take(int length) throws IOException {
    if (!fill(length)) {
      throw new IOException("a page ends early");
    }
    next += length;
    return ByteBuffer.wrap(bytes, next - length, length);
  }

  private boolean fill(int length) {
    int kept = filled - next;
    if (kept >= length || length - kept > fileBytes - offset) {
      return kept >= length;
    }
    long ahead = Math.max(LEAST_AHEAD, Math.min(end - offset, MOST_AHEAD));
    int wanted = (int) Math.max(length - kept, ahead);
    System.arraycopy(bytes, next, bytes, 0, kept);
    bytes = ByteArrays.grow(bytes, kept + wanted, kept);
    try {
      file.seek(offset);
      filled = kept + file.readNBytes(bytes, kept, wanted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    offset += filled - kept;
    next = 0;
    return filled >= length;
  }
}
