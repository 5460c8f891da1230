package io.headcount.it.services;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A real Druid cluster with Headcount's extension installed: ZooKeeper, a coordinator that is also
 * the overlord, a broker, a historical, and an indexer that runs tasks as threads. Each needs its
 * own JVM, since Druid keeps its HTTP routes in a static field.
 */
public final class DruidCluster implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String EXTENSION = "headcount-druid-extension";
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xmx512m",
          "-XX:+ExitOnOutOfMemoryError",
          "-Duser.timezone=UTC",
          "-Dfile.encoding=UTF-8",
          "-Djava.io.tmpdir=.",
          "-Djava.net.preferIPv4Stack=true",
          "-Dorg.apache.logging.log4j.level=warn",
          "-Djava.util.logging.manager=org.apache.logging.log4j.jul.LogManager",
          // Druid's bundled AWS client would otherwise ask the cloud's metadata service.
          "-Daws.region=us-east-1",
          "-Dcom.amazonaws.sdk.disableEc2Metadata=true",
          "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
          "--add-opens=java.base/java.io=ALL-UNNAMED",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED",
          "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
          "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED");

  private final Scratch scratch = Scratch.create("druid");
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int zooKeeperPort = Ports.free();
  private final int derbyPort = Ports.free();
  private final int overlordPort = Ports.free();
  private final int brokerPort = Ports.free();
  private final Map<Integer, ChildJvm> jvmByPort = new LinkedHashMap<>();
  private final String jars;

  private DruidCluster(String jars) {
    this.jars = jars;
  }

  /** Starts the cluster from what Maven has built in the checkout, and waits until it serves. */
  public static DruidCluster start(Path checkout) throws IOException {
    var cluster =
        new DruidCluster(
            Files.readString(checkout.resolve("it/druid-server/target/classpath.txt")));
    try {
      cluster.launch(checkout.resolve("deploy/druid-extension/target/" + EXTENSION + ".jar"));
      return cluster;
    } catch (IOException | RuntimeException | Error e) {
      cluster.close();
      throw e;
    }
  }

  /** Runs SQL, and returns an array with an object for each row. */
  public JsonNode sql(String query) throws IOException, InterruptedException {
    return send(brokerPort, "/druid/v2/sql", JSON.writeValueAsString(Map.of("query", query)));
  }

  /** Runs a native query. */
  public JsonNode query(String json) throws IOException, InterruptedException {
    return send(brokerPort, "/druid/v2", json);
  }

  /** Posts to the overlord, at a path below {@code /druid/indexer/v1/}. */
  public JsonNode submit(String path, String json) throws IOException, InterruptedException {
    return send(overlordPort, "/druid/indexer/v1/" + path, json);
  }

  /** Reads from the overlord, at a path below {@code /druid/indexer/v1/}. */
  public JsonNode status(String path) throws IOException, InterruptedException {
    return answer(request(overlordPort, "/druid/indexer/v1/" + path));
  }

  /** Returns the warnings and errors of every server. */
  public String logs() {
    return String.join("\n", jvmByPort.values().stream().map(ChildJvm::log).toList());
  }

  @Override
  public void close() {
    jvmByPort.values().forEach(ChildJvm::close);
    scratch.close();
  }

  private void launch(Path extensionJar) throws IOException {
    Path dir = scratch.dir();
    Path extension = Files.createDirectories(dir.resolve("extensions").resolve(EXTENSION));
    Files.copy(extensionJar, extension.resolve(extensionJar.getFileName()));
    Files.writeString(
        dir.resolve("zoo.cfg"),
        """
        dataDir=zookeeper
        clientPortAddress=127.0.0.1
        clientPort=%d
        admin.enableServer=false
        maxSessionTimeout=120000
        forceSync=no
        """
            .formatted(zooKeeperPort));
    Files.writeString(dir.resolve("common.runtime.properties"), properties(dir));

    String zooKeeper = "org.apache.zookeeper.server.ZooKeeperServerMain";
    jvmByPort.put(zooKeeperPort, jvm("zookeeper", List.of(), zooKeeper, "zoo.cfg"));
    server("coordinator", overlordPort, "-Ddruid.coordinator.asOverlord.enabled=true");
    server("broker", brokerPort);
    server("historical", Ports.free(), "-Ddruid.segmentCache.locations=" + segmentCache());
    server("indexer", Ports.free());
    jvmByPort.forEach(
        (port, jvm) ->
            jvm.await(
                "Druid's start",
                () ->
                    port == zooKeeperPort
                        || answer(request(port, "/status/selfDiscovered/status"))
                            .path("selfDiscovered")
                            .asBoolean()));
  }

  private static String segmentCache() {
    return "[{\"path\":\"segment-cache\",\"maxSize\":\"1g\"}]";
  }

  private void server(String role, int port, String... settings) {
    List<String> options = new ArrayList<>(List.of(settings));
    options.addAll(List.of("-Ddruid.service=druid/" + role, "-Ddruid.plaintextPort=" + port));
    jvmByPort.put(port, jvm(role, options, "org.apache.druid.cli.Main", "server", role));
  }

  private ChildJvm jvm(String name, List<String> settings, String mainClass, String... args) {
    List<String> options = new ArrayList<>(ChildJvm.QUICK_START);
    options.addAll(JVM_OPTIONS);
    options.addAll(settings);
    return ChildJvm.start(
        scratch.dir().resolve(name + ".log"),
        Map.of("AWS_EC2_METADATA_DISABLED", "true"),
        scratch.dir() + File.pathSeparator + jars,
        options,
        mainClass,
        args);
  }

  /** Defaults, but for small pools and for periods short enough that a test need not wait. */
  private String properties(Path dir) {
    return """
        druid.host=127.0.0.1
        druid.bindOnHost=true
        druid.extensions.directory=extensions
        druid.extensions.loadList=["%4$s"]
        druid.zk.service.host=127.0.0.1:%2$d
        druid.zk.service.sessionTimeoutMs=120000
        druid.metadata.storage.connector.host=127.0.0.1
        druid.metadata.storage.connector.port=%3$d
        druid.metadata.storage.connector.connectURI=jdbc:derby://127.0.0.1:%3$d/memory:druid;create=true
        druid.storage.storageDirectory=%1$s/segments
        druid.lookup.enableLookupSyncOnStartup=false
        druid.server.http.numThreads=16
        druid.global.http.numConnections=4
        druid.global.http.eagerInitialization=false
        druid.broker.http.numConnections=4
        druid.processing.buffer.sizeBytes=16MiB
        druid.processing.numMergeBuffers=4
        druid.processing.numThreads=2
        druid.coordinator.asOverlord.overlordService=druid/overlord
        druid.coordinator.startDelay=PT1S
        druid.coordinator.period=PT1S
        druid.manager.segments.pollDuration=PT1S
        druid.manager.rules.pollDuration=PT1S
        druid.segment.handoff.pollDuration=PT1S
        druid.sql.planner.metadataRefreshPeriod=PT1S
        druid.indexer.queue.startDelay=PT1S
        druid.indexer.storage.type=metadata
        druid.indexer.runner.type=httpRemote
        druid.worker.capacity=3
        """
        .formatted(dir, zooKeeperPort, derbyPort, EXTENSION);
  }

  private JsonNode send(int port, String path, String json)
      throws IOException, InterruptedException {
    return answer(
        request(port, path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private static HttpRequest.Builder request(int port, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Await.DEADLINE);
  }

  private JsonNode answer(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(
          "Druid answered %d: %s".formatted(response.statusCode(), response.body()));
    }
    return JSON.readTree(response.body());
  }
}
