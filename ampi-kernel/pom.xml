<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ampi4j</groupId>
    <artifactId>ampi4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ampi-kernel</artifactId>
  <description>Compiles loop bodies to vectorised primal, tangent and adjoint loops</description>
</project>
