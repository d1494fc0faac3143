<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ampi4j</groupId>
    <artifactId>ampi4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ampi-tool</artifactId>
  <description>What the author of an AD tool links: bindings by type and by name</description>

  <dependencies>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-forward</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-reverse</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-tangent</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
