package io.headcount.cli.demo;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A one-node Kafka in this JVM, on free loopback ports. Topics appear when first written. */
final class EmbeddedKafka implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final Path dir;
  private final String servers;
  private final KafkaRaftServer server;

  /** Starts the broker on a temporary folder, which closing deletes. */
  EmbeddedKafka() throws Exception {
    String controller;
    try (ServerSocket first = freePort();
        ServerSocket second = freePort()) {
      servers = HOST + ":" + first.getLocalPort();
      controller = HOST + ":" + second.getLocalPort();
    }
    dir = Files.createTempDirectory("headcount-kafka");
    try {
      format();
      server = new KafkaRaftServer(KafkaConfig.fromProps(settings(controller), false), Time.SYSTEM);
      server.startup();
    } catch (Exception e) {
      Utils.delete(dir.toFile());
      throw e;
    }
  }

  String servers() {
    return servers;
  }

  @Override
  public void close() throws IOException {
    server.shutdown();
    server.awaitShutdown();
    Utils.delete(dir.toFile());
  }

  private void format() throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setDirectories(List.of(dir.toString()))
        .setMetadataLogDirectory(dir.toString())
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.latestProduction())
        .run();
  }

  private Properties settings(String controller) {
    Properties settings = new Properties();
    settings.setProperty("process.roles", "broker,controller");
    settings.setProperty("node.id", "1");
    settings.setProperty("log.dirs", dir.toString());
    settings.setProperty("listeners", "PLAINTEXT://" + servers + ",CONTROLLER://" + controller);
    settings.setProperty("advertised.listeners", "PLAINTEXT://" + servers);
    settings.setProperty("controller.listener.names", "CONTROLLER");
    settings.setProperty("controller.quorum.voters", "1@" + controller);
    settings.setProperty("offsets.topic.replication.factor", "1");
    settings.setProperty("offsets.topic.num.partitions", "1");
    // The data is thrown away, so neither a careful stop nor room for compaction is worth having.
    settings.setProperty("controlled.shutdown.enable", "false");
    settings.setProperty("log.cleaner.dedupe.buffer.size", "2097152");
    return settings;
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }
}
