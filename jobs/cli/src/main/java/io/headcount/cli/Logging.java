package io.headcount.cli;

import java.util.List;

/** Chooses log levels. It must run before the first logger is made, so before parsing. */
final class Logging {
  private static final String PREFIX = "org.slf4j.simpleLogger.";

  private Logging() {}

  static void configure(String[] args) {
    boolean verbose = List.of(args).contains("--verbose");
    setUnlessGiven("defaultLogLevel", verbose ? "info" : "off");
    setUnlessGiven("log.io.headcount", verbose ? "info" : "warn");
    setUnlessGiven("showThreadName", String.valueOf(verbose));
    setUnlessGiven("showLogName", String.valueOf(verbose));
    setUnlessGiven("showDateTime", String.valueOf(verbose));
  }

  private static void setUnlessGiven(String key, String value) {
    System.getProperties().putIfAbsent(PREFIX + key, value);
  }
}
