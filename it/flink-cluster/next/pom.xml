<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headcount</groupId>
    <artifactId>headcount-it-flink-cluster</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>headcount-it-flink-next</artifactId>
  <packaging>pom</packaging>
  <description>The Flink that a job can be moved to</description>

  <properties>
    <cluster.version>${flink.next.version}</cluster.version>
  </properties>
</project>
