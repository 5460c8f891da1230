package io.headcount.job.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the dashboard calls metrics and columns. Titles are no part of any meaning.
 *
 * @param byPath by a metric's name, or by that and a column's
 */
public record Titles(Map<List<String>, String> byPath) {

  static Titles parse(Section metrics) {
    Map<List<String>, String> titles = new HashMap<>();
    metrics
        .entries()
        .forEach(
            (name, metric) -> {
              add(titles, List.of(name), metric);
              metric
                  .get("columns")
                  .entries()
                  .forEach((column, value) -> add(titles, List.of(name, column), value));
            });
    return new Titles(titles);
  }

  private static void add(Map<List<String>, String> titles, List<String> path, Section titled) {
    if (titled.isMap() && titled.entries().containsKey("title")) {
      String title = titled.get("title").text().strip();
      if (title.isEmpty()) {
        throw titled.get("title").error("a title may not be blank");
      }
      titles.put(path, title);
    }
  }

  public @Nullable String metric(String metric) {
    return byPath.get(List.of(metric));
  }

  public @Nullable String column(String metric, String column) {
    return byPath.get(List.of(metric, column));
  }
}
