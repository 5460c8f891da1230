package io.headcount.job.rejects;

import io.headcount.job.input.record.Reason;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** What became of the records read: read = accepted + late + rejected. */
public final class Account implements Serializable {
  /** Examples kept of each reason. */
  static final int EXAMPLES = 3;

  static final String ACCUMULATOR = "headcount.account";
  private static final long serialVersionUID = 1;
  private static final int VERSION = 2;

  /** A record that was not accepted: why, where it came from, and how it starts. */
  public record Example(Reason reason, String where, String detail, String excerpt)
      implements Serializable {}

  long read;
  private final Map<Reason, Long> counts = new EnumMap<>(Reason.class);
  final List<Example> examples = new ArrayList<>();

  /** By metric, the events found late when they were no longer single records. */
  final Map<String, Long> lateSums = new LinkedHashMap<>();

  /** The job's fields, and those of them that some record had. */
  final Set<String> named = new LinkedHashSet<>();

  final Set<String> seen = new LinkedHashSet<>();

  /** By field, the first value that may have been misread. */
  final Map<String, String> doubts = new LinkedHashMap<>();

  /**
   * The account among a running or finished job's accumulators, since its first start. It is empty
   * until the first report, which a running task sends with its heartbeat.
   */
  public static Account from(Map<String, Object> accumulators) {
    return accumulators.get(ACCUMULATOR) instanceof Account account ? account : new Account();
  }

  public long read() {
    return read;
  }

  public long accepted() {
    // Between checkpoints, word of a late record may come before word that it was read.
    return Math.max(0, read - late() - rejected());
  }

  public long late() {
    return count(Reason.LATE);
  }

  public long rejected() {
    return sum(reason -> reason != Reason.LATE);
  }

  public long count(Reason reason) {
    long count = counts.getOrDefault(reason, 0L);
    // The metrics see the same events, so the largest sum counts none of them twice.
    return reason == Reason.LATE ? count + lateSums.values().stream().reduce(0L, Math::max) : count;
  }

  /** The rejected records that count towards {@code max_rejected}. */
  long faulty() {
    return sum(Reason::isFault);
  }

  /** The records that {@code max_rejected} is a share of. */
  long judged() {
    return read - rejected() + faulty();
  }

  private long sum(Predicate<Reason> which) {
    return Arrays.stream(Reason.values()).filter(which).mapToLong(this::count).sum();
  }

  /** The first few of each reason. */
  public List<Example> examples() {
    return List.copyOf(examples);
  }

  /** The totals, then each reason that occurred with its examples, indented. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>(List.of(toString()));
    for (Reason reason : Reason.values()) {
      if (count(reason) > 0) {
        lines.add(String.format(Locale.ROOT, "  %s: %,d", reason.label(), count(reason)));
      }
      for (Example example : examples) {
        if (example.reason == reason) {
          lines.add("    " + example.where + ": " + example.detail);
          if (!example.excerpt.isEmpty()) {
            lines.add("      " + example.excerpt);
          }
        }
      }
    }
    lateSums.forEach(
        (metric, events) ->
            lines.add(
                String.format(
                    Locale.ROOT,
                    "    %,d in the metric %s, from a quiet partition that resumed",
                    events,
                    metric)));
    return lines;
  }

  /** A line for each field that may have been misread, or that no record has had. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(doubts.values());
    long unparsed = count(Reason.MALFORMED) + count(Reason.TOMBSTONE) + count(Reason.TOO_LARGE);
    for (String path : named) {
      if (read > unparsed && !seen.contains(path)) {
        warnings.add("no record has had the field '" + path + "'; check its spelling and path");
      }
    }
    return warnings;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "read %,d = accepted %,d + late %,d + rejected %,d",
        read,
        accepted(),
        late(),
        rejected());
  }

  void add(Reason reason, long count) {
    counts.merge(reason, count, Long::sum);
  }

  boolean isEmpty() {
    return read == 0 && counts.isEmpty();
  }

  void add(Account other) {
    read += other.read;
    other.counts.forEach(this::add);
    for (Example example : other.examples) {
      if (examples.stream().filter(kept -> kept.reason == example.reason).count() < EXAMPLES) {
        examples.add(example);
      }
    }
    other.lateSums.forEach((metric, events) -> lateSums.merge(metric, events, Long::sum));
    named.addAll(other.named);
    seen.addAll(other.seen);
    other.doubts.forEach(doubts::putIfAbsent);
  }

  Account copy() {
    Account copy = new Account();
    copy.add(this);
    return copy;
  }

  /**
   * The form on the wire and in state. It leaves out the job's fields, which a restore may change.
   *
   * <pre>
   * version   u8
   * read      i64
   * counts    i32 n, then n of: reason text, i64
   * examples  i32 n, then n of: reason, where, detail and excerpt as texts
   * seen      i32 n, then n texts
   * doubts    i32 n, then n of: field and warning as texts
   * late sums i32 n, then n of: metric text, i64
   * </pre>
   *
   * Texts are as Flink's {@link StringValue} writes them.
   */
  byte[] toBytes() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    out.writeByte(VERSION);
    out.writeLong(read);
    out.writeInt(counts.size());
    for (Map.Entry<Reason, Long> count : counts.entrySet()) {
      StringValue.writeString(count.getKey().name(), out);
      out.writeLong(count.getValue());
    }
    out.writeInt(examples.size());
    for (Example example : examples) {
      for (String text :
          List.of(example.reason.name(), example.where, example.detail, example.excerpt)) {
        StringValue.writeString(text, out);
      }
    }
    out.writeInt(seen.size());
    for (String path : seen) {
      StringValue.writeString(path, out);
    }
    out.writeInt(doubts.size());
    for (Map.Entry<String, String> doubt : doubts.entrySet()) {
      StringValue.writeString(doubt.getKey(), out);
      StringValue.writeString(doubt.getValue(), out);
    }
    out.writeInt(lateSums.size());
    for (Map.Entry<String, Long> sum : lateSums.entrySet()) {
      StringValue.writeString(sum.getKey(), out);
      out.writeLong(sum.getValue());
    }
    return out.getCopyOfBuffer();
  }

  static Account fromBytes(byte[] bytes) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    int version = in.readUnsignedByte();
    if (version != VERSION) {
      throw new IOException(
          "the stored account has version %d; this release reads %d".formatted(version, VERSION));
    }
    Account account = new Account();
    account.read = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      account.add(Reason.valueOf(StringValue.readString(in)), in.readLong());
    }
    for (int left = in.readInt(); left > 0; left--) {
      account.examples.add(
          new Example(
              Reason.valueOf(StringValue.readString(in)),
              StringValue.readString(in),
              StringValue.readString(in),
              StringValue.readString(in)));
    }
    for (int left = in.readInt(); left > 0; left--) {
      account.seen.add(StringValue.readString(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      account.doubts.put(StringValue.readString(in), StringValue.readString(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      account.lateSums.put(StringValue.readString(in), in.readLong());
    }
    return account;
  }
}
