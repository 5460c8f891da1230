package io.headcount.job.rejects;

import io.headcount.job.file.Section;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/** The job file's {@code output.rejects}: where each rejected or late record goes, as JSON. */
public sealed interface RejectsOutput extends Serializable {

  static RejectsOutput parse(Section rejects) {
    return new ToFiles(rejects.allowKeys("files").get("files").path());
  }

  void write(DataStream<String> lines);

  /** Files in a folder, each of which appears with the checkpoint that covers it. */
  record ToFiles(String folder) implements RejectsOutput {
    @Override
    public void write(DataStream<String> lines) {
      lines
          .sinkTo(
              FileSink.forRowFormat(new Path(folder), new SimpleStringEncoder<String>())
                  .withBucketAssigner(new BasePathBucketAssigner<>())
                  .withRollingPolicy(OnCheckpointRollingPolicy.build())
                  .withOutputFileConfig(new OutputFileConfig("rejects", ".jsonl"))
                  .build())
          .setParallelism(1)
          .name("rejects")
          .uid("rejects-files");
    }
  }
}
