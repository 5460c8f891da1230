package io.headcount.cli.dashboard;

import static io.headcount.cli.dashboard.Served.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.api.Metric;
import io.headcount.api.Windows;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileFeedTest {
  private static final Metric<String> METRIC = Metric.of("m", Windows.tumble(Duration.ofHours(1)));

  @TempDir Path dir;

  @Test
  void recordsThatAreNotTheJobsRowsAreCountedAndLeftOut() throws Exception {
    String good = row(0, "", "'distinct':7");
    List<String> lines =
        List.of(
            "\uFEFF" + good + "\r",
            "",
            "read 12 records",
            "[1]",
            "x".repeat(2 << 20),
            good.replace("1970", "soon"),
            row(1, "'city':'Oslo'", "'distinct':1"),
            good.replace("\"m\"", "\"other\""));
    try (Served served = new Served(dir, METRIC, lines)) {
      JsonNode feed = served.awaitFeed(any -> true);
      assertThat(feed.get("skipped").asInt()).isEqualTo(6);
      assertThat(feed.get("skipReason").asText()).isEqualTo("the job has no metric 'other'");
      assertThat(served.view("").at("/headline/values/0").asInt()).isEqualTo(7);
    }
  }

  @Test
  void lineWrittenInTwoPartsWithoutABreakIsOneRow() throws Exception {
    String second = row(1, "", "'distinct':2");
    try (Served served = new Served(dir, METRIC, List.of())) {
      served.append(row(0, "", "'distinct':1") + "\n" + second.substring(0, 40));
      served.awaitFeed(feed -> feed.get("rows").asInt() == 1);
      served.append(second.substring(40));
      JsonNode done = served.awaitFeed(feed -> feed.get("rows").asInt() == 2);
      assertThat(done.get("skipped").asInt()).isZero();
    }
  }

  @Test
  void rewrittenFileReplacesAllRows() throws Exception {
    try (Served served = new Served(dir, METRIC, List.of(row(5, "", "'distinct':1")))) {
      Files.write(served.file(), List.of(row(0, "", "'distinct':2"), row(1, "", "'distinct':3")));
      served.awaitFeed(feed -> feed.get("rows").asInt() == 2 && feed.get("skipped").asInt() == 0);
      assertThat(served.view("").at("/headline/values/0").asInt()).isEqualTo(3);
    }
  }
}
