package io.headcount.job.input.time;

import io.headcount.job.file.Section;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The job file's {@code input.time}.
 *
 * @param field null for the Kafka record's timestamp
 * @param format null for ISO 8601 and epoch numbers
 */
public record TimeSpec(@Nullable String field, @Nullable String format, ZoneId zone)
    implements Serializable {

  public static TimeSpec parse(Section time, ZoneId zone) {
    if (!time.isMap()) {
      return new TimeSpec(time.textOrNull(), null, zone);
    }
    time.allowKeys("field", "format");
    Section format = time.get("format");
    TimeSpec spec = new TimeSpec(time.get("field").text(), format.textOrNull(), zone);
    try {
      if (spec.newParser() instanceof PatternTime pattern) {
        pattern.checkComplete();
      }
    } catch (IllegalArgumentException e) {
      throw format.error(
          ("'%s' is no usable pattern (%s); expected epoch_seconds, epoch_millis, epoch_micros,"
                  + " epoch_nanos or a DateTimeFormatter pattern such as yyyy-MM-dd HH:mm:ss")
              .formatted(format.written(), e.getMessage()));
    }
    return spec;
  }

  public TimeParser newParser() {
    if (format == null) {
      return new UnstatedTime(zone);
    }
    for (EpochUnit unit : EpochUnit.values()) {
      if (unit.formatName().equalsIgnoreCase(format)) {
        return unit;
      }
    }
    return new PatternTime(format, zone);
  }
}
