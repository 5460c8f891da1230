package io.headcount.job.connector.format.typed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.ImmutableMap;
import io.headcount.internal.wire.Batch;
import io.headcount.job.connector.format.BatchReader;
import io.headcount.job.connector.format.BatchReader.Position;
import io.headcount.job.connector.format.FileKind;
import io.headcount.job.connector.format.FileRange;
import io.headcount.job.connector.format.InputFile;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.Origin;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.NamedFields;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A typed format's reader of files. It walks the records on the reading thread, so a batch holds
 * only their named values. Its position is the number of the file's records that it has passed.
 */
public final class TypedReader implements BatchReader {
  private static final int BATCH_RECORDS = 16_384;

  private final Records records;

  private final RowsDecoder decoder;
  private final Queue<Walk> spare = new ConcurrentLinkedQueue<>();
  private final long resumeAfter;
  private long passed = -1;

  /** The records of one range of a file. Damage to its structure is {@link #damage}. */
  public interface Records extends Closeable {
    /**
     * Reads the schema.
     *
     * @throws IllegalArgumentException if the file is of another format, or lacks a field that it
     *     must have
     */
    void open(NamedFields fields) throws IOException;

    /**
     * Passes what lies before the range, and whatever else it can pass quickly among the file's
     * first {@code records}. Returns how many records it has passed.
     */
    long skip(long records) throws IOException;

    /** Walks the next record, or returns false after the last. A bad one is passed too. */
    boolean read(RowWriter out) throws IOException, BadRecord;

    /** Passes up to {@code most} records a column at a time, if it can, and says whether it has. */
    default boolean readColumns(ColumnBlock out, int most) throws IOException {
      return false;
    }
  }

  /** Closes the records if they cannot be opened. */
  public TypedReader(FileRange range, Decoding decoding, Records records) throws IOException {
    this.records = records;
    resumeAfter = range.resume() == null ? 0 : range.resume().count();
    try {
      decoder = new RowsDecoder(decoding, new RecordNumbers(range.file().name()));
      records.open(decoding.named());
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(records);
      throw e;
    }
  }

  /** What ends the job over a file that is not {@code what} its format says. */
  public static IllegalArgumentException notOf(String what, InputFile file) throws IOException {
    byte[] head = file.head(FileKind.HEAD_BYTES);
    FileKind kind = FileKind.of(head);
    String seems =
        kind != null && !kind.isText()
            ? "; " + kind.advice()
            : head.length == 0
                ? "; it is empty"
                : isText(head) ? "; it seems to be text, so set input.format to json or csv" : "";
    return new IllegalArgumentException("not " + what + seems);
  }

  /** Whether the first bytes of a file are lines, with no other control character than a tab. */
  public static boolean isText(byte[] head) {
    return new String(head, ISO_8859_1).matches("[^\\p{Cntrl}][\\P{Cntrl}\\t\\r\\n]*+");
  }

  /** What ends the job over a file whose records can no longer be told apart. */
  public static IllegalArgumentException damage(String format, String what) {
    return new IllegalArgumentException(
        "the %s data is damaged or cut short: %s".formatted(format, what));
  }

  @Override
  public @Nullable Batch next() throws IOException {
    if (passed < 0) {
      passed = records.skip(resumeAfter);
    }
    Walk walk = spare.poll();
    walk = walk != null ? walk : new Walk();
    do {
      walk.fill(passed < resumeAfter ? resumeAfter - passed : BATCH_RECORDS);
    } while (walk.rows.size > 0 && passed <= resumeAfter);
    return walk.rows.size > 0 ? walk : null;
  }

  @Override
  public Position position() {
    return new Position(0, Math.max(passed, resumeAfter));
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  private final class Walk implements Batch {
    final WalkedRows walked = new WalkedRows(BATCH_RECORDS);
    final ColumnBlock block = new ColumnBlock();
    HeldRows rows = walked;
    long before;

    void fill(long most) throws IOException {
      int limit = (int) Math.min(most, BATCH_RECORDS);
      rows = records.readColumns(block, limit) ? block : walk(limit);
      before = passed;
      passed += rows.size;
    }

    private WalkedRows walk(int most) throws IOException {
      walked.clear();
      while (walked.size < most && !walked.isFull()) {
        try {
          if (!records.read(walked.begin())) {
            break;
          }
          walked.end();
        } catch (BadRecord bad) {
          walked.reject(bad);
        }
      }
      return walked;
    }

    @Override
    public void decode(Consumer<Event> out) {
      decoder.decode(rows, before, out);
      release();
    }

    @Override
    public void decodeInBulk(EventSink out) {
      decoder.decodeInBulk(rows, before, out);
      release();
    }

    private void release() {
      walked.clear();
      block.clear();
      spare.add(this);
    }
  }

  /** Positions count a file's records from 1. */
  record RecordNumbers(String file) implements Origin {
    @Override
    public String describe(long position) {
      return file + " record " + position;
    }

    @Override
    public Map<String, Object> coordinates(long position) {
      return ImmutableMap.of("file", file, "row", position);
    }
  }
}
