package io.headcount.bench.traffic;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How visits are spelled in a topic or a file. */
public enum Encoding {
  /** Six fields in about 110 bytes. */
  JSON,
  /** The same behind thirty fields that no job reads, some nested: about 900 bytes. */
  WIDE_JSON,
  CSV;

  public static final List<String> COLUMNS =
      List.of("ts", "user_id", "page", "platform", "action_type", "price");

  private static final String UNREAD =
      IntStream.range(0, 10)
          .mapToObj(
              i ->
                  "\"note_%d\":\"some \\\"quoted\\\" text\",\"score_%d\":%d.25,\"device_%d\":{\"tags\":[1,2],\"ok\":true},"
                      .formatted(i, i, i * 1013, i))
          .collect(Collectors.joining());

  public String spell(Visit visit, Ids ids) {
    String id = ids.isText() ? visit.userText : Long.toString(visit.user);
    if (this == CSV) {
      return String.join(
          ",",
          Long.toString(visit.millis),
          id,
          visit.page,
          visit.platformName(),
          visit.actionName(),
          Integer.toString(visit.price));
    }
    String quote = ids.isText() ? "\"" : "";
    return "{"
        + (this == WIDE_JSON ? UNREAD : "")
        + "\"ts\":"
        + visit.millis
        + ",\"user_id\":"
        + quote
        + id
        + quote
        + ",\"page\":\""
        + visit.page
        + "\",\"platform\":\""
        + visit.platformName()
        + "\",\"action_type\":\""
        + visit.actionName()
        + "\",\"price\":"
        + visit.price
        + "}";
  }
}
