package io.headcount.cli.dashboard;

import static java.util.Objects.requireNonNull;

import io.headcount.cli.dashboard.PageServer.Content;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The files of the page, by path. They are listed, so a request can reach no other resource. */
final class PageFiles {
  private static final List<String> OWN =
      List.of(
          "app.js",
          "curves.js",
          "dom.js",
          "format.js",
          "status.js",
          "tables.js",
          "style.css",
          "icon.svg");
  private static final List<String> UPLOT = List.of("uPlot.esm.js", "uPlot.min.css");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private PageFiles() {}

  static Map<String, Content> load() {
    try (InputStream pom = open("/META-INF/maven/org.webjars.npm/uplot/pom.properties")) {
      Properties webjar = new Properties();
      webjar.load(pom);
      String dist = "/META-INF/resources/webjars/uplot/" + webjar.getProperty("version") + "/dist/";
      Map<String, Content> files = new HashMap<>(Map.of("/", read("page/index.html")));
      for (String name : OWN) {
        files.put("/" + name, read("page/" + name));
      }
      for (String name : UPLOT) {
        files.put("/" + name, read(dist + name));
      }
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Content read(String resource) throws IOException {
    try (InputStream in = open(resource)) {
      String type = TYPES.get(resource.substring(resource.lastIndexOf('.') + 1));
      return new Content(requireNonNull(type), in.readAllBytes());
    }
  }

  private static InputStream open(String resource) {
    return requireNonNull(PageFiles.class.getResourceAsStream(resource), resource);
  }
}
