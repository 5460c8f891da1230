package io.headcount.job.druid;

/** The Druid extensions that can ingest the topic. */
public enum DruidExtension {
  /** {@code headcount-druid-extension}. */
  HEADCOUNT("headcountUnion"),
  /** Druid's own {@code druid-exact-count-bitmap}, which only unions. */
  CONTRIB("Bitmap64ExactCountMerge");

  final String aggregator;

  DruidExtension(String aggregator) {
    this.aggregator = aggregator;
  }
}
