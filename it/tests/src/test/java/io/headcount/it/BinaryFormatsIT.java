package io.headcount.it;

import static io.headcount.it.FormatSamples.AVRO;
import static io.headcount.it.FormatSamples.AVRO_KEYS;
import static io.headcount.it.FormatSamples.EVENTS;
import static io.headcount.it.FormatSamples.FOLDER;
import static io.headcount.it.FormatSamples.avro;
import static io.headcount.it.FormatSamples.avroFile;
import static io.headcount.it.FormatSamples.framed;
import static io.headcount.it.FormatSamples.protobuf;
import static io.headcount.it.FormatSamples.protobufFile;
import static io.headcount.it.FormatSamples.protobufKeys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.headcount.job.connector.format.BatchReader.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for Avro, Protobuf and Parquet alike. JSON of the same events is the yardstick. */
class BinaryFormatsIT {
  private static final String[] PARTS =
      "id page price score paid kind user.country user.age tags[1] items[0].sku items[1].qty props.color props.a.b"
          .split(" ");
  private static final String[] WHOLES =
      "ts user user.age tags items items[0].sku props".split(" ");
  private static final long SEED = Long.getLong("seed", 1);
  private static final int MUTATIONS = Integer.getInteger("mutations", 400);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null.avro",
        "deflate.avro",
        "snappy.avro",
        "zstandard.avro",
        "bzip2.avro",
        "events.pb",
        "plain.parquet",
        "snappy.parquet",
        "int96-gzip.parquet",
        "lz4.parquet",
        "v2-zstd.parquet"
      })
  void aFileGivesTheValuesThatJsonGives(String name) throws IOException {
    for (String[] paths : List.of(PARTS, WHOLES)) {
      assertThat(probe(name, paths).file(file(name))).hasSize(150).isEqualTo(expected(paths));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "null.avro, page user.age kind",
    "events.pb, page price",
    "plain.parquet, page user",
    "many-v2.parquet, page name essay"
  })
  void eventsAreTheSameInBulkAsOneByOne(String name, String paths) throws IOException {
    FormatProbe probe = probe(name, paths.split(" "));
    assertThat(probe.byPosition(file(name), true))
        .isNotEmpty()
        .isEqualTo(probe.byPosition(file(name), false));
  }

  @Test
  void messagesGiveTheValuesThatJsonGivesWithOrWithoutFraming() throws IOException {
    for (String[] paths : List.of(PARTS, WHOLES)) {
      var avro = new FormatProbe(AVRO_KEYS, paths).messages();
      var protobuf = probe(".pb", paths).messages();
      assertThat(
              List.of(
                  EVENTS.stream().map(e -> avro.apply(avro(AVRO, e))),
                  EVENTS.stream().map(e -> avro.apply(framed(7, avro(AVRO, e)))),
                  EVENTS.stream().map(e -> protobuf.apply(protobuf(e))),
                  EVENTS.stream().map(e -> protobuf.apply(framed(7, new byte[] {0}, protobuf(e)))),
                  EVENTS.stream()
                      .map(e -> protobuf.apply(framed(7, new byte[] {4, 2, 0}, protobuf(e))))))
          .allSatisfy(read -> assertThat(read.toList()).isEqualTo(expected(paths)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"deflate.avro", "events.pb", "plain.parquet"})
  void rangesAndRestoresGiveEachRecordOnce(String name) throws IOException {
    Path file = file(name);
    FormatProbe probe = probe(name, PARTS);
    List<String> all = expected(PARTS);
    for (long cut = 1; cut < Files.size(file); cut += 499) {
      List<String> events = new ArrayList<>(probe.range(file, 0, cut, null));
      int before = events.size();
      events.addAll(probe.range(file, cut, Long.MAX_VALUE, null));
      assertThat(events).as("cut at %d", cut).isEqualTo(all);
      int passed = Math.min(before + (int) (cut % 70), all.size());
      assertThat(probe.range(file, cut, Long.MAX_VALUE, new Position(0, passed)))
          .isEqualTo(all.subList(passed, all.size()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"null.avro", "events.pb", "plain.parquet"})
  void aTypedTimeNeedsNoFormatAndHeedsNone(String name) throws IOException {
    String keys = keys(name) + "\ntime: {field: ts, format: epoch_seconds}";
    assertThat(new FormatProbe(keys).file(file(name))).isEqualTo(expected());
  }

  @ParameterizedTest
  @CsvSource({
    "plain.parquet, format: avro,    not an Avro container file; it seems to be Parquet",
    "null.avro,     format: parquet, not a Parquet file; it seems to be Avro",
    "events.jsonl,  format: avro,    it seems to be text",
    "events.jsonl,  .pb,             not Protobuf; it seems to be text",
    "null.avro,     .pb,             it seems to be Avro",
    "brotli.parquet, '',             its Parquet codec is BROTLI",
  })
  void aFileOfAnotherKindSaysWhich(String name, String keys, String message) throws IOException {
    FormatProbe probe =
        new FormatProbe(keys.equals(".pb") ? "format: protobuf\n" + keys(keys) : keys);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> probe.file(file(name)))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null.avro", "events.pb", "plain.parquet"})
  void aFileThatIsCutShortIsRefused(String name) throws IOException {
    byte[] bytes = Files.readAllBytes(file(name));
    Path cut = Files.write(folder.resolve("cut-" + name), Arrays.copyOf(bytes, bytes.length - 3));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> probe(name).file(cut))
        .withMessageContaining("damaged or cut short");
  }

  @Test
  void theOneSchemaMustHaveEveryFieldAndAFilesOwnOnlyTheIdAndTheTime() throws IOException {
    for (String keys : List.of(AVRO_KEYS, keys(".pb"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new FormatProbe(keys, "user.contry").messages())
          .withMessageContaining("unknown field 'user.contry'; did you mean 'user.country'?");
    }
    for (String name : List.of("null.avro", "plain.parquet")) {
      assertThat(probe(name, "newer").file(file(name))).isEqualTo(expected("newer"));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new FormatProbe("time: when").file(file(name)))
          .withMessageContaining("unknown field 'when'");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null.avro",
        "snappy.avro",
        "zstandard.avro",
        "events.pb",
        "plain.parquet",
        "lz4.parquet",
        "v2-zstd.parquet"
      })
  void aMutatedFileGivesRecordsOrANamedError(String name) throws IOException {
    byte[] sound = Files.readAllBytes(file(name));
    List<FormatProbe> probes = List.of(probe(name, PARTS), probe(name, WHOLES));
    Random random = new Random(SEED);
    for (int i = 0; i < MUTATIONS; i++) {
      Path file = Files.write(folder.resolve("mutant-" + name), mutate(sound, random));
      try {
        probes.get(i % 2).file(file).stream()
            .filter(line -> line.contains("; shown as "))
            .forEach(BinaryFormatsIT::checkPrintable);
      } catch (IllegalArgumentException e) {
        assertThat(e.getMessage())
            .as("seed %d, mutation %d", SEED, i)
            .containsPattern(
                "^(the \\w+ data is damaged|the schema does not fit|not (a|Protobuf)|its \\w+ codec|encrypted|a record may)");
        checkPrintable(e.getMessage());
      }
    }
  }

  @Test
  void aMutatedMessageIsReadOrRejected() throws IOException {
    Random random = new Random(SEED);
    for (String[] paths : List.of(PARTS, WHOLES)) {
      Function<byte[], String> avro = new FormatProbe(AVRO_KEYS, paths).messages();
      Function<byte[], String> protobuf = probe(".pb", paths).messages();
      List<String> expected = expected(paths);
      for (int i = 0; i < 25 * MUTATIONS; i++) {
        int index = i % EVENTS.size();
        var decoder = random.nextBoolean() ? avro : protobuf;
        byte[] sound =
            decoder.equals(avro) ? avro(AVRO, EVENTS.get(index)) : protobuf(EVENTS.get(index));
        String read = decoder.apply(mutate(sound, random));
        if (read.contains("; shown as ")) {
          checkPrintable(read);
        }
        assertThat(decoder.apply(sound))
            .as("seed %d, after %d", SEED, i)
            .isEqualTo(expected.get(index));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMessageIsReadAsIfNoOtherLayBesideIt(boolean isAvro) throws IOException {
    Random random = new Random(SEED);
    for (String[] paths : List.of(PARTS, WHOLES, new String[0])) {
      FormatProbe probe = isAvro ? new FormatProbe(AVRO_KEYS, paths) : probe(".pb", paths);
      var alone = probe.messages();
      var together = probe.fetches();
      for (int i = 0; i < MUTATIONS; i++) {
        List<byte[]> messages =
            random
                .ints(1 + random.nextInt(10), 0, EVENTS.size())
                .mapToObj(EVENTS::get)
                .map(event -> isAvro ? avro(AVRO, event) : protobuf(event))
                .map(sound -> random.nextBoolean() ? sound : mutate(sound, random))
                .toList();
        assertThat(together.apply(messages))
            .as("seed %d, fetch %d", SEED, i)
            .isEqualTo(messages.stream().map(alone).toList());
      }
    }
  }

  private static void checkPrintable(String message) {
    assertThat(message).as("seed %d", SEED).doesNotContainPattern("\\p{Cntrl}");
  }

  /** Changes a few bytes, makes a long number, or cuts the end off. */
  private static byte[] mutate(byte[] sound, Random random) {
    byte[] bytes = sound.clone();
    int at = random.nextInt(bytes.length);
    switch (random.nextInt(8)) {
      case 0 -> bytes = Arrays.copyOf(bytes, at);
      case 1 ->
          Arrays.fill(bytes, at, Math.min(at + 1 + random.nextInt(9), bytes.length), (byte) -1);
      default -> {
        for (int left = random.nextInt(3); left >= 0; left--) {
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
      }
    }
    return bytes;
  }

  private static List<String> expected(String... paths) throws IOException {
    return new FormatProbe("", paths).file(FormatSamples.JSON);
  }

  private FormatProbe probe(String name, String... paths) throws IOException {
    return new FormatProbe(keys(name), paths);
  }

  private String keys(String name) throws IOException {
    return name.endsWith(".pb") ? protobufKeys(folder, "Event") : "";
  }

  private Path file(String name) throws IOException {
    if (name.endsWith(".avro")) {
      return avroFile(folder.resolve(name), name.replace(".avro", ""));
    }
    return name.endsWith(".pb") ? protobufFile(folder.resolve(name)) : FOLDER.resolve(name);
  }
}
