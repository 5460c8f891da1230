package io.headcount.job.input.files;

import io.headcount.job.input.Format;
import io.headcount.job.input.csv.CsvLayout;
import io.headcount.job.input.json.JsonParser;
import io.headcount.job.input.record.Bytes;
import io.headcount.job.input.record.Framing;
import io.headcount.job.input.record.RecordParser;
import java.io.IOException;
import java.util.List;

/** How to read one file, as its name and its first bytes tell. It serves one reader. */
record FileLayout(char lineBreak, Framing framing, RecordParser parser) {

  /** Fails with an {@link IllegalArgumentException} if no record of the file could be read. */
  static FileLayout of(InputFile file, Format format, List<String> paths) throws IOException {
    boolean isCsv = format.isCsv(file.path().getName());
    byte[] head = file.head();
    if (file.storedBytes() == 0 && head.length > 0) {
      throw new IllegalArgumentException("a pipe or a device cannot be read twice; give a file");
    }
    int opening = Math.min(head.length, 16);
    if (Bytes.indexOf(head, 0, opening, 0) < opening) {
      throw new IllegalArgumentException(
          "not UTF-8 text; save it as UTF-8, or end its name in .gz if it is gzip");
    }
    char lineBreak = InputFile.lineBreakOf(head);
    int start = Bytes.trimStart(head, Bytes.afterByteOrderMark(head, 0, head.length), head.length);
    if (isCsv && start < head.length) {
      CsvLayout csv = format.csv().layoutOfFile(paths, head, lineBreak);
      return new FileLayout(lineBreak, csv.newFraming(), csv.newParser());
    }
    return new FileLayout(lineBreak, Framing.LINES, new JsonParser(paths));
  }
}
