package io.headcount.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** ClickHouse as a library, which npm fetches from its makers into this module's build folder. */
final class Chdb {
  private static final String PACKAGE = "chdb@3.4.0";

  private Chdb() {}

  static synchronized Path library() throws IOException {
    Path classes = Path.of(ChildJvm.locationOf(Chdb.class));
    Path home = Files.createDirectories(classes.resolveSibling(PACKAGE.replace('@', '-')));
    Path installed = home.resolve("installed");
    try (FileChannel channel = FileChannel.open(home.resolve("lock"), CREATE, WRITE);
        FileLock otherJvms = channel.lock()) {
      if (!Files.exists(installed)) {
        install(home);
        Files.createFile(installed);
      }
    }
    try (Stream<Path> files = Files.walk(home.resolve("node_modules/@chdb"))) {
      return files
          .filter(file -> file.endsWith("libchdb.so"))
          .findFirst()
          .orElseThrow(() -> new IOException(PACKAGE + " has no library for this platform"));
    }
  }

  private static void install(Path home) throws IOException {
    Process npm =
        new ProcessBuilder(
                "npm", "install", "--ignore-scripts", "--no-audit", "--prefix", ".", PACKAGE)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .start();
    String said = new String(npm.getInputStream().readAllBytes(), UTF_8);
    if (npm.onExit().join().exitValue() != 0) {
      throw new IOException("npm could not install " + PACKAGE + ":\n" + said);
    }
  }
}
