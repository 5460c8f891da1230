package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.it.services.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard's command, and its reading of a topic. */
class DashboardIT {
  private static final String COUNT = "/view/headline/values/0";

  @TempDir Path dir;

  @Test
  void showsOnlyCommittedRowsAndOutlastsTheBroker() throws Exception {
    try (KafkaBroker kafka = KafkaBroker.start();
        Cli.Running dashboard = start("{topic: rows, servers: '%s'}".formatted(kafka.servers()))) {
      Page page = Page.of(dashboard);
      page.await("m", "/feed/state", "absent");

      kafka.createTopic("rows", 1);
      Map<String, Object> settings = kafka.clientProperties();
      settings.put("transactional.id", "rows");
      try (var producer =
          new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("rows", row(2, 666))).get();
        producer.abortTransaction();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("rows", row(1, 7))).get();
        producer.commitTransaction();
      }
      page.await("m", "/feed/rows", "1");
      page.await("m", COUNT, "7");

      kafka.kill();
      page.await("m", "/feed/state", "away");
      assertThat(page.ask("m").at(COUNT).asText()).isEqualTo("7");

      kafka.restart();
      kafka.produce("rows", List.of(row(1, 8)));
      page.await("m", COUNT, "8");
      page.await("m", "/feed/state", "live");
      assertThat(dashboard.terminate().status()).isZero();
    }
  }

  @Test
  void refusedLoginIsShownWithoutItsPassword() throws Exception {
    String output =
        "{topic: rows, servers: '%s', %s}"
            .formatted(KafkaBroker.shared().saslServers(), KafkaJob.login("not-the-password"));
    try (Cli.Running dashboard = start(output)) {
      Page page = Page.of(dashboard);
      page.await("m", "/feed/state", "failed");
      assertThat(page.ask("m") + dashboard.terminate().err())
          .contains("authentication failed")
          .doesNotContain("not-the-password");
    }
  }

  @Test
  void wrongCallsNameTheirRemedy() throws IOException {
    Path job = job("");
    assertRefused(Cli.run("dashboard", job), 2, "add output.kafka");
    assertRefused(Cli.run("dashboard", job, "--rows", dir.resolve("gone")), 2, "readable file");
    assertRefused(Cli.run("dashboard", job, "--rows", job, "--port", 70_000), 2, "0 to 65535");
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(Cli.run("demo", "--port", taken.getLocalPort()), 1, "choose another --port");
    }
  }

  private static void assertRefused(Cli.Result result, int status, String remedy) {
    assertThat(result.err()).contains(remedy).hasLineCount(1);
    assertThat(result.status()).isEqualTo(status);
  }

  private Cli.Running start(String kafkaOutput) throws IOException {
    return Cli.start(dir, "dashboard", job("output: {kafka: " + kafkaOutput + "}"), "--port", 0);
  }

  private Path job(String output) throws IOException {
    String job =
        """
        name: rows
        input: {files: events.csv, id: user, time: ts}
        metrics: {m: {window: tumble(1d)}}
        """;
    return Files.writeString(dir.resolve("job.yaml"), job + output);
  }

  private static String row(int day, int count) {
    return """
        {"metric":"m","window_start":"2026-03-0%dT00:00:00+00:00",\
        "window_end":"2026-03-0%dT00:00:00+00:00","group":{},"values":{"distinct":%d},"final":true}"""
        .formatted(day, day + 1, count);
  }
}
