package io.headcount.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.it.services.Await;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;

/** A dashboard's address, and what its page would be told. */
record Page(String address) {
  /** Waits for the command to print its address. */
  static Page of(Cli.Running command) throws IOException {
    Await.until(
        "the page's address",
        () -> {
          assertThat(command.process().isAlive()).as(command.err()).isTrue();
          return Files.readString(command.outFile()).endsWith("\n");
        });
    return new Page(Files.readString(command.outFile()).strip());
  }

  JsonNode ask(String metric) throws IOException {
    String query = URLEncoder.encode("{\"metric\":\"" + metric + "\"}", UTF_8);
    try (InputStream in = URI.create(address + "api/view?q=" + query).toURL().openStream()) {
      return Cli.JSON.readTree(in);
    }
  }

  /** Waits until the answer for a metric has this text at a JSON pointer. */
  void await(String metric, String pointer, String expected) {
    Await.until(
        pointer + " = " + expected, () -> ask(metric).at(pointer).asText().equals(expected));
  }
}
