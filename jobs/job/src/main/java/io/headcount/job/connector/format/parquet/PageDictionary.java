package io.headcount.job.connector.format.parquet;

import io.headcount.job.connector.format.typed.TextDictionary;
import org.jspecify.annotations.Nullable;

/** The {@link PageValues raw values} that one column of a row group has codes for. */
final class PageDictionary {
  final byte[] bytes;
  final long[] raws;
  private @Nullable TextDictionary texts;

  PageDictionary(byte[] bytes, long[] raws) {
    this.bytes = bytes;
    this.raws = raws;
  }

  /** Only for a column of text. */
  TextDictionary texts() {
    if (texts == null) {
      texts = new TextDictionary(bytes, raws);
    }
    return texts;
  }
}
