package io.headcount.cli.dashboard.feed;

import io.headcount.cli.dashboard.feed.Intake.State;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;

/** The lines of a file that a run has written, or is still writing. */
public record FileFeed(Path file) implements Feed {
  private static final int MAX_LINE_BYTES = 1 << 20;
  private static final int HEAD_BYTES = 4_096;
  private static final long PAUSE_MILLIS = 250;

  public FileFeed {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IllegalArgumentException("--rows must be a readable file, but was " + file);
    }
  }

  @Override
  public String name() {
    return String.valueOf(file.getFileName());
  }

  @Override
  public void follow(Intake intake) throws IOException, InterruptedException {
    while (true) {
      readUntilRewritten(intake);
    }
  }

  private void readUntilRewritten(Intake intake) throws IOException, InterruptedException {
    Object identity = attributes().fileKey();
    try (InputStream in = Files.newInputStream(file)) {
      intake.startOver();
      intake.report(State.LOADING, "");
      Lines lines = new Lines(intake);
      byte[] buffer = new byte[1 << 16];
      long position = 0;
      while (!Thread.interrupted()) {
        int count = in.read(buffer);
        if (count > 0) {
          lines.add(buffer, count);
          position += count;
          continue;
        }
        lines.endOfFile();
        intake.report(State.FILE, "");
        Thread.sleep(PAUSE_MILLIS);
        BasicFileAttributes now = attributes();
        if (now.size() < position
            || !Objects.equals(now.fileKey(), identity)
            || !lines.stillBegin(file)) {
          return;
        }
      }
      throw new InterruptedException();
    }
  }

  private BasicFileAttributes attributes() throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class);
  }

  /** Cuts bytes into lines, holding back a last one that is still being written. */
  private static final class Lines {
    private final Intake intake;
    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private int sizeAtLastEnd;

    Lines(Intake intake) {
      this.intake = intake;
    }

    void add(byte[] bytes, int count) throws IOException {
      head.write(bytes, 0, Math.min(count, HEAD_BYTES - head.size()));
      sizeAtLastEnd = 0;
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
          append(bytes, start, i);
          finishLine();
          start = i + 1;
        }
      }
      append(bytes, start, count);
    }

    /** Takes a last line without a line break, once it looks whole and has stopped growing. */
    void endOfFile() throws IOException {
      if (line.size() > 0 && line.size() == sizeAtLastEnd && endsRow(line.toByteArray())) {
        finishLine();
      }
      sizeAtLastEnd = line.size();
    }

    /** Whether the file still begins with the bytes that were read from it. */
    boolean stillBegin(Path file) throws IOException {
      try (InputStream in = Files.newInputStream(file)) {
        return Arrays.equals(in.readNBytes(head.size()), head.toByteArray());
      }
    }

    private void append(byte[] bytes, int from, int to) {
      if (line.size() <= MAX_LINE_BYTES) {
        line.write(bytes, from, to - from);
      }
    }

    private void finishLine() throws IOException {
      byte[] bytes = line.toByteArray();
      line.reset();
      if (bytes.length > MAX_LINE_BYTES) {
        intake.skip("its line is longer than 1 MiB");
      } else if (bytes.length > 1 || (bytes.length == 1 && bytes[0] != '\r')) {
        intake.row(bytes, 0);
      }
    }

    /** A row ends with its flags, so a brace after true or false closes it. */
    private static boolean endsRow(byte[] bytes) {
      int last = bytes.length - 1;
      return last > 0 && bytes[last] == '}' && bytes[last - 1] == 'e';
    }
  }
}
