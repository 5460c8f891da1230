package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.it.services.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example project, built by Maven against this build's artifacts as if they were installed. */
class JavaExampleIT {
  @TempDir Path dir;

  /** JUnit would warn of each link that leaves its folder. */
  @AfterEach
  void unlink() throws IOException {
    try (Stream<Path> entries = Files.walk(dir)) {
      for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
  }

  @Test
  void exampleBuildsAndPrintsItsCounts() throws IOException {
    Path example = Cli.ROOT.resolve("docs/examples/java-api");
    Path project = Files.createDirectories(dir.resolve("project/src")).getParent();
    Files.copy(example.resolve("pom.xml"), project.resolve("pom.xml"));
    PathUtils.copyDirectory(example.resolve("src"), project.resolve("src"));
    Path repository = dir.resolve("repository");
    install(repository);

    ProcessBuilder maven =
        new ProcessBuilder(
                "mvn", "-B", "-q", "-Dmaven.repo.local=" + repository, "compile", "exec:exec")
            .directory(project.toFile());
    maven.environment().put("JAVA_TOOL_OPTIONS", String.join(" ", ChildJvm.QUICK_START));
    try (Cli.Running build = Build.start(maven, dir)) {
      Cli.Result result = build.awaitExit();
      assertThat(result.status()).as(result.out() + result.err()).isZero();
      assertThat(result.out().replace("\u001b[0m", "").lines())
          .containsExactlyInAnyOrder(
              "2026-03-01T00:00:00Z Oslo viewers=2 converted=1 conversion=0.5",
              "2026-03-01T00:00:00Z Lima viewers=3 converted=0 conversion=0",
              "2026-03-01T00:00:00Z all viewers=4 converted=1 conversion=0.25",
              "2026-03-02T00:00:00Z Lima viewers=1 converted=1 conversion=1",
              "2026-03-02T00:00:00Z all viewers=1 converted=1 conversion=1");
    }
  }

  /** Makes a repository that has our artifacts, and links to the user's own for all others. */
  private static void install(Path repository) throws IOException {
    // The jar is at org/junit/jupiter/junit-jupiter-api/VERSION/ in the user's repository.
    Path users = Path.of(ChildJvm.locationOf(Test.class)).resolve("../../../../../..").normalize();
    linkAllBut("io", users, repository);
    linkAllBut("headcount", users.resolve("io"), repository.resolve("io"));
    String version = Build.version();
    for (String module : List.of("", "state", "operators")) {
      String artifact = module.isEmpty() ? "headcount" : "headcount-" + module;
      String name = artifact + "-" + version;
      Path source = Cli.ROOT.resolve(module);
      Path folder =
          Files.createDirectories(repository.resolve(Path.of("io/headcount", artifact, version)));
      Files.copy(source.resolve("pom.xml"), folder.resolve(name + ".pom"));
      if (!module.isEmpty()) {
        Files.copy(source.resolve("target/" + name + ".jar"), folder.resolve(name + ".jar"));
      }
    }
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(path -> !path.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }
}
