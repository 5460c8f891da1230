package io.headcount.job.connector.format.typed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Field;
import io.headcount.job.Job;
import io.headcount.job.event.Decoding;
import io.headcount.job.event.Event;
import io.headcount.job.event.EventColumns;
import io.headcount.job.event.EventSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that come in bulk, with nulls and bad values, beside the same records walked singly. */
class ColumnBlockTest {
  private static final int ROWS = 1500;
  private static final List<String> NAMES = List.of("u", "ts", "page", "note");
  private static final byte[] TEXTS = "homecafé".getBytes(UTF_8);
  private static final long[] RANGES = {4, 4L << 32 | 4, 4L << 32 | 9};

  @ParameterizedTest
  @ValueSource(strings = {"", ", where: u > 5"})
  void givesTheEventsOfRows(String filter) {
    Job job =
        Job.ofText(
            "input: {id: u, time: ts%s}\nmetrics: {m: {window: tumble(1d), by: [page, note]}}"
                .formatted(filter));
    Decoding decoding = job.input().decoding(job.fields());
    WantedFields wanted = WantedFields.of(decoding.named());
    ColumnBlock block = new ColumnBlock();
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      int nullShare = seed % 4;
      boolean[][] isNull = new boolean[NAMES.size()][ROWS];
      long[] ids = random.longs(ROWS, -2, 50).toArray();
      long[] micros = random.longs(ROWS, -1_000_000_000, 100_000_000_000L).toArray();
      int[] codes = random.ints(ROWS, 0, RANGES.length).toArray();
      byte[] notes = new byte[ROWS];
      random.nextBytes(notes);

      block.begin(ROWS);
      List<BlockColumn> columns = new ArrayList<>();
      for (int column = 0; column < NAMES.size(); column++) {
        columns.add(block.column(column, wanted.field(NAMES.get(column))));
        for (int row = 0; row < ROWS && column < 3; row++) {
          isNull[column][row] = random.nextInt(4) < nullShare;
          if (isNull[column][row]) {
            columns.get(column).setNull(row);
          }
        }
      }
      columns.get(0).integers(ids, 0);
      columns.get(1).timestamps(micros, 0, 1_000_000, true);
      columns.get(2).texts(codes, 0, new TextDictionary(TEXTS, RANGES));
      RowWriter walked = columns.get(3).walk(new byte[0]);
      IntStream.range(0, ROWS).forEach(row -> walked.text(notes, row, 1));
      assertThat(block.end()).isTrue();

      WalkedRows rows = new WalkedRows(ROWS);
      int[] next = new int[NAMES.size()];
      for (int row = 0; row < ROWS; row++) {
        RowWriter out = rows.begin();
        for (int column = 0; column < NAMES.size(); column++) {
          out.field(wanted.field(NAMES.get(column)), new byte[0]);
          int at = isNull[column][row] ? -1 : next[column]++;
          switch (at < 0 ? -1 : column) {
            case 0 -> out.integer(ids[at]);
            case 1 -> out.timestamp(micros[at], 1_000_000, true);
            case 2 -> {
              int start = (int) (RANGES[codes[at]] >>> 32);
              out.text(TEXTS, start, (int) RANGES[codes[at]] - start);
            }
            case 3 -> out.text(notes, at, 1);
            default -> out.nothing();
          }
        }
        rows.end();
      }

      assertThat(events(job, block)).as("seed %d", seed).hasSize(ROWS).isEqualTo(events(job, rows));
    }
  }

  private static List<String> events(Job job, HeldRows rows) {
    Field<Event, String> page = job.metrics().get(0).by().get("page");
    List<String> events = new ArrayList<>();
    new RowsDecoder(job.input().decoding(job.fields()), new TypedReader.RecordNumbers("file"))
        .decodeInBulk(
            rows,
            0,
            new EventSink() {
              @Override
              public void accept(Event event) {
                events.add(
                    describe(event, event.rejection() == null ? page.of(event) : "rejected"));
              }

              @Override
              public void acceptAll(EventColumns all) {
                String[] pages = new String[all.size()];
                all.read(page, pages);
                for (int i = 0; i < all.size(); i++) {
                  assertThat(page.of(all.event(i))).isEqualTo(pages[i]);
                  events.add(describe(all.event(i), pages[i]));
                }
              }
            });
    events.sort(null);
    return events;
  }

  private static String describe(Event event, String page) {
    String counted =
        event.rejection() == null
            ? event.timeMillis() + " " + (event.ids().isEmpty() ? "none" : event.ids().integer(0))
            : "";
    return String.join(" ", event.where(), event.excerpt(), counted, page);
  }
}
