package io.headcount.bench.throughput;

import io.headcount.bench.traffic.Encoding;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.workloads.Workload;
import io.headcount.bench.workloads.Workload.Trait;
import java.util.Locale;

/** Where a run's events come from. */
enum Feed {
  /** A source inside the job. Headcount runs through its Java API. */
  GENERATED,
  /** A local broker. Headcount runs through a job file. */
  KAFKA,
  /** The same with Avro in place of JSON. */
  KAFKA_AVRO,
  /** The same with Protobuf, which only Headcount reads. */
  KAFKA_PROTOBUF,
  /** One file, which only Headcount reads, through a job file. */
  FILE;

  boolean isKafka() {
    return this == KAFKA || isBinary();
  }

  boolean carries(Workload workload) {
    Traffic traffic = workload.traffic();
    return !workload.is(this == GENERATED ? Trait.JOB_FILE_ONLY : Trait.GENERATED_ONLY)
        && !(this == FILE && workload.is(Trait.STORES))
        && !(isBinary() && (traffic.ids().isText() || traffic.encoding() != Encoding.JSON));
  }

  Traffic traffic(Workload workload) {
    Encoding binary = this == KAFKA_AVRO ? Encoding.AVRO : Encoding.PROTOBUF;
    return isBinary() ? workload.traffic().encoding(binary) : workload.traffic();
  }

  private boolean isBinary() {
    return this == KAFKA_AVRO || this == KAFKA_PROTOBUF;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
