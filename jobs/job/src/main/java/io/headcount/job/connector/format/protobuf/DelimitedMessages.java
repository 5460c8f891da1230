package io.headcount.job.connector.format.protobuf;

import com.google.common.io.ByteStreams;
import com.google.protobuf.CodedInputStream;
import io.headcount.job.connector.format.FileKind;
import io.headcount.job.connector.format.FileRange;
import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.TypedReader;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.NamedFields;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * The messages that start in a range of a file in which each follows its length, as {@code
 * writeDelimitedTo} writes them. Nothing marks a start, so a range is found from the beginning.
 */
final class DelimitedMessages implements TypedReader.Records {
  private static final int MOST_LENGTH_BYTES = 5;

  private final FileRange range;
  private final MessagePlan plan;
  private final InputStream stream;
  private final MovingDecoder lengths = new MovingDecoder();
  private final ProtobufWalker walker = new ProtobufWalker();
  private byte[] buffer = new byte[256 << 10];

  // What is unread of the buffer.
  private int next;
  private int filled;

  /** Of the next message's length. */
  private long offset;

  DelimitedMessages(FileRange range, MessagePlan plan) throws IOException {
    this.range = range;
    this.plan = plan;
    stream = range.file().open(0);
  }

  @Override
  public void open(NamedFields fields) throws IOException {
    byte[] head = range.file().head(FileKind.HEAD_BYTES);
    FileKind kind = FileKind.of(head);
    // A short message of strings may be all text, but not so many bytes of them.
    boolean isText = head.length == FileKind.HEAD_BYTES && TypedReader.isText(head);
    if ((kind != null && !kind.isText()) || isText) {
      throw TypedReader.notOf("Protobuf", range.file());
    }
  }

  @Override
  public long skip(long records) throws IOException {
    long passed = 0;
    for (; (offset < range.from() || passed < records) && hasNext(); passed++) {
      pass(nextLength());
    }
    return passed;
  }

  @Override
  public boolean read(RowWriter out) throws IOException, BadRecord {
    if (!hasNext()) {
      return false;
    }
    long length = nextLength();
    int start = pass(length);
    if (start < 0) {
      throw RowWriter.tooLarge();
    }
    walker.read(plan, buffer, start, next, out);
    return true;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private boolean hasNext() throws IOException {
    return offset < range.to() && fill(MOST_LENGTH_BYTES) > 0;
  }

  private long nextLength() {
    try {
      CodedInputStream in = lengths.at(buffer, next);
      long length = in.readRawVarint64();
      if (length >>> 31 == 0 && in.getTotalBytesRead() <= filled) {
        offset += in.getTotalBytesRead() - next + length;
        next = in.getTotalBytesRead();
        return length;
      }
    } catch (IOException e) {
      throw damage();
    }
    throw damage();
  }

  /** Returns where the message lies in the buffer, or -1 if it is too large to be held. */
  private int pass(long length) throws IOException {
    if (length <= Limits.RECORD_BYTES) {
      if (fill((int) length) < length) {
        throw damage();
      }
      next += (int) length;
      return next - (int) length;
    }
    int buffered = (int) Math.min(length, filled - next);
    next += buffered;
    // Skipping would not notice the end of a local file.
    ByteStreams.exhaust(ByteStreams.limit(stream, Math.max(0, length - buffered - 1)));
    if (length > buffered && stream.read() < 0) {
      throw damage();
    }
    return -1;
  }

  /** Buffers at least this many bytes if the file has them, and returns how many there are. */
  private int fill(int least) throws IOException {
    int left = filled - next;
    if (left < least) {
      buffer =
          least > buffer.length
              ? Arrays.copyOf(buffer, Math.max(least, 2 * buffer.length))
              : buffer;
      System.arraycopy(buffer, next, buffer, 0, left);
      next = 0;
      filled = left + stream.readNBytes(buffer, left, buffer.length - left);
    }
    return filled - next;
  }

  private static IllegalArgumentException damage() {
    return TypedReader.damage(
        "Protobuf", "each message must follow its length, as writeDelimitedTo writes it");
  }
}
