<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headcount</groupId>
    <artifactId>headcount</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>headcount-deploy</artifactId>
  <packaging>pom</packaging>
  <description>What is installed beside the job</description>

  <modules>
    <module>druid-extension</module>
    <module>distribution</module>
  </modules>
</project>
