package io.headcount.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bytes that other programs wrote. */
class VectorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
          bitmapwithruns.bin 200100 0-99000/1000,300000-599997/3,700000-799999
          bitmapwithoutruns.bin 200100 0-99000/1000,300000-599997/3,700000-799999
          bitmap64.bin 1032769 0-65534/2,4294967296-4295967295,281474976710656
          portable_bitmap64.bin 188424 0-36864,40960-65536,131072,131077,524288-589822/2,\
          4294967296-4295004160,4295008256-4295032832,4295098368,4295098373,4295491584-4295557118/2
          """)
  void theRoaringSpecificationsFilesAreRead(String file, int count, String ids) throws Exception {
    byte[] bytes = Files.readAllBytes(Samples.shared("roaring-format/" + file));
    IdSet set = PortableFormat.read(bytes);
    assertThat(set.size()).isEqualTo(count);
    assertArrayEquals(Samples.parse(ids), set.toArray());
    if (!file.contains("withoutruns")) {
      assertArrayEquals(
          bytes, file.contains("64") ? PortableFormat.write64(set) : PortableFormat.write32(set));
    }
  }

  @Test
  void clickHouseStatesAreReadAndWrittenAlike() throws Exception {
    for (JsonNode vector : vectors("clickhouse-groupbitmap.jsonl", 59)) {
      Format format =
          vector.get("type").asText().equals("UInt32")
              ? Format.CLICKHOUSE_32
              : Format.CLICKHOUSE_64;
      byte[] bytes = HexFormat.of().parseHex(vector.get("hex").asText());
      byte[] ours = readAndRewrite(format, vector, bytes);
      if (bytes[0] == 0) {
        // The server keeps a small set in the order of arrival.
        assertThat(smallItems(ours, format)).hasSameElementsAs(smallItems(bytes, format));
        assertThat(ours).hasSameSizeAs(bytes).startsWith(bytes[0], bytes[1]);
      } else {
        assertArrayEquals(bytes, ours, vector.get("name").asText());
      }
    }
  }

  @Test
  void druidValuesAreReadAndWrittenAlike() throws Exception {
    for (JsonNode vector : vectors("druid-bitmap64.jsonl", 16)) {
      byte[] bytes = vector.get("base64").binaryValue();
      assertArrayEquals(
          bytes, readAndRewrite(Format.DRUID, vector, bytes), vector.get("name").asText());
    }
  }

  private static byte[] readAndRewrite(Format format, JsonNode vector, byte[] bytes)
      throws IOException {
    long[] ids = Samples.parse(vector.get("ids").asText());
    assertThat(ids).hasSize(vector.get("cardinality").asInt());
    assertArrayEquals(ids, format.read(bytes).toArray(), vector.get("name").asText());
    return format.write(IdSet.of(ids));
  }

  private static List<String> smallItems(byte[] state, Format format) {
    int width = format.isNarrow() ? 4 : 8;
    return IntStream.range(0, state[1])
        .mapToObj(
            i -> Arrays.toString(Arrays.copyOfRange(state, 2 + i * width, 2 + (i + 1) * width)))
        .toList();
  }

  private static List<JsonNode> vectors(String file, int count) throws IOException {
    List<JsonNode> vectors =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(Files.readAllBytes(Samples.shared("vectors/" + file)))
            .readAll();
    assertThat(vectors).hasSize(count);
    return vectors;
  }
}
