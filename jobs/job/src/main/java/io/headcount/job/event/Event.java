package io.headcount.job.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.api.Gap;
import io.headcount.job.event.ids.Ids;
import io.headcount.job.event.number.DecimalMark;
import io.headcount.job.event.number.FieldNumber;
import io.headcount.job.event.number.NumberConstant;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.RecordParser;
import io.headcount.job.event.record.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A decoded record. Its decoder overwrites it with the next record, so keep no reference to it; the
 * strings and numbers that it returns may be kept. Slots come from {@link Fields}.
 */
public sealed class Event permits EventBundle {
  /** What {@link #compareNumber} gives for a field that is null or no number. */
  public static final int NO_NUMBER = 2;

  private static final int EXCERPT_BYTES = 160;

  final Values values;
  final FieldNumber[] numbers;

  /** For a truth value 1 or -1, and else 0. */
  final byte[] truths;

  final Ids ids = new Ids();
  Ids[] furtherIds = {};
  private final List<String> paths;
  private final RecordParser parser;

  /** By slot, the values of the fields that are unnested. */
  final Map<Integer, List<@Nullable String>> elements = new HashMap<>();

  final TextCache texts = new TextCache();

  private @Nullable Gap gap;
  long timeMillis;
  @Nullable BadRecord rejection;
  boolean inDoubt;
  private @Nullable List<Flaw> flaws;
  private int recordStart;
  private int recordEnd;
  private Origin origin = Origin.ofPartition("", 0);
  private long position;

  /** A value that does not serve a use. That matters only if the use is needed for this event. */
  private record Flaw(Use use, String fault, boolean needed) {}

  Event(List<String> paths, DecimalMark mark, RecordParser parser) {
    this.parser = parser;
    this.paths = paths;
    values = new Values(paths.size());
    numbers = new FieldNumber[paths.size()];
    truths = new byte[paths.size()];
    Arrays.setAll(numbers, slot -> new FieldNumber(paths.get(slot), slot, mark));
  }

  Event() {
    this(List.of(), DecimalMark.UNSTATED, (bytes, from, to, into) -> {});
  }

  /** An event that holds nothing. */
  public static Event none() {
    return new Event();
  }

  /** A marker that a source emits among its events, to say that others are missing. */
  public static Event ofGap(Gap gap) {
    Event marker = none();
    marker.gap = gap;
    return marker;
  }

  /** Null for a record. A marker has nothing else. */
  public @Nullable Gap gap() {
    return gap;
  }

  @SuppressWarnings("ReferenceEquality") // Skips the collector's barrier on a needless store.
  void begin(byte[] bytes, int from, int to, Origin origin, long position) {
    values.reset(bytes);
    place(from, to, position);
    if (this.origin != origin) {
      this.origin = origin;
    }
    rejection = null;
    flaws = null;
  }

  void place(int from, int to, long position) {
    recordStart = from;
    recordEnd = to;
    this.position = position;
  }

  void addFlaw(Use use, String fault) {
    if (flaws == null) {
      flaws = new ArrayList<>(2);
    }
    flaws.add(new Flaw(use, fault, false));
  }

  /** Notes that one metric cannot group by an unnested field. It still serves all others. */
  public void addUnreadableList(int slot, String fault) {
    Use use = new Use(slot, Use.Kind.ELEMENTS);
    addFlaw(use, fault);
    need(List.of(use));
  }

  /** Whether some value does not serve some use. It reads as null there. */
  public boolean hasFlaws() {
    return flaws != null;
  }

  public boolean isFlawed(Use use) {
    return flaws != null && flaws.stream().anyMatch(flaw -> flaw.use.equals(use));
  }

  /** Whether one of these uses is flawed. Those that are become {@link #unreadable}. */
  public boolean need(List<Use> uses) {
    boolean lacks = false;
    for (int i = 0; flaws != null && i < flaws.size(); i++) {
      Flaw flaw = flaws.get(i);
      if (uses.contains(flaw.use)) {
        flaws.set(i, new Flaw(flaw.use, flaw.fault, true));
        lacks = true;
      }
    }
    return lacks;
  }

  /** The values that were needed and could not be read, one for each field. */
  public List<Unreadable> unreadable() {
    if (flaws == null) {
      return List.of();
    }
    Map<String, Unreadable> byField = new LinkedHashMap<>();
    for (Flaw flaw : flaws) {
      if (flaw.needed) {
        String field = paths.get(flaw.use.slot());
        int slot = flaw.use.slot();
        String value = values.isNull(slot) ? " " : " is " + values.quote(slot) + ", ";
        String detail = flaw.use.kind() == Use.Kind.ID ? flaw.fault : field + value + flaw.fault;
        byField.putIfAbsent(field, new Unreadable(field, detail));
      }
    }
    return List.copyOf(byField.values());
  }

  /** Whether {@code input.where} hangs on an unreadable value, so that no metric may count it. */
  public boolean isInDoubt() {
    return inDoubt;
  }

  /** False only while {@code input.where} looks at a record whose time cannot be read. */
  public boolean hasTime() {
    return flaws == null || flaws.stream().noneMatch(flaw -> flaw.use.kind() == Use.Kind.TIME);
  }

  public long timeMillis() {
    return timeMillis;
  }

  public Ids ids() {
    return ids;
  }

  /** The ids of one of the {@link Fields#kinds}, by its index. */
  public Ids ids(int kind) {
    return furtherIds[kind];
  }

  /** Whether the record has the field, even as null. */
  public boolean has(int slot) {
    return values.kind(slot) != Values.MISSING;
  }

  /** Whether the field is missing, null or an empty CSV cell. */
  public boolean isNull(int slot) {
    return values.isNull(slot);
  }

  /**
   * The field as the source spelled it; null for a list, an object or what is not UTF-8. Recent
   * values come from a cache, without allocation.
   */
  public @Nullable String text(int slot) {
    return texts.text(values, slot);
  }

  /** The {@link #text} of a field, or null if that is too long for a group value. */
  public @Nullable String group(int slot) {
    return flaws != null && values.end(slot) - values.start(slot) > Limits.VALUE_BYTES
        ? null
        : text(slot);
  }

  /** The start of a field that has a {@link #text}, through the first of an ASCII character. */
  public String textThrough(int slot, char last) {
    byte[] bytes = values.bytes(slot);
    int found = ByteScan.indexOf(bytes, values.start(slot), values.end(slot), last);
    return texts.text(bytes, values.start(slot), Math.min(found + 1, values.end(slot)));
  }

  /** The distinct values of an unnested field; one null if it has none. */
  public List<@Nullable String> elements(int slot) {
    return elements.getOrDefault(slot, Collections.singletonList(null));
  }

  /** The field's bytes as text, whatever they hold, for showing to the user. */
  public @Nullable String written(int slot) {
    return values.isNull(slot)
        ? null
        : ByteScan.text(values.bytes(slot), values.start(slot), values.end(slot));
  }

  /** The exact value of a {@link Use.Kind#NUMBER}, or null if it is null or no number. */
  public @Nullable BigDecimal number(int slot) {
    return numbers[slot].value();
  }

  /**
   * -1, 0 or 1 as a {@link Use.Kind#NUMBER} is below, at or above the constant, or else {@link
   * #NO_NUMBER}. Allocates nothing.
   */
  public int compareNumber(int slot, NumberConstant constant) {
    FieldNumber number = numbers[slot];
    return number.isNull() ? NO_NUMBER : number.compareTo(constant);
  }

  /** A {@link Use.Kind#TRUTH} as SQL casts text to a boolean, or null if it is no truth value. */
  public @Nullable Boolean bool(int slot) {
    return truths[slot] == 0 ? null : truths[slot] > 0;
  }

  /** The rule of {@link #bool}, for any text. */
  public static @Nullable Boolean boolOf(@Nullable String text) {
    return switch (text == null ? "" : text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> null;
    };
  }

  /**
   * Whether the record is rejected or skipped. If so, the time, the ids and the fields mean
   * nothing.
   */
  public boolean isRejected() {
    return rejection != null;
  }

  /** Why the record is rejected, or null for a good one. */
  public @Nullable BadRecord rejection() {
    return rejection;
  }

  public Origin origin() {
    return origin;
  }

  /** The record's offset or line, as its {@link #origin} understands it. */
  public long position() {
    return position;
  }

  /** Where the record came from, in words. */
  public String where() {
    return origin.describe(position);
  }

  public int recordBytes() {
    return recordEnd - recordStart;
  }

  /** The record's text, cut to {@code mostBytes}. */
  public String record(int mostBytes) {
    return parser.show(values.record(), recordStart, recordEnd, mostBytes);
  }

  /** The start of the record, safe to print on one line of a terminal. */
  public String excerpt() {
    byte[] text = record(2 * EXCERPT_BYTES).getBytes(UTF_8);
    return ByteScan.excerpt(text, 0, text.length, EXCERPT_BYTES);
  }
}
