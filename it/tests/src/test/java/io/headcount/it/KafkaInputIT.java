package io.headcount.it;

import static io.headcount.it.KafkaJob.START;
import static io.headcount.it.KafkaJob.counts;
import static io.headcount.it.KafkaJob.event;
import static io.headcount.it.KafkaJob.events;
import static io.headcount.it.KafkaJob.login;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.headcount.it.services.KafkaBroker;
import io.headcount.it.services.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where a job starts and stops reading, and what it says when it cannot. */
class KafkaInputIT {
  @TempDir Path folder;

  @Test
  void readsSeveralTopicsFromAStartTimeByTheirRecordTimestamps() throws Exception {
    KafkaJob job = new KafkaJob(2);
    KafkaJob other = new KafkaJob(1);
    job.topics += ", " + other.topic;
    job.kafka = "stop: latest, start: '%s'".formatted(START.plusSeconds(60));
    job.input = "";
    job.broker.produce(
        List.of(
            stamped(job.topic, 0, 1, 59),
            stamped(job.topic, 0, 2, 60),
            stamped(job.topic, 1, 3, 10),
            stamped(other.topic, 0, 2, 61),
            stamped(other.topic, 0, 4, 62),
            stamped(other.topic, 0, 4, 120)));

    Cli.Result result = Cli.run("run", job.writeTo(folder), "--parallelism", 2);

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(job.finals()).isEqualTo(Map.of(1L, 2L, 2L, 1L));
    assertThat(job.broker.committed(job.name))
        .containsEntry(new TopicPartition(job.topic, 0), 2L)
        .containsEntry(new TopicPartition(other.topic, 0), 3L);
  }

  @Test
  void skipsAbortedRecordsAndTracesRejectsToTheirOffsets() throws Exception {
    KafkaJob job = new KafkaJob(2);
    job.kafka = "stop: latest";
    job.input += "\n  max_rejected: 50%";
    job.output = "rejects: {topic: %s-rejects}".formatted(job.name);
    job.send(1, Arrays.asList(event(1, 0), "{\"id\":", null, event(2, 0)));
    Map<String, Object> config = job.broker.clientProperties();
    config.put("transactional.id", job.name);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(job.topic, 0, null, event(3, 0))).get();
      producer.abortTransaction();
    }

    Cli.Result result = Cli.run("run", job.writeTo(folder));

    assertThat(counts(result.rows(), true)).isEqualTo(Map.of(0L, 2L));
    assertThat(result.err()).contains("read 4 = accepted 2 + late 0 + rejected 2");
    assertThat(job.broker.read(job.name + "-rejects"))
        .map(ConsumerRecord::value)
        .flatMap(Cli::parse)
        .map(
            r ->
                tuple(r.get("topic").asText(), r.get("partition").asInt(), r.get("offset").asInt()))
        .containsExactlyInAnyOrder(tuple(job.topic, 1, 1), tuple(job.topic, 1, 2));
  }

  @Test
  void filesSupplyTheEventsBeforeTheStartAndKafkaTheRest() throws Exception {
    KafkaJob job = new KafkaJob(1);
    Path file =
        Files.write(folder.resolve("old.jsonl"), List.of(event(1, 0), event(2, 59), event(3, 60)));
    job.kafka = "patience: 1s, start: '%s'".formatted(START.plusSeconds(60));
    job.input += "\n  files: " + file;
    // The first was written before the start, by its record timestamp, but happened after it.
    job.broker.produce(
        List.of(
            new ProducerRecord<>(job.topic, 0, START.toEpochMilli(), null, event(4, 60)),
            new ProducerRecord<>(job.topic, event(5, 59)),
            new ProducerRecord<>(job.topic, event(6, 70))));
    Path state = folder.resolve("state");
    try (LiveRun run = new LiveRun(job.yaml(), 2, state)) {
      run.await(job::finals, Map.of(0L, 2L));
      run.stop();
    }
    job.send(0, List.of(event(7, 80)));
    job.send(0, events(0, 5, 130));
    try (LiveRun run = new LiveRun(job.yaml(), 3, state)) {
      run.await(job::finals, Map.of(0L, 2L, 1L, 3L));
      assertThat(run.stop().accepted()).isEqualTo(10);
    }
  }

  @Test
  void recordsLostToRetentionFailTheJobUntilTheGapIsAccepted() throws Exception {
    KafkaJob job = new KafkaJob(1);
    TopicPartition partition = new TopicPartition(job.topic, 0);
    job.kafka = "start: latest";
    job.send(0, events(0, 5, 0));
    try (LiveRun run = new LiveRun(job.yaml(), 1, folder)) {
      run.await(() -> job.broker.committed(job.name), Map.of(partition, 5L));
      assertThat(run.stop().read()).isZero();
    }
    job.send(0, events(5, 15, 0));
    job.deleteBefore(0, 8);

    try (LiveRun run = new LiveRun(job.yaml(), 1, folder)) {
      assertThatThrownBy(() -> run.await(job::provisionals, Map.of(0L, 7L)))
          .hasStackTraceContaining("offsets 5 to 7 of " + job.topic + " partition 0 were deleted")
          .hasStackTraceContaining("The failure is not recoverable");
    }
    job.kafka += ", gaps: skip";
    try (LiveRun run = new LiveRun(job.yaml(), 1, folder)) {
      run.await(job::provisionals, Map.of(0L, 7L));
    }
  }

  @Test
  void offsetsAdvancePastAnInterceptorThatDropsThem() throws Exception {
    KafkaJob job = new KafkaJob(1);
    job.kafka =
        "stop: latest, properties: {interceptor.classes: '%s'}".formatted(Sieve.class.getName());
    job.send(0, List.of(event(1, 0), event(2, 0), event(3, 0), event(4, 0)));

    Cli.Result result = Cli.run("run", job.writeTo(folder));

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(job.finals()).isEqualTo(Map.of(0L, 3L));
    assertThat(job.broker.committed(job.name)).containsValue(4L);
  }

  /** Leaves out offset 3, and rebuilds the batch as interceptors for Kafka 3 do. */
  public static final class Sieve implements ConsumerInterceptor<Object, Object> {
    @Override
    public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
      return new ConsumerRecords<>(
          records.partitions().stream()
              .collect(
                  toMap(
                      p -> p,
                      p -> records.records(p).stream().filter(r -> r.offset() != 3).toList())),
          Map.of());
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @Test
  void logsInWithSaslAndNamesAWrongPasswordWithoutShowingIt() throws Exception {
    KafkaJob job = new KafkaJob(1);
    job.servers = job.broker.saslServers();
    job.send(0, events(0, 5, 0));

    job.kafka = "stop: latest, " + login("not-the-password");
    Cli.Result refused = Cli.run("run", job.writeTo(folder), "--verbose");
    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains("authentication failed").doesNotContain("not-the-password");

    job.kafka = "stop: latest, " + login(KafkaBroker.SASL_PASSWORD);
    Cli.Result result = Cli.run("run", job.writeTo(folder));
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(job.finals()).isEqualTo(Map.of(0L, 5L));
  }

  @Test
  void namesAMissingTopicAndABrokerThatIsNotThere() throws Exception {
    KafkaJob job = new KafkaJob(1);
    job.topics = job.topic + "s";
    Cli.Result missing = Cli.run("run", job.writeTo(folder));
    assertThat(missing.status()).isOne();
    assertThat(missing.err()).contains("topic '" + job.topics + "'");

    job.servers = "127.0.0.1:" + Ports.free();
    job.kafka = "properties: {request.timeout.ms: 300}";
    Cli.Result away = Cli.run("run", job.writeTo(folder));
    assertThat(away.status()).isOne();
    assertThat(away.err()).contains(job.servers + ": no broker answered");
  }

  @Test
  void checkShowsTheFirstRecordsAndCommitsNothing() throws Exception {
    KafkaJob job = new KafkaJob(3);
    job.send(1, events(0, 5, 0));

    Cli.Result result = Cli.run("check", job.writeTo(folder));

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out()).contains(job.topic + " partition 1 offset 0");
    assertThat(job.broker.committed(job.name)).isEmpty();
  }

  private static ProducerRecord<String, String> stamped(
      String topic, int partition, long id, long second) {
    long millis = START.plusSeconds(second).toEpochMilli();
    return new ProducerRecord<>(topic, partition, millis, null, "{\"id\":" + id + "}");
  }
}
