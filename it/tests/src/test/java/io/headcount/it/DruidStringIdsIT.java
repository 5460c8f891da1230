package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.it.services.Await;
import io.headcount.it.services.KafkaBroker;
import io.headcount.state.DruidFormat;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In the topic that Druid reads, one string has one integer and one integer one string. */
class DruidStringIdsIT {
  private final KafkaBroker kafka = KafkaBroker.shared();
  @TempDir private Path folder;
  private String cluster = "servers: '%s'".formatted(kafka.servers());

  @Test
  void freshStartGoesOnWithTheIntegersInTheTopicUntilThoseAreLost() throws Exception {
    String topic = "druid-strings";
    assertThat(run(topic, 2, IntStream.range(0, 600)).rows()).hasSize(600);
    assertThat(run(topic, 3, IntStream.range(0, 600).map(i -> 899 - i)).rows()).hasSize(600);

    Map<String, IdSet> integers = new HashMap<>();
    for (var message : kafka.read(topic)) {
      JsonNode row = Cli.JSON.readTree(message.value());
      IdSet ids = DruidFormat.read(row.get("ids").binaryValue());
      integers.merge(row.get("user").textValue(), ids, IdSet::union);
    }
    assertThat(integers.values()).hasSize(900).allMatch(ids -> ids.size() == 1);
    assertThat(IdSet.unionOf(integers.values()).size()).isEqualTo(900);

    var log = new TopicPartition(topic + "-ids", 0);
    kafka.admin().deleteRecords(Map.of(log, RecordsToDelete.beforeOffset(1))).all().get();
    assertRefused(topic, "'druid-strings-ids' has lost its first string ids");
  }

  @Test
  void integerIdsAreRefusedOnlyWhereStringIdsHaveBeen() throws IOException {
    assertThat(run("druid-integers", 1, IntStream.of(7), "int64").rows()).hasSize(1);
    assertThat(run("druid-switched", 1, IntStream.of(7)).rows()).hasSize(1);

    Cli.Result result = run("druid-switched", 1, IntStream.of(0), "int64");

    assertThat(result.err()).contains("'druid-switched' holds string ids");
    assertThat(result.status()).isEqualTo(1);
    assertThat(kafka.read("druid-switched")).hasSize(1);
    assertRefused("druid-integers", "'druid-integers' holds integer ids");
  }

  @Test
  void bitmapsWithoutTheirStringIdsAreRefused() throws IOException {
    kafka.createTopic("druid-orphans", 1);
    kafka.produce("druid-orphans", List.of("{}"));

    assertRefused("druid-orphans", "'druid-orphans-ids' has no strings");
  }

  @Test
  void topicThatWouldExpireStringIdsIsRefused() throws Exception {
    var expiring = new NewTopic("druid-expiring-ids", 1, (short) 1);
    kafka
        .admin()
        .createTopics(List.of(expiring.configs(Map.of("retention.ms", "9000"))))
        .all()
        .get();

    assertRefused("druid-expiring", "needs retention.ms=-1");
  }

  @Test
  void missingRightsAreNamedAndTheDocumentedOnesSuffice() throws Exception {
    String topic = "druid-rights";
    String ids = topic + "-ids";
    cluster =
        "servers: '%s', %s"
            .formatted(kafka.saslServers(), KafkaJob.login(KafkaBroker.SASL_PASSWORD));
    kafka.createTopic(topic, 1);
    allow(topic, AclOperation.WRITE);
    allow(ids, AclOperation.CREATE);
    allow(ids, AclOperation.WRITE);
    // Enough to close the topic to everything else: the job goes on without its record.
    allow(topic + "-meaning", AclOperation.ALTER_CONFIGS);
    String needed = "the account needs Read, Write and DescribeConfigs on it";
    assertRefused(
        topic, "topic '%s' on Kafka at %s: %s".formatted(ids, kafka.saslServers(), needed));

    allow(ids, AclOperation.DESCRIBE_CONFIGS);
    assertRefused(topic, needed);

    allow(ids, AclOperation.READ);
    assertThat(run(topic, 1, IntStream.of(7)).rows()).hasSize(1);
    assertThat(kafka.read(topic)).hasSize(1);
  }

  private void allow(String topic, AclOperation operation) throws Exception {
    var right =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
            new AccessControlEntry(
                "User:" + KafkaBroker.SASL_USER, "*", operation, AclPermissionType.ALLOW));
    kafka.admin().createAcls(List.of(right)).all().get();
    Await.until(
        "the right", () -> !kafka.admin().describeAcls(right.toFilter()).values().get().isEmpty());
  }

  private void assertRefused(String topic, String message) throws IOException {
    int before = kafka.read(topic).size();
    Cli.Result result = run(topic, 1, IntStream.of(1_000));

    assertThat(result.err()).contains(message);
    assertThat(result.status()).isEqualTo(1);
    assertThat(kafka.read(topic)).hasSize(before);
  }

  private Cli.Result run(String topic, int parallelism, IntStream users) throws IOException {
    return run(topic, parallelism, users, "string");
  }

  /** Groups by the id, so that each message shows which string its one integer stands for. */
  private Cli.Result run(String topic, int parallelism, IntStream users, String idType)
      throws IOException {
    Files.write(
        folder.resolve("events.json"),
        users.mapToObj("{\"user\": \"%d\", \"ts\": \"2026-03-01\"}"::formatted).toList());
    String job =
        """
        name: strings
        input: {files: events.json, id: {field: user, type: %s}, time: ts}
        metrics:
          daily: {window: tumble(1d), by: [user]}
        output:
          druid: {%s, topic: %s}
        """
            .formatted(idType, cluster, topic);
    Path file = Files.writeString(folder.resolve("job.yaml"), job);
    return Cli.run("run", file, "--parallelism", parallelism);
  }
}
