package io.headcount.it;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Properties;

/** What the tests of the build's own products share. */
final class Build {
  private Build() {}

  static String version() throws IOException {
    String pom = "/META-INF/maven/io.headcount/headcount-operators/pom.properties";
    try (InputStream in = Build.class.getResourceAsStream(pom)) {
      Properties properties = new Properties();
      properties.load(in);
      return properties.getProperty("version");
    }
  }

  /** Starts any command, with its output in files of this folder. */
  static Cli.Running start(ProcessBuilder command, Path logs) throws IOException {
    Path out = logs.resolve("out");
    Path err = logs.resolve("err");
    return new Cli.Running(
        command.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
  }
}
