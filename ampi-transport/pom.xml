<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ampi4j</groupId>
    <artifactId>ampi4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ampi-transport</artifactId>
  <description>Passive message passing on thread ranks and native MPI</description>

  <dependencies>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-types</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
