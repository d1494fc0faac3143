<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ampi4j</groupId>
    <artifactId>ampi4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ampi-check</artifactId>
  <description>Gradient checks, random programs, and the conformance kit for AD tools</description>

  <dependencies>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-tool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only the package kit needs these two, and its users have them among their own test dependencies. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
      <version>1.9.3</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <version>1.3.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
