package io.headcount.job.compile.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.job.event.ComputedField.Failure;
import io.headcount.job.event.Event;
import io.headcount.job.event.number.FieldNumber;
import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.Values;
import io.headcount.job.event.time.TimeParser;
import io.headcount.job.event.time.TimeSpec;
import java.math.BigDecimal;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/**
 * Converts an {@link Operand}'s values by the rules that fields follow everywhere else. What does
 * not convert is a {@link Failure}; blank text is null to all but {@link #text}.
 */
final class Casts {
  /** For ISO 8601 and epoch numbers. */
  final TimeParser anyTime;

  private final Event event;
  private final Values values;
  private final Values scratch = new Values(1);
  private final FieldNumber scratchNumber;
  private final @Nullable String[] held = new String[256];
  private long record;

  Casts(Event event, Values values, FieldDefinitions job) {
    anyTime = new TimeSpec(null, null, job.time().zone()).newParser();
    this.event = event;
    this.values = values;
    scratchNumber = new FieldNumber("", 0, job.mark());
  }

  /** Call it before each record. */
  void nextRecord() {
    record++;
  }

  String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof BigDecimal number) {
      // So that 2 and 2.0 are one group.
      return number.stripTrailingZeros().toPlainString();
    }
    return switch (kindOf(value)) {
      case Values.ARRAY ->
          throw failure(value, "a list where one value is needed; use array_contains or unnest");
      case Values.OBJECT -> throw failure(value, "an object where one value is needed");
      case Values.NOT_UTF8 -> throw failure(value, Values.NOT_UTF8_FAULT);
      default ->
          value instanceof InputValue input
              ? requireNonNull(event.text(input.slot))
              : written(value);
    };
  }

  /** A URL, perhaps without its query. That start recurs even where whole URLs do not. */
  String urlStart(Object value) {
    return value instanceof InputValue input && values.isScalar(input.slot)
        ? event.textThrough(input.slot, '?')
        : text(value);
  }

  @Nullable BigDecimal number(Object value) {
    return value instanceof BigDecimal number ? number : read(value).value();
  }

  /** Holds the value as a number, until the next call. */
  FieldNumber read(Object value) {
    if (value instanceof InputValue input && values.isScalar(input.slot)) {
      if (input.numberOfRecord != record) {
        check(input, input.number.tryRead(values));
        input.numberOfRecord = record;
      }
      return input.number;
    }
    byte[] bytes = text(value).getBytes(UTF_8);
    scratch.reset(bytes);
    scratch.set(0, kindOf(value), 0, bytes.length);
    check(value, scratchNumber.tryRead(scratch));
    return scratchNumber;
  }

  private void check(Object value, @Nullable String fault) {
    if (fault != null) {
      throw failure(value, fault);
    }
  }

  @Nullable Integer whole(Object value) {
    BigDecimal number = number(value);
    try {
      return number == null ? null : number.intValueExact();
    } catch (ArithmeticException e) {
      throw failure(value, "where a whole number of up to 9 digits is needed");
    }
  }

  @Nullable Boolean truth(Object value) {
    if (value instanceof Boolean truth) {
      return truth;
    }
    Boolean truth = Event.boolOf(text(value));
    if (truth == null && !text(value).isBlank()) {
      throw failure(value, "which is neither true nor false");
    }
    return truth;
  }

  @Nullable Long millis(Object value, TimeParser ofText) {
    // A format that has times of its own gives them in ISO 8601.
    boolean typed = value instanceof InputValue input && values.isTime(input.slot);
    TimeParser parser = typed ? anyTime : ofText;
    byte[] bytes = text(value).strip().getBytes(UTF_8);
    try {
      return bytes.length == 0 ? null : parser.millis(bytes, 0, bytes.length);
    } catch (DateTimeException e) {
      throw failure(value, String.valueOf(e.getMessage()));
    }
  }

  /** A list or an object, or text that holds JSON, as a CSV cell may. Missing if it is neither. */
  JsonNode json(Object value) {
    return value instanceof JsonNode node && !node.isTextual()
        ? node
        : JsonValues.parse(written(value));
  }

  @Nullable JsonNode list(Object value) {
    JsonNode list = json(value);
    if (!list.isArray() && !written(value).isBlank()) {
      throw failure(value, "where a list is needed");
    }
    return list.isArray() ? list : null;
  }

  /** Puts a value in a slot, as if a parser had found it. */
  void write(Object value, int slot) {
    if (value instanceof String text && canBeHeld(text)) {
      values.setText(slot, text);
    } else if (value instanceof InputValue input) {
      values.copy(slot, values, input.slot);
    } else {
      byte[] bytes = written(value).getBytes(UTF_8);
      values.copy(slot, kindOf(value), bytes, 0, bytes.length);
    }
  }

  /** Half a surrogate pair must become what UTF-8 makes of it, or one key would have two texts. */
  @SuppressWarnings("ReferenceEquality") // Constants and remembered results recur as they are.
  private boolean canBeHeld(String text) {
    int place = text.hashCode() & (held.length - 1);
    if (held[place] == text) {
      return true;
    }
    if (text.length() > Values.LONGEST_HELD_CHARS) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return false;
      }
    }
    held[place] = text;
    return true;
  }

  private int kindOf(Object value) {
    if (value instanceof InputValue input) {
      return values.kind(input.slot);
    }
    if (value instanceof JsonNode node && node.isContainerNode()) {
      return node.isArray() ? Values.ARRAY : Values.OBJECT;
    }
    boolean isText = value instanceof JsonNode node ? node.isTextual() : value instanceof String;
    return isText ? Values.TEXT : Values.LITERAL;
  }

  /** Any value as text; a list or an object as JSON. */
  private String written(Object value) {
    if (value instanceof InputValue input) {
      return requireNonNull(event.written(input.slot));
    }
    if (value instanceof JsonNode node && node.isValueNode()) {
      return node.asText();
    }
    return value instanceof BigDecimal ? text(value) : value.toString();
  }

  Failure failure(Object value, String fault) {
    byte[] bytes = written(value).getBytes(UTF_8);
    String name = value instanceof InputValue input ? input.path : "a value";
    return new Failure(name + " is " + ByteScan.quote(bytes, 0, bytes.length) + ", " + fault);
  }
}
