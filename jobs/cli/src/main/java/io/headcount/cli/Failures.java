package io.headcount.cli;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.SerializedThrowable;

/** Words a failure in one line, without the layers that Flink wraps it in. */
public final class Failures {
  private Failures() {}

  /** From the outermost exception that Headcount raised to the root cause. */
  public static String describe(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    int from = 0;
    while (from < chain.size() - 1 && !isOurs(chain.get(from))) {
      from++;
    }
    Throwable first = chain.get(from);
    List<String> parts = new ArrayList<>(List.of(messageOf(first)));
    String root = messageOf(chain.get(chain.size() - 1));
    if (!(first instanceof IllegalArgumentException) && !parts.get(0).contains(root)) {
      parts.add(root);
    }
    return String.join(": ", parts);
  }

  private static boolean isOurs(Throwable e) {
    StackTraceElement[] stack = e.getStackTrace();
    return stack.length > 0 && stack[0].getClassName().startsWith("io.headcount.");
  }

  private static String messageOf(Throwable e) {
    String message = e.getMessage();
    if (e instanceof SerializedThrowable copy && message != null) {
      String prefix = copy.getOriginalErrorClassName() + ": ";
      return message.startsWith(prefix) ? message.substring(prefix.length()) : message;
    }
    if (e instanceof NoSuchFileException) {
      return message + ": no such file";
    }
    if (e instanceof AccessDeniedException) {
      return message + ": permission denied";
    }
    return message == null || e instanceof Error ? e.toString() : message;
  }
}
