package io.headcount.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.headcount.api.Metric;
import io.headcount.api.Windows;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageServerTest {
  private static Served served;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    served = new Served(dir, Metric.of("m", Windows.tumble(Duration.ofHours(1))), List.of());
  }

  @AfterAll
  static void stop() throws Exception {
    served.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "LOCALHOST:1234", "127.0.0.1:80", "[::1]:8090"})
  void pageComesWithAPolicyThatAllowsOnlyItsOwnFiles(String host) throws Exception {
    assertThat(served.request("GET", "/", host))
        .startsWith("HTTP/1.1 200")
        .contains("default-src 'none'; script-src 'self'")
        .doesNotContain("unsafe");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.example", "localhost.shop.example", "127.0.0.1.shop.example", ""})
  void requestUnderAnotherNameIsRefused(String host) throws Exception {
    assertThat(served.request("GET", "/api/job", host)).startsWith("HTTP/1.1 403");
  }

  @Test
  void onlyThePagesFilesCanBeRead() throws Exception {
    assertThat(served.request("GET", "/uPlot.esm.js", "localhost")).startsWith("HTTP/1.1 200");
    assertThat(served.request("GET", "/../Dashboard.class", "localhost"))
        .startsWith("HTTP/1.1 404");
    assertThat(served.request("POST", "/api/job", "localhost")).startsWith("HTTP/1.1 405");
  }

  @Test
  void aBodyThatFailsMidwayDoesNotPassForAWholeOne() throws Exception {
    PageServer.Body failing =
        out -> {
          out.write(new byte[10_000]);
          throw new IOException("the disk fails");
        };
    try (var server = new PageServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      server.start(Map.of("/rows", query -> new PageServer.Content("text/csv", failing)));

      try (InputStream in = server.address().resolve("/rows").toURL().openStream()) {
        assertThatIOException().isThrownBy(in::readAllBytes);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",'level':9",
        ",'column':'x'",
        ",'to':'noon'",
        ",'range':0",
        ",'groups':[null]",
        ",'moves':[null]",
        ","
      })
  void wrongQueryIsRefused(String choices) throws Exception {
    assertThat(served.request("GET", served.path(choices), "localhost")).startsWith("HTTP/1.1 400");
  }
}
