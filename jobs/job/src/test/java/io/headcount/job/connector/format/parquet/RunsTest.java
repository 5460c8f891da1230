package io.headcount.job.connector.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each input begins with a run of two sevens. */
class RunsTest {
  @ParameterizedTest
  @CsvSource({"030102000000000000", "030102", "410102", "0201020200", "02010202ffffffff07"})
  void paddingMayBeWholeOrMissingOrAnything(String hex) throws IOException {
    int[] read = new int[4];
    runs(hex).read(read, read.length);
    assertThat(read).containsExactly(7, 7, 1, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0001", "0101", "ffffff7f01", "ffffffff0701", "ff7f01"})
  void aRunThatIsEmptyOrClaimsTooMuchGivesNoNumber(String hex) throws IOException {
    Runs runs = runs(hex);
    runs.read(new int[2], 2);
    assertThatIllegalArgumentException().isThrownBy(() -> runs.read(new int[1], 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"030102", "410102"})
  void missingPaddingGivesNoNumber(String hex) throws IOException {
    Runs runs = runs(hex);
    runs.read(new int[4], 4);
    assertThatIOException().isThrownBy(() -> runs.read(new int[1], 1));
  }

  private static Runs runs(String hex) throws IOException {
    return new Runs(ByteBuffer.wrap(HexFormat.of().parseHex("0407" + hex)), Byte.SIZE);
  }
}
