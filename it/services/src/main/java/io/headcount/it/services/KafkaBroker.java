package io.headcount.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A real Kafka broker: one KRaft node with default settings, apart from those that a single node
 * needs. Beside its open listener it has one that demands SASL, as PLAIN or OAUTHBEARER. A resource
 * is open to all until a test gives it an ACL.
 */
public final class KafkaBroker extends Server {
  /** The one user of the SASL listener. */
  public static final String SASL_USER = "counter";

  /** That user's password. */
  public static final String SASL_PASSWORD = "test-only-password";

  private static final byte[] TOKEN_KEY = "a test-only key of at least 256 bits".getBytes(UTF_8);
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final int port = Ports.free();
  private final int saslPort = Ports.free();
  private final ChildJvm jvm;
  private final Admin admin;

  private KafkaBroker(List<String> jvmOptions) throws IOException {
    super("kafka");
    String key =
        "{\"keys\":[{\"kty\":\"oct\",\"k\":\"%s\"}]}".formatted(BASE64.encodeToString(TOKEN_KEY));
    URI keys = Files.writeString(scratch.dir().resolve("keys.json"), key).toFile().toURI();
    Path config = Files.writeString(scratch.dir().resolve("server.properties"), config(keys));
    List<String> options = new ArrayList<>(jvmOptions);
    options.add("-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + keys);
    options.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    Path log = scratch.dir().resolve("kafka.log");
    String main = KafkaBroker.class.getPackageName() + ".KafkaNode";
    jvm = ChildJvm.start(log, classpath(), options, main, config.toString());
    jvm.await("Kafka's port", () -> Ports.isOpen(port));
    admin = Admin.create(clientProperties());
  }

  /** Starts a broker that is tuned to start quickly, and waits until it serves. */
  public static KafkaBroker start() {
    List<String> options = new ArrayList<>(ChildJvm.QUICK_START);
    options.add("-Xmx512m");
    return start(options);
  }

  /** Starts a broker with these JVM options, and waits until it serves. */
  public static KafkaBroker start(List<String> jvmOptions) {
    return serving(() -> new KafkaBroker(jvmOptions));
  }

  /** Returns the broker that all tests of this JVM share. Do not close it, or leave it killed. */
  public static KafkaBroker shared() {
    return Shared.BROKER;
  }

  /** Returns the address of the open listener. */
  public String servers() {
    return "127.0.0.1:" + port;
  }

  /** Returns the address of the SASL_PLAINTEXT listener. */
  public String saslServers() {
    return "127.0.0.1:" + saslPort;
  }

  /** Returns a signed OAuth token that the SASL listener accepts for an hour. */
  public static String token() throws GeneralSecurityException {
    long now = Instant.now().getEpochSecond();
    String claims = "{\"sub\":\"%s\",\"iat\":%d,\"exp\":%d}".formatted(SASL_USER, now, now + 3600);
    String signed =
        BASE64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8))
            + "."
            + BASE64.encodeToString(claims.getBytes(UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(TOKEN_KEY, mac.getAlgorithm()));
    return signed + "." + BASE64.encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
  }

  /** Returns the file that holds a small partition's records. */
  public Path logFile(String topic, int partition) {
    return scratch.dir().resolve("data/%s-%d/%020d.log".formatted(topic, partition, 0));
  }

  /** Returns a fresh, mutable map that points a client at the open listener. */
  public Map<String, Object> clientProperties() {
    return new HashMap<>(Map.of("bootstrap.servers", servers()));
  }

  /** Returns a client that stays open as long as the broker. */
  public Admin admin() {
    return admin;
  }

  /** Creates a topic and waits until all its partitions serve. */
  public void createTopic(String topic, int partitions) {
    admin
        .createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (int i = 0; i < partitions; i++) {
      ends.put(new TopicPartition(topic, i), OffsetSpec.latest());
    }
    jvm.await("topic " + topic, () -> !admin.listOffsets(ends).all().get().isEmpty());
  }

  /** Returns the id that the broker gave a topic. */
  public String idOf(String topic) throws ExecutionException, InterruptedException {
    var topics = admin.describeTopics(List.of(topic)).allTopicNames().get();
    return requireNonNull(topics.get(topic)).topicId().toString();
  }

  /** Returns the offsets that a consumer group has committed. */
  public Map<TopicPartition, Long> committed(String group)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .forEach((partition, at) -> offsets.put(partition, at.offset()));
    return offsets;
  }

  /** Returns a new producer of text, for the caller to close. */
  public KafkaProducer<String, String> producer() {
    return new KafkaProducer<>(clientProperties(), new StringSerializer(), new StringSerializer());
  }

  /** Sends messages without keys to partitions of the producer's choice, and waits for them. */
  public void produce(String topic, List<String> values) {
    produce(values.stream().map(v -> new ProducerRecord<String, String>(topic, v)).toList());
  }

  /** Sends messages without keys to one partition, and waits for them. */
  public void produce(String topic, int partition, List<String> values) {
    produce(
        values.stream()
            .map(v -> new ProducerRecord<String, String>(topic, partition, null, v))
            .toList());
  }

  /** Sends records and waits for them. */
  public void produce(List<ProducerRecord<String, String>> records) {
    try (KafkaProducer<String, String> producer = producer()) {
      for (Future<RecordMetadata> sent : records.stream().map(producer::send).toList()) {
        sent.get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("could not produce", e);
    }
  }

  /** Returns all the committed records that a topic has now; none if it does not exist. */
  public List<ConsumerRecord<String, String>> read(String topic) {
    Map<String, Object> properties = clientProperties();
    properties.put("isolation.level", "read_committed");
    properties.put("allow.auto.create.topics", "false");
    properties.put("fetch.max.wait.ms", "20");
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(p -> new TopicPartition(topic, p.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }

  /** Returns what compaction would leave of a topic: the last value of each key not deleted. */
  public Map<String, String> latestByKey(String topic) {
    Map<String, String> latest = new LinkedHashMap<>();
    read(topic).forEach(record -> latest.compute(record.key(), (key, old) -> record.value()));
    return latest;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    super.close();
  }

  @Override
  ChildJvm jvm() {
    return jvm;
  }

  @Override
  void awaitServing() {
    jvm.await("Kafka's start", () -> !admin.describeCluster().nodes().get().isEmpty());
  }

  private String config(URI keys) {
    String clients = "OPEN://%s,SASL://%s".formatted(servers(), saslServers());
    String controller = "127.0.0.1:" + Ports.free();
    // Tests send events with old timestamps, which retention by time would delete.
    return """
        process.roles=broker,controller
        node.id=1
        log.dirs=data
        log.retention.ms=-1
        controller.quorum.voters=1@%2$s
        controller.listener.names=CONTROLLER
        inter.broker.listener.name=OPEN
        listeners=%1$s,CONTROLLER://%2$s
        advertised.listeners=%1$s
        listener.security.protocol.map=OPEN:PLAINTEXT,SASL:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=PLAIN,OAUTHBEARER
        sasl.oauthbearer.jwks.endpoint.url=%5$s
        listener.name.sasl.oauthbearer.sasl.jaas.config=\
        org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
        listener.name.sasl.oauthbearer.sasl.server.callback.handler.class=\
        org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler
        listener.name.sasl.plain.sasl.jaas.config=\
        org.apache.kafka.common.security.plain.PlainLoginModule required user_%3$s="%4$s";
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        allow.everyone.if.no.acl.found=true
        super.users=User:ANONYMOUS
        transaction.abort.timed.out.transaction.cleanup.interval.ms=500
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        """
        .formatted(clients, controller, SASL_USER, SASL_PASSWORD, keys);
  }

  private static String classpath() throws IOException {
    try (InputStream in = KafkaBroker.class.getResourceAsStream("kafka.classpath")) {
      return new String(requireNonNull(in, "Maven writes kafka.classpath").readAllBytes(), UTF_8);
    }
  }

  private static final class Shared {
    static final KafkaBroker BROKER = closedAtExit(start());
  }
}
