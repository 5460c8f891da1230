package io.headcount.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headcount.api.Metric;
import io.headcount.cli.dashboard.feed.FileFeed;
import io.headcount.job.config.Titles;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A dashboard on a file of rows. JSON in these tests has single quotes. */
final class Served implements AutoCloseable {
  private final Path file;
  private final Dashboard dashboard;
  private final String firstMetric;

  Served(Path dir, Metric<?> metric, List<String> lines) throws IOException {
    file = Files.write(dir.resolve("rows.jsonl"), lines);
    firstMetric = metric.name();
    var server = new PageServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    dashboard =
        new Dashboard("test", List.of(metric), new Titles(Map.of()), new FileFeed(file), server);
    awaitFeed(feed -> feed.get("state").asText().equals("file"));
  }

  /** A final row of the metric {@code m} for an hour since the epoch. */
  static String row(long hour, String group, String values) {
    return "{'metric':'m','window_start':'%s','window_end':'%s','group':{%s},'values':{%s},'final':true}"
        .formatted(
            Instant.ofEpochSecond(hour * 3600),
            Instant.ofEpochSecond(hour * 3600 + 3600),
            group,
            values)
        .replace('\'', '"');
  }

  Path file() {
    return file;
  }

  void append(String text) throws IOException {
    Files.writeString(file, text, APPEND);
  }

  JsonNode job() throws IOException {
    return json("/api/job");
  }

  /** The view for choices such as {@code ,'level':0}. */
  JsonNode view(String choices) throws IOException {
    return json(path(choices)).get("view");
  }

  String csv(String choices) throws IOException {
    return body(path(choices).replace("/view", "/rows.csv"));
  }

  String path(String choices) {
    String query = "{'metric':'%s'%s}".formatted(firstMetric, choices).replace('\'', '"');
    return "/api/view?q=" + URLEncoder.encode(query, UTF_8);
  }

  JsonNode awaitFeed(Predicate<JsonNode> condition) throws IOException {
    return await(",'at':-1", "feed", condition);
  }

  void awaitView(String choices, Predicate<JsonNode> condition) throws IOException {
    await(choices, "view", condition);
  }

  private JsonNode await(String choices, String part, Predicate<JsonNode> condition)
      throws IOException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (true) {
      JsonNode seen = json(path(choices)).get(part);
      if (condition.test(seen)) {
        return seen;
      }
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("the %s stayed at %s".formatted(part, seen));
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  /** The whole response, from its status line on. */
  String request(String method, String path, String host) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), dashboard.address().getPort())) {
      String request = "%s %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.formatted(method, path, host).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private JsonNode json(String path) throws IOException {
    return new ObjectMapper().readTree(body(path));
  }

  private String body(String path) throws IOException {
    try (InputStream in = dashboard.address().resolve(path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() throws Exception {
    dashboard.close();
  }
}
