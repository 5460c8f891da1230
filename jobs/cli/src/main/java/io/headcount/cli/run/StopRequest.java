package io.headcount.cli.run;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/**
 * Turns Ctrl-C, SIGTERM and SIGHUP into a request, while open. A shutdown hook would not do:
 * Flink's own hooks run beside it and delete the files that a savepoint is made of.
 */
public final class StopRequest implements AutoCloseable {
  private final AtomicBoolean made = new AtomicBoolean();
  private final Map<Signal, SignalHandler> replaced = new HashMap<>();

  /** A second Ctrl-C ends the JVM at once. */
  public StopRequest() {
    for (Signal signal : List.of(new Signal("INT"), new Signal("TERM"), new Signal("HUP"))) {
      replaced.put(signal, Signal.handle(signal, this::receive));
    }
  }

  public boolean isMade() {
    return made.get();
  }

  @Override
  public void close() {
    replaced.forEach(Signal::handle);
  }

  private void receive(Signal signal) {
    if (made.getAndSet(true) && signal.getName().equals("INT")) {
      Runtime.getRuntime().halt(1);
    }
  }
}
