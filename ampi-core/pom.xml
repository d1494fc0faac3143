<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ampi4j</groupId>
    <artifactId>ampi4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ampi-core</artifactId>
  <description>Gradients of distributed programs: the API for scientists</description>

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
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-kernel</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
    </dependency>
  </dependencies>
</project>
