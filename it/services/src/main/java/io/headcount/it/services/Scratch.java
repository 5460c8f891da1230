package io.headcount.it.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** A temporary folder for a server's data and logs, deleted on close. */
public record Scratch(Path dir) implements AutoCloseable {
  /** Creates an empty folder whose name mentions the server. */
  public static Scratch create(String server) {
    try {
      return new Scratch(Files.createTempDirectory("headcount-" + server));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      Utils.delete(dir.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
