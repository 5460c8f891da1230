package io.headcount.it;

import io.headcount.job.compile.InputSpec;
import io.headcount.job.config.FormatSection;
import io.headcount.job.config.InputSection;
import io.headcount.job.config.Section;
import io.headcount.job.connector.format.BatchReader;
import io.headcount.job.connector.format.FileRange;
import io.headcount.job.connector.format.FormatChoice;
import io.headcount.job.connector.format.InputFile;
import io.headcount.job.event.Decoder;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.Fields;
import io.headcount.job.event.Origin;
import io.headcount.job.event.Use;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Decodes without a job. An event becomes its time and the named values, between bars, or else why
 * it is rejected. The id is {@code id}, and the time {@code ts}, in Shanghai.
 */
final class FormatProbe {
  private final String keys;
  private final List<String> paths;
  private final Decoding decoding;

  /** {@code keys} are those of {@code input} that concern the format. */
  FormatProbe(String keys, String... paths) {
    this.keys = keys;
    this.paths = List.of(paths);
    String time = keys.contains("time:") ? keys.substring(keys.indexOf("time:")) : "time: ts";
    Section input = Section.parse("files: x\nid: id\n" + time);
    InputSpec spec = InputSection.parse(input, "probe", ZoneId.of("Asia/Shanghai"));
    Fields fields = Fields.NONE;
    for (String path : paths) {
      fields = fields.reading(path, Use.Kind.TEXT);
    }
    fields = fields.with(List.of("id", spec.time().field()));
    decoding =
        new Decoding(fields, spec.id(), spec.time(), spec.mark(), Long.MIN_VALUE, Long.MAX_VALUE);
  }

  Function<byte[], String> messages() {
    Decoder decoder = formats("kafka: {servers: a}").ofMessages(decoding).create();
    Origin origin = Origin.ofPartition("t", 0);
    return bytes -> describe(decoder.decode(bytes, 0, bytes.length, -1, origin, 0));
  }

  /** Takes messages side by side, in one array that each call fills again, as a fetch might. */
  Function<List<byte[]>, List<String>> fetches() {
    Decoder decoder = formats("kafka: {servers: a}").ofMessages(decoding).create();
    Origin origin = Origin.ofPartition("t", 0);
    ByteBuffer fetch = ByteBuffer.allocate(1 << 16);
    return messages -> {
      int at = fetch.capacity() - messages.stream().mapToInt(bytes -> bytes.length).sum();
      messages.forEach(fetch.position(at)::put);
      List<String> events = new ArrayList<>();
      for (byte[] bytes : messages) {
        events.add(describe(decoder.decode(fetch.array(), at, bytes.length, -1, origin, 0)));
        at += bytes.length;
      }
      return events;
    };
  }

  List<String> file(Path file) throws IOException {
    return range(file, 0, Long.MAX_VALUE, null);
  }

  List<String> range(Path file, long from, long to, BatchReader.Position resume)
      throws IOException {
    List<String> events = new ArrayList<>();
    read(file, from, to, resume, batch -> batch.decode(event -> events.add(describe(event))));
    return events;
  }

  /** Each event and its record by position, as a job takes them or else one by one. */
  Map<Long, String> byPosition(Path file, boolean inBulk) throws IOException {
    Map<Long, String> events = new HashMap<>();
    EventSink sink =
        event -> events.merge(event.position(), describe(event) + event.excerpt(), String::concat);
    Consumer<BatchReader.Batch> each =
        inBulk ? batch -> batch.decodeInBulk(sink) : batch -> batch.decode(sink);
    read(file, 0, Long.MAX_VALUE, null, each);
    return events;
  }

  private void read(
      Path file, long from, long to, BatchReader.Position resume, Consumer<BatchReader.Batch> each)
      throws IOException {
    InputFile input =
        new InputFile(new org.apache.flink.core.fs.Path(file.toUri()), Files.size(file));
    try (BatchReader reader =
        formats("files: x").open(new FileRange(input, from, to, resume), decoding)) {
      for (BatchReader.Batch batch; (batch = reader.next()) != null; ) {
        each.accept(batch);
      }
    }
  }

  private FormatChoice formats(String source) {
    return FormatSection.parse(Section.parse(source + "\n" + keys));
  }

  private String describe(Event event) {
    if (event.isRejected()) {
      return "%s: %s; shown as %s"
          .formatted(
              event.rejection().reason().label(), event.rejection().detail(), event.excerpt());
    }
    List<String> parts =
        new ArrayList<>(List.of(Instant.ofEpochMilli(event.timeMillis()).toString()));
    paths.forEach(path -> parts.add(event.written(decoding.paths().indexOf(path))));
    // JSON has two ways to write a tab.
    return String.join("|", parts).replace("\\u0009", "\\t");
  }
}
