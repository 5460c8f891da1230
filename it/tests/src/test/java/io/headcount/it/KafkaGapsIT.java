package io.headcount.it;

import static io.headcount.it.KafkaJob.START;
import static io.headcount.it.KafkaJob.event;
import static io.headcount.it.KafkaJob.events;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows that may lack records of the topic are partial, and no others. */
class KafkaGapsIT {
  @TempDir Path folder;

  @Test
  void theJobBeginsAtItsStartTimeOrAtTheOldestRecordLeft() throws Exception {
    KafkaJob job = new KafkaJob(1);
    sendStamped(job, 0, 10, 70, 100, 130, 190);
    assertThat(partialsOf(job, "start: '%s'".formatted(START.plusSeconds(90)))).containsExactly(1L);
    assertThat(partialsOf(job, "start: '%s'".formatted(START.plusSeconds(60)))).isEmpty();

    KafkaJob cut = new KafkaJob(2);
    sendStamped(cut, 0, 10, 70, 100, 130, 190);
    sendStamped(cut, 1, 20);
    cut.deleteBefore(0, 2);
    assertThat(partialsOf(cut, "start: earliest")).containsExactly(0L, 1L);
  }

  @Test
  void aStartThatRetentionHasPassedIsAGap() throws Exception {
    KafkaJob job = new KafkaJob(1);
    sendStamped(job, 0, 10, 70, 130, 140, 190);
    job.deleteBefore(0, 3);
    String start = "start: '%s'".formatted(START.plusSeconds(120));
    refuses(job, start);

    Path file = Files.write(folder.resolve("old.jsonl"), List.of(event(1, 10), event(2, 70)));
    job.input += "\n  files: " + file;
    refuses(job, start);
    assertThat(partialsOf(job, start + ", gaps: skip")).containsExactly(2L);
    assertThat(job.finals()).containsOnlyKeys(0L, 1L, 2L, 3L);
  }

  @Test
  void aQuietPartitionThatRetentionHasEmptiedIsNoGap() throws Exception {
    KafkaJob job = new KafkaJob(2);
    long retention = Duration.between(START, Instant.now()).plusDays(1).toMillis();
    var set =
        new AlterConfigOp(
            new ConfigEntry("retention.ms", "" + retention), AlterConfigOp.OpType.SET);
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, job.topic);
    job.broker.admin().incrementalAlterConfigs(Map.of(topic, List.of(set))).all().get();
    sendStamped(job, 0, 10, 70, 130);
    sendStamped(job, 1, 0);
    job.deleteBefore(1, 1);

    assertThat(partialsOf(job, "start: '%s'".formatted(START.plusSeconds(60)))).isEmpty();
    assertThat(job.finals()).containsOnlyKeys(1L, 2L);
  }

  @Test
  void windowsOpenAcrossSkippedOffsetsArePartial() throws Exception {
    KafkaJob job = new KafkaJob(1);
    job.kafka += ", gaps: skip";
    job.send(0, events(0, 5, 0));
    job.send(0, events(0, 5, 70));
    try (LiveRun run = new LiveRun(job.yaml(), 2, folder)) {
      run.await(job::finals, Map.of(0L, 5L));
      run.stop();
    }
    LongStream.of(80, 130, 200, 250).forEach(second -> job.send(0, events(5, 10, second)));
    job.deleteBefore(0, 17);
    try (LiveRun run = new LiveRun(job.yaml(), 2, folder)) {
      run.await(job::finals, Map.of(0L, 5L, 1L, 5L, 2L, 3L, 3L, 5L));
    }
    assertThat(job.partials()).containsExactly(1L, 2L);
  }

  @Test
  void aWindowThatStartLatestOrStopLatestFallsInIsPartial() throws Exception {
    KafkaJob job = new KafkaJob(1);
    long now = Duration.between(START, Instant.now()).toSeconds();
    long minute = now / 60;
    job.kafka = "start: latest";
    try (LiveRun run = new LiveRun(job.yaml(), 2, folder)) {
      run.await(() -> job.broker.committed(job.name).size(), 1);
      run.stop();
    }
    job.send(0, List.of(event(1, now)));
    try (LiveRun run = new LiveRun(job.yaml(), 1, folder)) {
      run.await(() -> job.rows().size(), 1);
    }
    assertThat(job.partials()).containsExactly(minute);

    KafkaJob bounded = new KafkaJob(1);
    bounded.send(0, List.of(event(1, now - 120), event(2, now + 3600)));
    assertThat(partialsOf(bounded, "start: earliest")).containsExactly(minute + 60);
  }

  private List<Long> partialsOf(KafkaJob job, String keys) throws Exception {
    Cli.Result result = runBounded(job, keys);
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(job.rows()).isNotEmpty().map(row -> row.get("final")).allMatch(JsonNode::asBoolean);
    return job.partials();
  }

  private void refuses(KafkaJob job, String keys) throws Exception {
    Cli.Result result = runBounded(job, keys);
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(job.topic + " partition 0 were deleted", "input.kafka.gaps");
  }

  private Cli.Result runBounded(KafkaJob job, String keys) throws Exception {
    job.kafka = "stop: latest, " + keys;
    return Cli.run("run", job.writeTo(folder), "--parallelism", 2);
  }

  private static void sendStamped(KafkaJob job, int partition, long... seconds) {
    job.broker.produce(
        LongStream.of(seconds)
            .mapToObj(
                s ->
                    new ProducerRecord<String, String>(
                        job.topic,
                        partition,
                        START.plusSeconds(s).toEpochMilli(),
                        null,
                        event(s, s)))
            .toList());
  }
}
