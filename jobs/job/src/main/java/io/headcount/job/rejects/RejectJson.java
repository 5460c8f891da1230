package io.headcount.job.rejects;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.headcount.job.input.Event;
import io.headcount.job.input.record.BadRecord;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;

/** A line of the rejects output. */
final class RejectJson {
  /** Even with every byte escaped, this fits a broker's default message size. */
  private static final int MOST_RECORD_BYTES = 128 << 10;

  private static final JsonFactory JSON = new JsonFactory();

  private RejectJson() {}

  static String of(Event event, BadRecord why) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("reason", why.reason().label());
      json.writeStringField("detail", why.detail());
      for (Map.Entry<String, Object> part :
          event.origin().coordinates(event.position()).entrySet()) {
        json.writeObjectField(part.getKey(), part.getValue());
      }
      json.writeStringField("record", event.record(MOST_RECORD_BYTES));
      if (event.recordBytes() > MOST_RECORD_BYTES) {
        json.writeBooleanField("truncated", true);
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
