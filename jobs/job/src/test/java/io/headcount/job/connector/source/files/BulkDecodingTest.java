package io.headcount.job.connector.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.job.config.FormatSection;
import io.headcount.job.config.JobFile;
import io.headcount.job.config.Section;
import io.headcount.job.connector.format.BatchReader;
import io.headcount.job.connector.format.FileRange;
import io.headcount.job.connector.format.FormatChoice;
import io.headcount.job.connector.format.InputFile;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventColumns;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.GroupField;
import io.headcount.job.event.Records;
import io.headcount.job.event.ids.Ids;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BulkDecodingTest {
  private static final List<String> IDS =
      List.of(
          "7",
          "5",
          "0",
          "-3",
          "4294967296",
          "12345",
          "[1]",
          "[1, 2]",
          "null",
          "\"\"",
          "\"  \"",
          "\" 5 \"",
          "\"5;6\"",
          "\"\\u0035\"",
          "-9223372036854775808");
  private static final List<String> TIMES =
      List.of("1740825015", "1740825015123", "\"2025-03-01 10:30\"", "1", "9740825015123");
  private static final List<String> CITIES =
      List.of("\"a\"", "\"Köln\"", "12", "null", "\"b\\n\"", "{}", '"' + "x".repeat(4097) + '"');

  private static final List<String> JOBS =
      List.of(
          "input: {files: x, time: ts, id: {field: id, type: uint32, ignore: [5]}}",
          "input: {files: x, time: ts, id: {field: id, type: string}, ids: {other: ts}}",
          """
          input:
            files: x
            time: ts
            id: {field: id, type: string, ignore: [5]}
            ids: {other: {field: id, type: string, separator: ;}}
          """,
          """
          input: {files: x, time: ts, id: id, ids: {other: {field: city, type: string}}}
          fields: {id: "coalesce(nullif(id, 5), 60 / id)", city: "lower(substring(city, 1, 3))"}
          """,
          """
          input: {files: x, time: ts, id: id, ids: {other: id}}
          fields: {ts: "coalesce(ts, 1)", city: "CASE WHEN id > 7 THEN city ELSE 35 / id END"}
          """);

  private final FormatChoice formats = FormatSection.parse(Section.parse("files: x"));
  private final Random random = new Random(16);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.csv  | id,ts,city | %s,%s,%s
          a.json |            | {"id":%s,"ts":%s,"city":%s}
          a.json |            | {"on": true, "id": %s, "at": {"x": -1.5, "y": [1]}, "ts": %s, "city": %s}
          """)
  void givesTheEventsThatComeOneByOne(String name, String header, String form) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.write((header == null ? "" : header + "\n").getBytes(UTF_8));
    for (int line = 0; line < 12_000; line++) {
      byte[] record = form.formatted(any(IDS), any(TIMES), any(CITIES)).getBytes(UTF_8);
      boolean spoiled = line > 0 && random.nextInt(8) == 0;
      text.write(spoiled ? Records.mutate(record, "\",:{}0 e\\\n", random) : record);
      text.write((line % 500 == 499 ? "\r\n" : "\n").getBytes(UTF_8));
    }
    Path path = Files.write(folder.resolve(name), text.toByteArray());
    var file = new InputFile(new org.apache.flink.core.fs.Path(path.toUri()), text.size());

    for (String yaml : JOBS) {
      JobFile job =
          JobFile.parse(
              Section.parse(
                  yaml + "\nzone: Asia/Tokyo\nmetrics: {m: {window: tumble(1d), by: city}}"));
      compare(file, job.input().decoding(job.fields()).between(0, 1740825015100L));
    }
  }

  private void compare(InputFile file, Decoding decoding) throws IOException {
    int city = decoding.fields().slot("city");
    boolean hasKind = !decoding.fields().kinds().isEmpty();
    Function<Event, String> describe = event -> describe(event, city, hasKind);
    List<String> singly = new ArrayList<>();
    read(file, decoding, batch -> batch.decode(event -> singly.add(describe.apply(event))));
    Sink sink = new Sink(describe, city);
    read(file, decoding, batch -> batch.decodeInBulk(sink));

    assertThat(sink.inColumns).isGreaterThan(2_000);
    assertThat(sink.events.stream().sorted())
        .containsExactlyElementsOf(singly.stream().sorted().toList());
  }

  private String any(List<String> values) {
    return values.get(random.nextInt(4) == 0 ? random.nextInt(values.size()) : 0);
  }

  private void read(InputFile file, Decoding decoding, Consumer<BatchReader.Batch> each)
      throws IOException {
    try (BatchReader reader = formats.open(FileRange.whole(file), decoding)) {
      for (BatchReader.Batch batch; (batch = reader.next()) != null; ) {
        each.accept(batch);
      }
    }
  }

  private static String describe(Event event, int city, boolean hasKind) {
    String outcome =
        event.isRejected()
            ? event.rejection().detail()
            : String.join(
                " ",
                "" + event.timeMillis(),
                "" + event.hasFlaws(),
                "" + event.has(city),
                event.group(city),
                describe(event.ids()),
                hasKind ? describe(event.ids(0)) : "");
    return String.join(" ", event.where(), outcome, event.record(99));
  }

  private static String describe(Ids ids) {
    return ids.strings()
        + ""
        + IntStream.range(0, ids.integerCount()).mapToObj(ids::integer).toList();
  }

  private static final class Sink implements EventSink {
    final List<String> events = new ArrayList<>();
    final Function<Event, String> describe;
    final int city;
    int inColumns;

    Sink(Function<Event, String> describe, int city) {
      this.describe = describe;
      this.city = city;
    }

    @Override
    public void accept(Event event) {
      events.add(describe.apply(event));
    }

    @Override
    public void acceptAll(EventColumns columns) {
      String[] cities = new String[columns.size()];
      columns.read(new GroupField(city), cities);
      for (int i = 0; i < columns.size(); i++, inColumns++) {
        Event event = columns.event(i);
        assertThat(cities[i]).isEqualTo(event.group(city));
        accept(event);
      }
    }
  }
}
