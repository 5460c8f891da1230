<?xml version="1.0" encoding="UTF-8"?>
<!-- After `mvn install -DskipTests -pl operators -am` in the checkout: `mvn -q compile exec:exec` -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>shop-counts</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <headcount.version>0.1.0-SNAPSHOT</headcount.version>
    <flink.version>2.2.1</flink.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.headcount</groupId>
      <artifactId>headcount-operators</artifactId>
      <version>${headcount.version}</version>
    </dependency>
    <!-- To build a jar for a cluster, give these three the scope "provided". -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-statebackend-rocksdb</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>1.7.36</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <arguments>
            <argument>-Dorg.slf4j.simpleLogger.defaultLogLevel=error</argument>
            <argument>-classpath</argument>
            <classpath/>
            <argument>example.ShopCounts</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
