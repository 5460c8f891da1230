package io.headcount.it;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.it.services.Await;
import io.headcount.it.services.KafkaBroker;
import io.headcount.state.IdSet;
import io.headcount.state.PortableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputIT {
  private static final String METRIC =
      """
      metrics:
        daily:
          window: tumble(1d)
          columns: {ids: count(ids), events: events(), total: sum(amount)}
      """;

  @TempDir Path folder;

  @Test
  void tooManyRejectsFailARunThatStillWritesItsRowsAndRejects() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"),
        """
        Sales;;
        User;Day;Amount
        1;2025-03-01;1,50
        65537;2025-03-01;$2
        alice;2025-03-01;4
        2;2025-03""");
    Cli.Result result =
        Cli.run(
            "run",
            job("input: {files: in.csv, id: user, time: day}\noutput: {rejects: {files: bad}}"));

    assertThat(result.status()).as(result.err()).isEqualTo(1);
    assertThat(values(Cli.parse(result.out()))).containsExactly("2025-03-01 2 2 1.5");
    assertThat(result.err())
        .contains("read 4 = accepted 2 + late 0 + rejected 2", "max_rejected", "id.type")
        .contains("in.csv:4: amount is '$2'", "in.csv:5", "in.csv:6");
    try (var files = Files.list(folder.resolve("bad"))) {
      assertThat(
              files.flatMap(file -> lines(file).stream()).map(reject -> reject.get("line").asInt()))
          .containsExactlyInAnyOrder(4, 5, 6);
    }
  }

  @Test
  void batchesOnStandardInputGiveTheRowsOfTheirEvents() throws IOException {
    String batches =
        """
        [{"day": 20148, "events": [
            {"who": "0B8F3C1E-6A52-4D7B-9C10-2E5F7A8B9D01", "amount": 1},
            {"who": "0b8f3c1e6a524d7b9c102e5f7a8b9d01", "amount": 2}]},
         {"day": 20149, "events": []}]
        """;
    Path job =
        job(
            """
            input:
              kafka: {servers: unused, topics: [unused]}
              encoding: UTF-16
              records: events
              id: {field: who, type: uuid}
              time: {field: $parent.day, format: epoch_days}""");

    Cli.Result result = Cli.pipe(batches.getBytes(UTF_16), "run", job, "--input", "-");

    assertThat(values(result.rows())).containsExactly("2025-03-01 1 2 3");
    assertThat(result.err()).contains("read 2 = accepted 2");
  }

  @Test
  void bitmapsAreCountedAsSets() throws IOException {
    IdSet low = IdSet.of(LongStream.range(0, 500_000).toArray());
    IdSet spread = IdSet.of(LongStream.range(0, 1000).map(i -> i << 24).toArray());
    Base64.Encoder base64 = Base64.getMimeEncoder();
    Files.writeString(
        folder.resolve("in.csv"),
        "day,amount,users\n2025-03-01,1,\"%s\"\n2025-03-01,2,\"%s\"\n"
            .formatted(
                base64.encodeToString(PortableFormat.write32(low)),
                base64.encodeToString(PortableFormat.write64(spread))));
    Path job = job("input: {files: in.csv, id: {field: users, type: bitmap}, time: day}");
    assertThat(values(Cli.run("run", job).rows())).containsExactly("2025-03-01 500999 2 3");
  }

  /**
   * Both inputs hold the 2nd and the 3rd of March, and the job is killed early and once Kafka has
   * begun. The file is big enough to be split.
   */
  @Test
  void filesHandOverToKafkaAndTheAccountSurvivesKills() throws IOException {
    KafkaBroker broker = KafkaBroker.shared();
    broker.createTopic("handover", 1);
    List<String> events = new ArrayList<>(Collections.nCopies(700_000, event(3, 1)));
    events.addAll(List.of(event(1, 3), event(2, 2), event(4, 1)));
    Path history =
        Files.write(Files.createDirectory(folder.resolve("history")).resolve("in.json"), events);
    broker.produce("handover", Arrays.asList(event(2, 2), event(1, 3), null, "{", event(5, 3)));
    broker.produce("handover", List.of(event(6, 4), event(7, 4), event(8, 4)));
    Path job =
        job(
            """
            input:
              files: history
              kafka: {servers: "%s", topics: [handover], start: 2025-03-03, patience: 1s}
              id: id
              time: ts
              corrections: off
            output: {refresh: off, rejects: {topic: handover-rejects}}
            flink: {execution.checkpointing.interval: 100ms}
            """
                .formatted(broker.servers()));

    Set<String> rows = new HashSet<>();
    for (int parallelism : List.of(2, 3)) {
      try (Cli.Running run = Cli.start(folder, "run", job, "--parallelism", parallelism)) {
        run.awaitErr("is running");
        if (parallelism == 3) {
          Await.until(
              "three days' rows",
              () ->
                  Stream.concat(rows.stream(), values(run.rows()).stream()).distinct().count()
                      >= 3);
          // A checkpoint that has this event also has the watermark that closed those days.
          broker.produce("handover", List.of(event(8, 4)));
          Await.until("a checkpoint of all that was read", () -> committed(broker) == 9);
        }
        run.kill();
        rows.addAll(values(run.rows()));
      }
    }
    assertThat(rows)
        .containsOnly("2025-03-01 2 700001 700001", "2025-03-02 1 1 1", "2025-03-03 2 2 2");
    Files.delete(history);
    broker.produce("handover", List.of(event(9, 3)));
    try (Cli.Running last = Cli.start(folder, "run", job, "--parallelism", 1)) {
      Await.until("the late event's checkpoint", () -> committed(broker) == 10);
      Cli.Result result = last.terminate();
      assertThat(result.err()).contains("read 700,013 = accepted 700,008 + late 1 + rejected 4");
    }

    assertThat(broker.read("handover-rejects").stream().map(r -> Cli.parse(r.value()).get(0)))
        .map(
            r ->
                r.get("reason").asText()
                    + " "
                    + (r.has("line") ? "line " + r.get("line") : r.get("offset")))
        .containsOnly(
            "out_of_range line 700001", "out_of_range 0", "tombstone 2", "malformed 3", "late 9");
  }

  @Test
  void aLateEventOfAResumedPartitionIsAccountedFor() throws Exception {
    KafkaBroker broker = KafkaBroker.shared();
    broker.createTopic("resumed", 2);
    broker.produce("resumed", 0, List.of(event(1, 1), event(2, 2), event(3, 2), event(4, 2)));
    String yaml =
        """
        name: resumed
        input:
          kafka: {servers: "%s", topics: resumed, patience: 500ms}
          id: id
          time: ts
          corrections: off
        output: {refresh: off, kafka: {topic: resumed-rows}, rejects: {topic: resumed-rejects}}
        flink: {execution.checkpointing.interval: 300ms}
        """;
    try (LiveRun run = new LiveRun(METRIC + yaml.formatted(broker.servers()), 2, folder)) {
      run.await(() -> broker.read("resumed-rows").size(), 1);
      broker.produce("resumed", 1, List.of(event(5, 1)));
      run.await(() -> broker.read("resumed-rejects").size(), 1);
      assertThat(run.stop()).hasToString("read 5 = accepted 4 + late 1 + rejected 0");
    }
    assertThat(broker.read("resumed-rejects").get(0).value()).contains("\"reason\":\"late\"");
  }

  @Test
  void anEndlessJobWarnsOfMissingIdsAndOfRejects() throws IOException {
    KafkaBroker broker = KafkaBroker.shared();
    broker.createTopic("renamed", 1);
    broker.produce("renamed", List.of(event(1, 1).replace("id", "user"), "{"));
    String input =
        "name: renamed\ninput: {kafka: {servers: '%s', topics: renamed}, id: id, time: ts}";
    Path job =
        Files.writeString(folder.resolve("job.yaml"), METRIC + input.formatted(broker.servers()));
    try (Cli.Running run = Cli.start(folder, "run", job, "--parallelism", 1)) {
      run.awaitErr("1 of the last 2 records were rejected");
      run.awaitErr("had an id in 'id'");
      assertThat(run.terminate().err()).contains("without an id: 1", "\n  none of the last 1");
    }
  }

  private static long committed(KafkaBroker broker) throws Exception {
    return broker.committed("input").values().stream().mapToLong(Long::longValue).sum();
  }

  private static String event(long id, int day) {
    return "{\"id\":%d,\"ts\":\"2025-03-0%dT12:00Z\",\"amount\":1}".formatted(id * 65_537, day);
  }

  private Path job(String yaml) throws IOException {
    return Files.writeString(folder.resolve("job.yaml"), "name: input\n" + METRIC + yaml);
  }

  private static List<JsonNode> lines(Path file) {
    return Cli.parse(contentOf(file.toFile()));
  }

  private static List<String> values(List<JsonNode> rows) {
    return rows.stream()
        .map(
            row ->
                String.join(
                    " ",
                    row.get("window_start").asText().substring(0, 10),
                    row.at("/values/ids").asText(),
                    row.at("/values/events").asText(),
                    row.at("/values/total").asText()))
        .toList();
  }
}
