package io.headcount.job.archive;

import io.headcount.api.BitmapOutput;
import io.headcount.api.Counts;
import io.headcount.api.Metric;
import io.headcount.api.SetExpr;
import io.headcount.job.archive.segment.Folder;
import io.headcount.job.archive.segment.Layout;
import io.headcount.job.bitmaps.BitmapSection;
import io.headcount.job.file.Section;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.PartFileInfo;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.CheckpointRollingPolicy;

/**
 * A job file's {@code output.archive}.
 *
 * <pre>
 * bitmaps -> segments -> Flink's file sink, one file for each segment
 * </pre>
 */
public record ArchiveOutput(String job, String dir, BitmapOutput bitmaps, List<Layout> layouts) {
  private static final int LONGEST_FOLDER_NAME = 255;

  /** Reads the section, without touching the folder. The id type is spelled as in the job file. */
  public static ArchiveOutput parse(
      Section section, String job, String idType, List<? extends Metric<?>> metrics) {
    section.allowKeys("dir", "every", "grain");
    String dir = section.get("dir").path();
    for (Metric<?> metric : metrics) {
      int length = Archive.folderName(metric.name()).length();
      if (length > LONGEST_FOLDER_NAME) {
        throw section.error(
            "the metric '%s' needs a folder name of %d characters, but file systems allow %d; shorten its name"
                .formatted(metric.name(), length, LONGEST_FOLDER_NAME));
      }
    }
    return new ArchiveOutput(
        job,
        dir,
        BitmapSection.parse("archive", section, metrics).dictionary(new StringLog(dir)),
        metrics.stream().map(metric -> layoutOf(metric, idType)).toList());
  }

  public void attachTo(Counts<?> counts) {
    FileSink<Tuple2<String, byte[]>> files =
        FileSink.<Tuple2<String, byte[]>>forRowFormat(
                new Path(dir), (segment, out) -> out.write(segment.f1))
            .withBucketAssigner(new ByMetric())
            .withRollingPolicy(new FileForEach())
            .withOutputFileConfig(OutputFileConfig.builder().withPartSuffix(Folder.SUFFIX).build())
            .build();
    counts
        .bitmaps(bitmaps)
        .transform(
            "segments",
            Types.<Tuple2<String, byte[]>>TUPLE(
                Types.STRING, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO),
            new SegmentOperator(dir, layouts))
        .uid(job + "-segments")
        .sinkTo(files)
        .name("archive")
        .uid(job + "-archive");
  }

  /** What a task does before it writes. A restart would mend no refusal. */
  static Archive prepare(String dir, boolean stringIds) throws IOException {
    Archive archive = new Archive(dir);
    try {
      archive.prepare(stringIds);
    } catch (IllegalStateException refusal) {
      throw new SuppressRestartsException(refusal);
    }
    return archive;
  }

  private static Layout layoutOf(Metric<?> metric, String idType) {
    return new Layout(
        metric.name(),
        metric.windows().zone(),
        idType,
        Stream.concat(
                Stream.of(SetExpr.ids().name()), metric.whereSets().keySet().stream().sorted())
            .toList(),
        List.copyOf(metric.by().keySet()));
  }

  private static final class ByMetric implements BucketAssigner<Tuple2<String, byte[]>, String> {
    @Override
    public String getBucketId(Tuple2<String, byte[]> segment, Context context) {
      return Archive.folderName(segment.f0);
    }

    @Override
    public SimpleVersionedSerializer<String> getSerializer() {
      return SimpleVersionedStringSerializer.INSTANCE;
    }
  }

  private static final class FileForEach
      extends CheckpointRollingPolicy<Tuple2<String, byte[]>, String> {
    @Override
    public boolean shouldRollOnEvent(PartFileInfo<String> file, Tuple2<String, byte[]> segment) {
      return true;
    }

    @Override
    public boolean shouldRollOnProcessingTime(PartFileInfo<String> file, long now) {
      return false;
    }
  }
}
