package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.it.services.Await;
import io.headcount.it.services.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Local runs on endless input, through crashes, stops and failures. */
class ResumeIT {
  private static final String TOPIC = "resume-events";

  private final KafkaBroker broker = KafkaBroker.shared();
  @TempDir Path folder;

  @Test
  void countsSurviveACrashAndAStopAndAreNeverDroppedInSilence() throws IOException {
    broker.createTopic(TOPIC, 1);
    // From the latest offset, a run that forgot its state could not find the events again.
    String yaml =
        """
        name: resume
        input:
          kafka: {servers: "%s", topics: [%s], start: latest}
          id: user
          time: ts
        metrics:
          daily:
            window: tumble(1d)
            columns: {users: count(ids), events: events()}
        output: {refresh: 100ms}
        """
            .formatted(broker.servers(), TOPIC);
    Path job = Files.writeString(folder.resolve("job.yaml"), yaml);
    Path state = folder.resolve(".headcount/resume");

    try (Cli.Running run = Cli.start(folder, "run", job, "--parallelism", 1)) {
      run.awaitErr("is running");
      assertFails(Cli.run("run", job, "--state", state), 1, "another run is using");
      produce(0, 100);
      awaitCounts(run, 100, 100);
      run.kill();
    }

    produce(50, 150);
    try (Cli.Running run = Cli.start(folder, "run", job, "--parallelism", 2)) {
      awaitCounts(run, 150, 200);
      Cli.Result stopped = run.terminate();
      assertThat(stopped.rows()).noneMatch(row -> row.get("final").asBoolean());
      assertThat(stopped.err()).contains("resuming from", "savepoint: ", "read 200 = accepted 200");
    }

    Files.writeString(job, yaml + "zone: Asia/Tokyo");
    assertFails(Cli.run("run", job, "--state", state), 1, "zone");
    Files.writeString(job, yaml);

    produce(140, 160);
    try (Cli.Running run = Cli.start(folder, "run", job, "--parallelism", 1)) {
      awaitCounts(run, 160, 220);
      assertThat(run.terminate().err())
          .containsPattern("resuming from .*savepoint")
          .contains("read 220");
    }
    assertThat(find(state, "headcount-run-")).hasSize(1);

    for (Path metadata : find(state, "_metadata")) {
      Files.writeString(metadata, "torn");
    }
    assertFails(Cli.run("run", job, "--state", state), 1, "_metadata is damaged");
    for (Path metadata : find(state, "_metadata")) {
      Files.delete(metadata);
    }
    assertFails(Cli.run("run", job, "--state", state), 1, "is gone");
  }

  @Test
  void aJobThatKeepsFailingIsRestartedAndThenEndsWithItsCause() throws IOException {
    broker.createTopic("failing-events", 1);
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            name: failing
            input: {kafka: {servers: "%s", topics: [failing-events]}, id: user}
            metrics: {daily: {window: tumble(1d)}}
            output:
              refresh: 100ms
              kafka: {topic: failing-rows, properties: {max.request.size: 100}}
            flink:
              execution.checkpointing.interval: 1 h
              restart-strategy.exponential-delay.attempts-before-reset-backoff: 1
              restart-strategy.exponential-delay.reset-backoff-threshold: 1 h
            """
                .formatted(broker.servers()));
    try (Cli.Running run = Cli.start(folder, "run", job, "--parallelism", 1)) {
      run.awaitErr("is running");
      broker.produce("failing-events", List.of("{\"user\": 1}"));
      Cli.Result result = run.awaitExit();
      assertThat(result.err())
          .containsPattern("warning: the job failed and goes back.*max.request.size")
          .containsPattern("error: .*max.request.size");
      assertThat(result.status()).isEqualTo(1);
    }
  }

  private void produce(int from, int to) {
    broker.produce(
        TOPIC,
        IntStream.range(from, to)
            .mapToObj(id -> "{\"user\":%d,\"ts\":\"2025-03-01T10:00:00Z\"}".formatted(id * 65_537L))
            .toList());
  }

  private static void awaitCounts(Cli.Running run, int users, int events) {
    JsonNode values = Cli.JSON.createObjectNode().put("users", users).put("events", events);
    Await.until(
        "a row with " + values,
        () -> {
          assertThat(run.process().isAlive()).as(run.err()).isTrue();
          return run.rows().stream().anyMatch(row -> row.get("values").equals(values));
        });
  }

  private static void assertFails(Cli.Result result, int status, String message) {
    assertThat(result.err()).contains(message);
    assertThat(result.status()).as(result.err()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
  }

  private static List<Path> find(Path root, String prefix) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(path -> path.getFileName().toString().startsWith(prefix)).toList();
    }
  }
}
