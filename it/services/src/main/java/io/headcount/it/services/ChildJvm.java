package io.headcount.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** A main class running in a JVM of its own, which ends at the latest when this JVM does. */
public final class ChildJvm implements AutoCloseable {
  /** Options that trade peak speed for a quick start and few threads. */
  public static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private static final int LOG_TAIL_CHARS = 6000;

  private final String mainClass;
  private final ProcessBuilder builder;
  private final Path log;
  private Process process;

  private ChildJvm(String mainClass, ProcessBuilder builder, Path log) {
    this.mainClass = mainClass;
    this.builder = builder;
    this.log = log;
    this.process = launch(builder);
  }

  /** Starts the JVM in the log's folder, with both output streams appended to the log. */
  public static ChildJvm start(
      Path log, String classpath, List<String> options, String mainClass, String... args) {
    return start(log, Map.of(), classpath, options, mainClass, args);
  }

  /** Starts the JVM with further environment variables. */
  public static ChildJvm start(
      Path log,
      Map<String, String> environment,
      String classpath,
      List<String> options,
      String mainClass,
      String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", classpath + File.pathSeparator + locationOf(Tether.class)));
    command.addAll(List.of(Tether.class.getName(), mainClass));
    command.addAll(List.of(args));
    File logFile = log.toAbsolutePath().toFile();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(logFile.getParentFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile));
    builder.environment().putAll(environment);
    return new ChildJvm(mainClass, builder, log);
  }

  /** Returns the jar or folder that a class came from, as a classpath entry. */
  public static String locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Polls as {@link Await#until} does, but fails at once, with the log, if the JVM ends. */
  public void await(String what, Callable<Boolean> condition) {
    try {
      Await.until(what, () -> !process.isAlive() || condition.call());
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + logTail(), e);
    }
    if (!process.isAlive()) {
      throw new AssertionError(
          "%s exited with %d before %s%s"
              .formatted(mainClass, process.exitValue(), what, logTail()));
    }
  }

  /** Waits for the JVM to end by itself, and returns its exit status. */
  public int awaitExit() {
    Await.until("the end of " + mainClass, () -> !process.isAlive());
    return process.exitValue();
  }

  /** Returns all that the JVM has printed, over every restart. */
  public String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the JVM and its descendants as {@code kill -9} does, and waits until it is gone. */
  public void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Runs the same command again, after killing the JVM if it still runs. */
  public void restart() {
    kill();
    process = launch(builder);
  }

  @Override
  public void close() {
    kill();
  }

  private String logTail() {
    String text = log();
    return "; its log ends:\n" + text.substring(Math.max(0, text.length() - LOG_TAIL_CHARS));
  }

  private static Process launch(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
