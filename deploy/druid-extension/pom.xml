<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headcount</groupId>
    <artifactId>headcount-deploy</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>headcount-druid-extension</artifactId>
  <description>Exact counts and set algebra in Druid</description>
</project>
