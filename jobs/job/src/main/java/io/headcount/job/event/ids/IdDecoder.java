package io.headcount.job.event.ids;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.job.event.json.JsonParser;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.Limits;
import io.headcount.job.event.record.Reason;
import io.headcount.job.event.record.Values;
import io.headcount.state.IdSet;
import io.headcount.state.PortableFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Reads a record's id field: one id, a JSON array, or text with separators. */
public final class IdDecoder {
  private final IdSpec spec;
  private final int slot;
  private final IdType type;
  private final byte[] separator;

  /** Whether an integer is one id as it stands. */
  private final boolean takesIntegers;

  private final Set<ByteBuffer> ignoredTexts = new HashSet<>();
  private final BitSet ignoredLengths = new BitSet();
  private final long[] ignoredIntegers;
  private final IntegerId integer;
  private final JsonParser arrays = new JsonParser(Map.of());
  private final byte[] uuid = new byte[Uuids.BYTES];
  private final Values element = new Values(1);

  public IdDecoder(IdSpec spec, int slot) {
    this.spec = spec;
    this.slot = slot;
    type = spec.type();
    separator = spec.separator().getBytes(UTF_8);
    takesIntegers =
        type != IdType.STRING && type != IdType.BITMAP && !spec.separator().matches("[-\\d]+");
    integer = new IntegerId(type);
    LongStream.Builder integers = LongStream.builder();
    for (String text : spec.ignore()) {
      byte[] bytes = text.getBytes(UTF_8);
      if (spec.uuids() && Uuids.respell(bytes, 0, bytes.length, uuid)) {
        bytes = uuid.clone();
      }
      ignoredTexts.add(ByteBuffer.wrap(bytes));
      ignoredLengths.set(bytes.length);
      if (bytes.length > 0 && integer.read(bytes, 0, bytes.length)) {
        integers.add(integer.value());
      }
    }
    ignoredIntegers = integers.build().sorted().toArray();
  }

  boolean givesStrings() {
    return type == IdType.STRING;
  }

  /**
   * For each of the first {@code count} of these rows its one id, if that stands as it is: a {@link
   * Values#positive} integer, or the {@link Values#ranges range} of a string. Else zero.
   */
  void plainIds(Values values, int[] rows, int count, long[] into) {
    if (givesStrings() && separator.length == 0 && !spec.uuids()) {
      plainStrings(values, rows, count, into);
      return;
    }
    if (!takesIntegers) {
      Arrays.fill(into, 0, count, 0);
      return;
    }
    values.positives(slot, rows, count, into);
    for (int i = 0; i < count; i++) {
      if (!isPlain(into[i])) {
        into[i] = 0;
      }
    }
  }

  private void plainStrings(Values values, int[] rows, int count, long[] into) {
    values.ranges(slot, rows, count, into);
    byte[] record = values.record();
    for (int i = 0; i < count; i++) {
      int from = (int) (into[i] >>> 32);
      int to = (int) into[i];
      if (ByteScan.trimStart(record, from, to) == to
          || to - from > Limits.VALUE_BYTES
          || isIgnored(record, from, to)) {
        into[i] = 0;
      }
    }
  }

  private boolean isPlain(long id) {
    return id > 0 && integer.fits(id) && !isIgnored(id);
  }

  /** Replaces the content of {@code into}. One bad id spoils the whole record. */
  public void decode(Values values, Ids into) throws BadRecord {
    into.clear();
    long id = takesIntegers ? values.positive(slot) : 0;
    if (isPlain(id)) {
      into.add(id);
    } else {
      decodeAny(values, into);
    }
  }

  /** Adds to the content of {@code into}. */
  void decodeAny(Values values, Ids into) throws BadRecord {
    if (takesIntegers && values.holdsInteger(slot) && integer.fits(values.integer(slot))) {
      add(values.integer(slot), into);
      return;
    }
    if (values.kind(slot) != Values.ARRAY) {
      scalar(values, slot, into);
      return;
    }
    int at = values.start(slot);
    while ((at = arrays.nextElement(values.bytes(slot), at, values.end(slot), element)) >= 0) {
      scalar(element, 0, into);
    }
  }

  private void scalar(Values values, int index, Ids into) throws BadRecord {
    if (values.isNull(index)) {
      return;
    }
    byte[] bytes = values.bytes(index);
    int from = values.start(index);
    int to = values.end(index);
    if (values.kind(index) >= Values.ARRAY) {
      throw values.kind(index) == Values.NOT_UTF8
          ? new BadRecord(
              Reason.MALFORMED,
              "the id %s is %s, %s"
                  .formatted(spec.field(), values.quote(index), Values.NOT_UTF8_FAULT))
          : bad(bytes, from, to, "an object or a nested array; name the field that holds the id");
    }
    if (separator.length == 0) {
      one(bytes, from, to, into);
      return;
    }
    while (from < to) {
      int end = nextSeparator(bytes, from, to);
      int start = ByteScan.trimStart(bytes, from, end);
      one(bytes, start, ByteScan.trimEnd(bytes, start, end), into);
      from = end + separator.length;
    }
  }

  private int nextSeparator(byte[] bytes, int from, int to) {
    for (int at = from; at <= to - separator.length; at++) {
      if (bytes[at] == separator[0]
          && Arrays.equals(separator, 0, separator.length, bytes, at, at + separator.length)) {
        return at;
      }
    }
    return to;
  }

  private void one(byte[] bytes, int from, int to, Ids into) throws BadRecord {
    int start = ByteScan.trimStart(bytes, from, to);
    if (start == to) {
      return;
    }
    int end = ByteScan.trimEnd(bytes, start, to);
    if (type == IdType.STRING) {
      if (spec.uuids()) {
        uuid(bytes, start, end, into);
      } else {
        string(bytes, from, to, into);
      }
    } else if (type == IdType.BITMAP) {
      bitmap(bytes, start, end, into);
    } else if (integer.read(bytes, start, end)) {
      add(integer.value(), into);
    } else if (!isIgnored(bytes, start, end)) {
      throw bad(bytes, start, end, integer.fault(bytes, start, end));
    }
  }

  private void add(long id, Ids into) {
    if (!isIgnored(id)) {
      into.add(id);
    }
  }

  private boolean isIgnored(long id) {
    return ignoredIntegers.length > 0 && Arrays.binarySearch(ignoredIntegers, id) >= 0;
  }

  private void string(byte[] bytes, int from, int to, Ids into) throws BadRecord {
    if (to - from > Limits.VALUE_BYTES) {
      throw new BadRecord(
          Reason.TOO_LARGE,
          "the id %s has %d bytes; the limit is %d"
              .formatted(spec.field(), to - from, Limits.VALUE_BYTES));
    }
    if (!isIgnored(bytes, from, to)) {
      into.add(bytes, from, to);
    }
  }

  private void uuid(byte[] bytes, int from, int to, Ids into) throws BadRecord {
    if (Uuids.respell(bytes, from, to, uuid)) {
      string(uuid, 0, uuid.length, into);
    } else if (!isIgnored(bytes, from, to)) {
      throw bad(
          bytes,
          from,
          to,
          "not a UUID; set input.id.type to string, or list it in input.id.ignore");
    }
  }

  private boolean isIgnored(byte[] bytes, int from, int to) {
    return ignoredLengths.get(to - from)
        && ignoredTexts.contains(ByteBuffer.wrap(bytes, from, to - from));
  }

  private void bitmap(byte[] bytes, int from, int to, Ids into) throws BadRecord {
    if (isIgnored(bytes, from, to)) {
      return;
    }
    String text = ByteScan.text(bytes, from, to);
    try {
      // Spark and MIME encoders break their base64 into lines.
      IdSet ids =
          PortableFormat.read(Base64.getDecoder().decode(text.replace("\r", "").replace("\n", "")));
      if (ignoredIntegers.length > 0) {
        ids.removeAll(IdSet.of(ignoredIntegers));
      }
      into.add(ids);
    } catch (IllegalArgumentException e) {
      throw bad(bytes, from, to, "not base64");
    } catch (IOException e) {
      throw bad(bytes, from, to, "not a portable Roaring bitmap: " + e.getMessage());
    }
  }

  private BadRecord bad(byte[] bytes, int from, int to, String fault) {
    return new BadRecord(
        Reason.BAD_ID,
        "the id " + spec.field() + " is " + ByteScan.quote(bytes, from, to) + ", " + fault);
  }
}
