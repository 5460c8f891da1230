package io.headcount.cli.run;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns Ctrl-C, SIGTERM and SIGHUP into a request, while open. A shutdown hook would not do:
 * Flink's own hooks run beside it and delete the files that a savepoint is made of.
 *
 * <p>The JDK's only way to catch a signal is {@code sun.misc.Signal}. It is reached by reflection
 * because the compiler's warning about it cannot be suppressed.
 */
public final class StopRequest implements AutoCloseable {
  private static final String SIGNAL = "sun.misc.Signal";
  private static final String HANDLER = "sun.misc.SignalHandler";

  private final AtomicBoolean made = new AtomicBoolean();
  private final Map<String, Object> replaced = new HashMap<>();

  /** A second Ctrl-C ends the JVM at once. */
  public StopRequest() throws ReflectiveOperationException {
    MethodHandle run =
        MethodHandles.lookup()
            .findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
    for (String signal : List.of("INT", "TERM", "HUP")) {
      Runnable action = () -> receive(signal);
      MethodHandle handler = MethodHandles.dropArguments(run.bindTo(action), 0, Object.class);
      replaced.put(
          signal,
          install(
              signal, MethodHandleProxies.asInterfaceInstance(Class.forName(HANDLER), handler)));
    }
  }

  public boolean isMade() {
    return made.get();
  }

  @Override
  public void close() throws ReflectiveOperationException {
    for (Map.Entry<String, Object> earlier : replaced.entrySet()) {
      install(earlier.getKey(), earlier.getValue());
    }
  }

  private void receive(String signal) {
    if (made.getAndSet(true) && signal.equals("INT")) {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Gives the handler that the signal had. */
  private static Object install(String name, Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName(SIGNAL);
    return signal
        .getMethod("handle", signal, Class.forName(HANDLER))
        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
  }
}
