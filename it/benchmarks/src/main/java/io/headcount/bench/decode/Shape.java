package io.headcount.bench.decode;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** A kind of record. The job names three of its fields: {@code id}, {@code ts} and {@code page}. */
enum Shape {
  JSON,
  JSON_ISO_TIMES,
  JSON_MILLION_GROUPS,
  /** Two of the other fields are each absent from half of the records. */
  JSON_OPTIONAL_KEYS,
  JSON_WIDE,
  CSV,
  CSV_QUOTED,
  CSV_WIDE;

  private static final List<String> ACTIONS = List.of("view", "click", "purchase");

  boolean isJson() {
    return name().startsWith("JSON");
  }

  /** The job file's {@code input} section. */
  String input() {
    String columns = String.join(", ", fields(0, new Random(0)).keySet());
    return "files: unread\nid: id\ntime: ts\n"
        + (isJson() ? "" : "format: csv\ncsv: {columns: [" + columns + "]}");
  }

  String record(int index, Random random) {
    Map<String, Object> fields = fields(index, random);
    if (isJson()) {
      return fields.entrySet().stream()
          .map(
              f ->
                  quoted(f.getKey())
                      + ":"
                      + (f.getValue() instanceof String s ? quoted(s) : f.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    return fields.values().stream()
        .map(value -> this == CSV_QUOTED ? quoted(value) : value.toString())
        .collect(Collectors.joining(","));
  }

  private Map<String, Object> fields(int index, Random random) {
    long millis = 1_740_825_015_000L + index;
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("ts", this == JSON_ISO_TIMES ? Instant.ofEpochMilli(millis).toString() : millis);
    fields.put("id", random.nextInt(5_000_000));
    if (this != JSON_OPTIONAL_KEYS || random.nextBoolean()) {
      fields.put("action", ACTIONS.get(random.nextInt(ACTIONS.size())));
    }
    fields.put("page", "/items/" + random.nextInt(this == JSON_MILLION_GROUPS ? 1_000_000 : 100));
    if (this != JSON_OPTIONAL_KEYS || random.nextBoolean()) {
      fields.put("platform", random.nextBoolean() ? "ios" : "android");
    }
    fields.put("amount", random.nextInt(100_000) / 100.0);
    for (int i = 0; name().endsWith("WIDE") && i < 22; i++) {
      fields.put("measure_" + i, random.nextInt(1_000_000));
      fields.put("label_" + i, Long.toHexString(random.nextLong()));
    }
    return fields;
  }

  private static String quoted(Object text) {
    return "\"" + text + "\"";
  }
}
