package io.headcount.job.bitmaps;

import io.headcount.api.BitmapOutput;
import io.headcount.api.Metric;
import io.headcount.api.Span;
import io.headcount.job.file.Section;
import java.util.List;

/** The keys that every bitmap output has in a job file. */
public final class BitmapSection {
  private BitmapSection() {}

  /** Reads {@code every} and {@code grain}. The caller allows the section's keys. */
  public static BitmapOutput parse(String name, Section section) {
    BitmapOutput defaults = BitmapOutput.named(name);
    Section every = section.get("every");
    BitmapOutput output = every.locate(() -> defaults.every(every.duration(defaults.every())));
    Section grain = section.get("grain");
    return grain.isPresent() ? output.grain(grain.convert(Span::parse)) : output;
  }

  /** Also refuses, at its line, a grain that does not fit one of the metrics. */
  public static BitmapOutput parse(
      String name, Section section, List<? extends Metric<?>> metrics) {
    BitmapOutput output = parse(name, section);
    return section
        .get("grain")
        .locate(
            () -> {
              metrics.forEach(output::check);
              return output;
            });
  }
}
