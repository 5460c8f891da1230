package io.headcount.it;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page under docs, whose examples a test runs. */
record Manual(String page) {
  /** The page's code blocks in one language, in order. */
  List<String> blocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Cli.ROOT.resolve("docs").resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
