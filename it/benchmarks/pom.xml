<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headcount</groupId>
    <artifactId>headcount-it</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>headcount-it-benchmarks</artifactId>
  <description>Headcount beside its peers</description>

  <dependencies>
    <dependency>
      <groupId>io.headcount</groupId>
      <artifactId>headcount-it-services</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.headcount</groupId>
      <artifactId>headcount-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
