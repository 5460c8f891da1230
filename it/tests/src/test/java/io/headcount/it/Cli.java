package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headcount.cli.Main;
import io.headcount.it.services.Await;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs the {@code headcount} command. Arguments are turned to text, so paths and numbers do. */
final class Cli {
  static final Path ROOT = Path.of(System.getProperty("headcount.root"));
  static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private Cli() {}

  /** How a command ended. */
  record Result(int status, String out, String err) {
    /** Each line of standard output as JSON, after checking that the status is 0. */
    List<JsonNode> rows() {
      assertThat(status).as(err).isZero();
      return parse(out);
    }
  }

  /** Runs a command to its end in this JVM, which is much the quicker way. */
  static Result run(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.execute(
            new PrintWriter(out), new PrintWriter(err), texts(args).toArray(String[]::new));
    return new Result(status, out.toString(), err.toString());
  }

  /** The same with these bytes on standard input. */
  static Result pipe(byte[] input, Object... args) {
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(input));
    try {
      return run(args);
    } finally {
      System.setIn(before);
    }
  }

  /** Starts the launcher as a process, working in {@code folder}. */
  static Running start(Path folder, Object... args) throws IOException {
    return start(folder, Map.of(), args);
  }

  static Running start(Path folder, Map<String, String> environment, Object... args)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(ROOT.resolve("headcount").toString()));
    command.addAll(texts(args));
    Path out = Files.createTempFile(folder, "headcount-", ".out");
    Path err = Files.createTempFile(folder, "headcount-", ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("HEADCOUNT_BUILD", "off");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", "-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    builder.environment().putAll(environment);
    return new Running(builder.start(), out, err);
  }

  static List<JsonNode> parse(String lines) {
    try {
      return JSON.readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> texts(Object... args) {
    return Arrays.stream(args).map(String::valueOf).toList();
  }

  /** A launched command. Closing kills it. */
  record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
    String err() throws IOException {
      return Files.readString(errFile);
    }

    /** The whole lines printed so far. */
    List<JsonNode> rows() throws IOException {
      String out = Files.readString(outFile);
      return parse(out.substring(0, out.lastIndexOf('\n') + 1));
    }

    /** Waits for a text on standard error; "is running" follows a run's first checkpoint. */
    void awaitErr(String text) {
      Await.until(
          "'" + text + "' on standard error",
          () -> {
            boolean alive = process.isAlive();
            String err = err();
            assertThat(alive || err.contains(text)).as("the command ended with: " + err).isTrue();
            return err.contains(text);
          });
    }

    Result awaitExit() throws IOException {
      Await.until("the command to end", () -> !process.isAlive());
      return new Result(process.exitValue(), Files.readString(outFile), err());
    }

    /** Sends SIGTERM and waits. */
    Result terminate() throws IOException {
      process.destroy();
      return awaitExit();
    }

    /** Sends SIGKILL and waits. */
    void kill() {
      process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
      kill();
    }
  }
}
