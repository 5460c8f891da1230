package io.headcount.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headcount.bench.traffic.Topics;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.traffic.Visits;
import io.headcount.it.services.Await;
import io.headcount.it.services.ClickHouseServer;
import io.headcount.it.services.FlinkCluster;
import io.headcount.it.services.KafkaBroker;
import io.headcount.it.services.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Kills servers at random under load, and then checks all that the job wrote. */
@Command(
    name = "it/bench chaos",
    mixinStandardHelpOptions = true,
    description =
        "Kills task managers, the broker and ClickHouse at random under load. Fails if a final row"
            + " or a stored bitmap is wrong or missing.")
public final class ChaosRun implements Callable<Integer> {
  private static final String EVENTS = "visits";
  private static final String ROWS = "rows";
  private static final int KILLS_PER_CHECKPOINT = 4;
  private static final String CLUSTER =
      """
      execution.checkpointing.interval: 1 s
      restart-strategy.type: fixed-delay
      restart-strategy.fixed-delay.attempts: 10000
      restart-strategy.fixed-delay.delay: 500 ms
      """;

  @Option(names = "--kills", description = "Default: ${DEFAULT-VALUE}.")
  private int kills = 50;

  @Option(
      names = "--seed",
      description = "Fixes the events, victims and pauses. Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Option(names = "--rate", description = "Events a second. Default: ${DEFAULT-VALUE}.")
  private int rate = 10_000;

  @Option(names = "--delivery", description = "Of the rows. Default: ${DEFAULT-VALUE}.")
  private String delivery = "at-least-once";

  private volatile boolean calm;
  private volatile long produced;

  public static void main(String[] args) {
    System.exit(new CommandLine(new ChaosRun()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    // A minute of event time passes each second.
    Traffic traffic = Traffic.of(rate * 86_400L, Duration.ofDays(60));
    try (Scratch scratch = Scratch.create("chaos");
        FlinkCluster cluster = FlinkCluster.start(FlinkCluster.Version.CURRENT, 2, CLUSTER);
        KafkaBroker broker = KafkaBroker.start();
        ClickHouseServer store = ClickHouseServer.start()) {
      broker.createTopic(EVENTS, Topics.PARTITIONS);
      Path file = Files.writeString(scratch.dir().resolve("job.yaml"), jobFile(broker, store));
      String job = cluster.run(file, Map.of(), "-p", "3").jobId();
      CompletableFuture<Void> load =
          CompletableFuture.runAsync(() -> Topics.send(broker, EVENTS, traffic, seed, paced()));
      try {
        cluster.awaitCheckpoint(job);
        kill(cluster, job, broker, store);
        cluster.awaitCheckpoint(job);
      } finally {
        calm = true;
      }
      load.join();

      Expected expected = new Expected(new Visits(traffic, seed), produced);
      long closedMillis = traffic.millisAt(produced) - Duration.ofMinutes(2).toMillis();
      Set<Expected.Key> due = new HashSet<>(expected.rows().keySet());
      due.removeIf(key -> key.endMillis() > closedMillis);
      Await.until("every final row", () -> checkedRows(broker, expected).containsAll(due));
      Await.until(
          "the right bitmaps",
          () -> new HashSet<>(store.query(Expected.BITMAPS_QUERY)).equals(expected.bitmaps()));
      System.out.printf(
          "%d kills, %d restores and %,d events: all %,d final rows and %,d bitmaps are right.%n",
          kills,
          cluster.json("/jobs/" + job + "/checkpoints").at("/counts/restored").asInt(),
          produced,
          checkedRows(broker, expected).size(),
          expected.bitmaps().size());
    }
    return 0;
  }

  /** Event numbers at the given rate, until the killing is over. */
  private LongStream paced() {
    long startNanos = System.nanoTime();
    return LongStream.iterate(
        0,
        index -> !calm,
        index -> {
          produced = index + 1;
          if (index % 100 == 0) {
            LockSupport.parkNanos(startNanos + index * 1_000_000_000 / rate - System.nanoTime());
          }
          return index + 1;
        });
  }

  /** Most kills fall in the recovery from the last; a wait now and then ensures progress. */
  private void kill(FlinkCluster cluster, String job, KafkaBroker broker, ClickHouseServer store)
      throws IOException, InterruptedException {
    List<Map.Entry<String, Runnable>> victims =
        List.of(
            Map.entry("task manager 1", () -> cluster.replaceTaskManager(0)),
            Map.entry("task manager 2", () -> cluster.replaceTaskManager(1)),
            Map.entry("the broker", broker::restart),
            Map.entry("ClickHouse", store::restart));
    Random random = new Random(seed);
    for (int kill = 1; kill <= kills; kill++) {
      Thread.sleep(random.nextInt(2000));
      var victim = victims.get(random.nextInt(victims.size()));
      System.err.printf("Kill %d of %d: %s%n", kill, kills, victim.getKey());
      victim.getValue().run();
      if (kill % KILLS_PER_CHECKPOINT == 0) {
        cluster.awaitCheckpoint(job);
      }
    }
  }

  /** The keys of the final rows so far. Any wrong one is an error, even if a right one follows. */
  private static Set<Expected.Key> checkedRows(KafkaBroker broker, Expected expected)
      throws IOException {
    ObjectMapper json = new ObjectMapper();
    Set<Expected.Key> keys = new HashSet<>();
    for (var record : broker.read(ROWS)) {
      JsonNode row = json.readTree(record.value() == null ? "{}" : record.value());
      if (row.path("final").asBoolean()) {
        List<Long> values = new ArrayList<>();
        row.path("values").forEach(value -> values.add(value.asLong()));
        Expected.Key key = Expected.Key.of(row);
        if (!values.equals(expected.rows().get(key))) {
          throw new AssertionError("expected " + expected.rows().get(key) + " in " + row);
        }
        keys.add(key);
      }
    }
    return keys;
  }

  private String jobFile(KafkaBroker broker, ClickHouseServer store) {
    return """
        name: chaos
        input:
          kafka: {servers: "%s", topics: [%s]}
          id: user_id
          time: ts
        output:
          kafka: {topic: %s, delivery: %s}
          clickhouse: {url: "%s", every: 2s}
        metrics:
          visits:
        %s"""
        .formatted(
            broker.servers(), EVENTS, ROWS, delivery, store.url(), Expected.METRIC.indent(4));
  }
}
