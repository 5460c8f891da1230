package io.headcount.cli.dashboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headcount.api.Metric;
import io.headcount.cli.dashboard.feed.Feed;
import io.headcount.cli.dashboard.feed.Intake;
import io.headcount.cli.dashboard.store.RowStore;
import io.headcount.cli.dashboard.view.MetricOutline;
import io.headcount.cli.dashboard.view.Query;
import io.headcount.cli.dashboard.view.View;
import io.headcount.cli.dashboard.view.Views;
import java.io.IOException;
import java.net.URI;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A job's live page: a feed fills a store, which a web server reads. */
public final class Dashboard implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Lets an open page notice a restart, after which the job may be another. */
  private final String instance = UUID.randomUUID().toString();

  private final PageServer server;
  private final RowStore store;
  private final Intake intake;

  private record Outline(
      String server, String name, String zone, String source, List<MetricOutline> metrics) {}

  private record Answer(String server, Intake.Status feed, @Nullable View view) {}

  /** Starts serving the metrics' rows, and takes over the closing of the server. */
  public Dashboard(String jobName, List<? extends Metric<?>> metrics, Feed feed, PageServer server)
      throws IOException {
    this.server = server;
    store = new RowStore(metrics);
    intake = Intake.start(feed, store);
    Outline outline =
        new Outline(
            instance,
            jobName,
            browserName(metrics.get(0).windows().zone()),
            feed.name(),
            store.layouts().stream().map(MetricOutline::of).toList());
    server.start(
        Map.of("/api/job", query -> JSON.writeValueAsBytes(outline), "/api/view", this::answer));
  }

  public URI address() {
    return server.address();
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(server, intake, store);
  }

  private byte[] answer(String queryJson) throws IOException {
    Query query;
    try {
      query = JSON.readValue(queryJson, Query.class);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("q is not a query: " + e.getOriginalMessage(), e);
    }
    if (query == null) {
      throw new IllegalArgumentException("q must be an object");
    }
    // Taken first, so that a view is never older than its status claims.
    Intake.Status status = intake.status();
    return JSON.writeValueAsBytes(new Answer(instance, status, Views.answer(store, query)));
  }

  /** Browsers know regions and plain offsets, but neither {@code Z} nor {@code UTC+8}. */
  private static String browserName(ZoneId zone) {
    if (zone.normalized().equals(ZoneOffset.UTC)) {
      return "UTC";
    }
    return (zone.getId().contains("/") ? zone : zone.normalized()).getId();
  }
}
