package io.headcount.it;

import static io.headcount.it.KafkaJob.event;
import static io.headcount.it.KafkaJob.events;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.it.services.KafkaBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Events go in at one topic, and exact rows come out at another. */
class KafkaRowsIT {
  private final Random random = new Random(11);
  private final Map<Long, Set<Long>> idsByMinute = new HashMap<>();

  @TempDir Path folder;

  @Test
  void rowsEqualPlainSetsThroughAKillOfTheBroker() throws Exception {
    try (KafkaBroker broker = KafkaBroker.start()) {
      KafkaJob job = new KafkaJob(broker, 2);
      job.kafka = "patience: 10m";
      try (LiveRun run = new LiveRun(job.yaml(), 2, folder)) {
        sendRandom(job, 0, 200);
        run.await(job::finals, expected(0, 3));
        run.await(job::provisionals, expected(3, 4));

        sendRandom(job, 200, 400);
        broker.kill();
        broker.restart();
        sendRandom(job, 400, 620);

        run.await(job::finals, expected(0, 10));
        assertThat(run.stop()).hasToString("read 24,800 = accepted 24,800 + late 0 + rejected 0");
      }
    }
  }

  @Test
  void provisionalRowThatStopsQualifyingIsDeletedFromTheCompactedTopic() throws Exception {
    KafkaJob job = new KafkaJob(1);
    job.metric = "having: distinct < 5";
    job.send(0, events(0, 3, 0));
    try (LiveRun run = new LiveRun(job.yaml(), 2, folder)) {
      run.await(job::provisionals, Map.of(0L, 3L));
      job.send(0, events(3, 9, 0));
      run.await(job::rows, List.of());
    }
    assertThat(job.broker.read(job.rowsTopic)).last().matches(row -> row.value() == null);
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, job.rowsTopic);
    var config = job.broker.admin().describeConfigs(List.of(topic)).all().get().get(topic);
    assertThat(config.get("cleanup.policy").value()).isEqualTo("compact");
  }

  @Test
  void twoExactlyOnceJobsShareADefaultBrokerAndRepeatNoRowAfterACrash() throws Exception {
    KafkaJob one = exactlyOnceJob();
    KafkaJob two = exactlyOnceJob();
    try (LiveRun steady = new LiveRun(two.yaml(), 1, folder.resolve("two"))) {
      try (LiveRun crashing = new LiveRun(one.yaml(), 2, folder.resolve("one"))) {
        sendRandom(one, 0, 200);
        crashing.await(one::finals, expected(0, 3));
        sendRandom(one, 200, 400);
      }
      try (LiveRun resumed = new LiveRun(one.yaml(), 1, folder.resolve("one"))) {
        resumed.await(one::finals, expected(0, 6));
      }
      two.send(0, events(0, 5, 0));
      two.send(0, events(0, 5, 70));
      two.send(1, events(0, 5, 70));
      steady.await(two::finals, Map.of(0L, 5L));
    }
    assertThat(one.broker.read(one.rowsTopic))
        .filteredOn(row -> row.value().contains("\"final\":true"))
        .hasSize(6);
  }

  private static KafkaJob exactlyOnceJob() {
    KafkaJob job = new KafkaJob(2);
    job.kafka = "patience: 10m";
    job.output = "kafka: {topic: %s, delivery: exactly-once}".formatted(job.rowsTopic);
    return job;
  }

  private void sendRandom(KafkaJob job, long fromSecond, long toSecond) {
    for (int partition = 0; partition < 2; partition++) {
      List<String> events = new ArrayList<>();
      for (long i = 20 * fromSecond; i < 20 * toSecond; i++) {
        long id = random.nextInt(3_000);
        idsByMinute.computeIfAbsent(i / 20 / 60, minute -> new HashSet<>()).add(id);
        events.add(event(id, i / 20));
      }
      job.send(partition, events);
    }
  }

  private Map<Long, Long> expected(long fromMinute, long toMinute) {
    return idsByMinute.entrySet().stream()
        .filter(minute -> minute.getKey() >= fromMinute && minute.getKey() < toMinute)
        .collect(toMap(Map.Entry::getKey, minute -> (long) minute.getValue().size()));
  }
}
