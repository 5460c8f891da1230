package io.headcount.it.services;

import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** The broker's process: formats its storage unless it is formatted, then serves. */
public final class KafkaNode {
  private KafkaNode() {}

  /** Takes the path of the broker's properties. */
  public static void main(String[] args) {
    String cluster = new Uuid(7, 7).toString();
    String[] format = {"format", "--ignore-formatted", "-t", cluster, "-c", args[0]};
    StorageTool.execute(format, System.out);
    Kafka.main(args);
  }
}
