package io.headcount.it.services;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * The main class of every {@link ChildJvm}: runs another main class, and halts when standard input
 * closes. The system closes that pipe however the parent ends, even by {@code kill -9}.
 */
public final class Tether {
  private Tether() {}

  /** Takes the real main class and then its arguments. */
  public static void main(String[] args) {
    Thread watcher = new Thread(Tether::haltWithParent, "tether");
    watcher.setDaemon(true);
    watcher.start();
    try {
      Object arguments = Arrays.copyOfRange(args, 1, args.length);
      Class.forName(args[0]).getMethod("main", String[].class).invoke(null, arguments);
    } catch (ReflectiveOperationException e) {
      halt(e);
    }
  }

  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      Runtime.getRuntime().halt(1);
    } catch (IOException e) {
      halt(e);
    }
  }

  private static void halt(Exception cause) {
    cause.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
