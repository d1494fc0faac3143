<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ampi4j</groupId>
    <artifactId>ampi4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>examples</artifactId>
  <description>Runnable programs</description>

  <properties>
    <internal>true</internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-check</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ampi4j</groupId>
      <artifactId>ampi-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
  </dependencies>
</project>
