package io.headcount.druid;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import io.headcount.state.DruidFormat;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.Base64;
import org.apache.druid.java.util.common.parsers.ParseException;
import org.jspecify.annotations.Nullable;

/** A set in input rows, in results and between servers: {@link DruidFormat}, as base64 in text. */
final class IdSetJson extends JsonSerializer<IdSet> {

  @Override
  public void serialize(IdSet ids, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    out.writeBinary(DruidFormat.write(ids));
  }

  /**
   * Returns the set that a value holds; null holds the empty set. The result may be the argument,
   * so the caller must not change it.
   *
   * @throws ParseException if the value is no set, which ingestion counts against the row
   */
  static IdSet read(@Nullable Object value) {
    if (value == null) {
      return new IdSet();
    }
    if (value instanceof IdSet ids) {
      return ids;
    }
    try {
      if (value instanceof byte[] bytes) {
        return DruidFormat.read(bytes);
      }
      if (value instanceof String text) {
        return DruidFormat.read(Base64.getDecoder().decode(text));
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new ParseException(null, e, "malformed bitmap: %s", e.getMessage());
    }
    throw new ParseException(
        null, "malformed bitmap: expected base64 text, got a %s", value.getClass().getSimpleName());
  }
}
