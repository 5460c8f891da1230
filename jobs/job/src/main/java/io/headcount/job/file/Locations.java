package io.headcount.job.file;

import org.apache.flink.core.fs.Path;

/** Makes paths absolute. Flink alone would take the start of {@code 10:00.csv} for a scheme. */
public final class Locations {
  private Locations() {}

  /** A local path from the working directory, or a location with a scheme as it is. */
  public static String absolute(String location) {
    return hasScheme(location)
        ? location
        : java.nio.file.Path.of(location).toAbsolutePath().normalize().toString();
  }

  /** {@code location} as seen from the folder that holds {@code file}. */
  static String beside(String file, String location) {
    return hasScheme(location) || location.startsWith("/")
        ? location
        : new Path(new Path(absolute(file)).getParent(), "./" + location).toString();
  }

  private static boolean hasScheme(String location) {
    return location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:/.*");
  }
}
