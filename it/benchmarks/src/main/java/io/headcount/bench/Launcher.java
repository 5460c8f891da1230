package io.headcount.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the checkout's {@code ./headcount} in a folder, where the last command's output stays. */
public record Launcher(Path dir, Map<String, String> environment) {
  /** Runs a command to its end, and throws unless it succeeds. */
  public void run(List<String> args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(args);
    command.add(0, Path.of(System.getProperty("headcount.root"), "headcount").toString());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(dir.toFile())
            .redirectOutput(dir.resolve("out").toFile())
            .redirectError(dir.resolve("err").toFile());
    builder.environment().putAll(environment);
    if (builder.start().waitFor() != 0) {
      throw new IOException(command + " failed:\n" + err());
    }
  }

  public List<String> outLines() throws IOException {
    return Files.readAllLines(dir.resolve("out"));
  }

  public String err() throws IOException {
    return Files.readString(dir.resolve("err"));
  }
}
