package io.headcount.it.services;

import java.io.IOException;
import java.io.UncheckedIOException;

/** A server of one process, which keeps its ports and its data when it is killed. */
public abstract class Server implements AutoCloseable {
  final Scratch scratch;

  /** Launches a server's process. */
  interface Launch<S extends Server> {
    S run() throws IOException;
  }

  Server(String name) {
    scratch = Scratch.create(name);
  }

  /** Launches a server and waits until it serves. One that never does is closed. */
  static <S extends Server> S serving(Launch<S> launch) {
    S server;
    try {
      server = launch.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      server.awaitServing();
      return server;
    } catch (AssertionError e) {
      server.close();
      throw e;
    }
  }

  static <S extends Server> S closedAtExit(S server) {
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    return server;
  }

  abstract ChildJvm jvm();

  abstract void awaitServing();

  /** Ends the server as {@code kill -9} does. */
  public void kill() {
    jvm().kill();
  }

  /** Starts the server again, after killing it if it still runs, and waits until it serves. */
  public void restart() {
    jvm().restart();
    awaitServing();
  }

  @Override
  public void close() {
    jvm().close();
    scratch.close();
  }
}
