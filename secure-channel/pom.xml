<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.roost</groupId>
    <artifactId>roost-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>roost-secure-channel</artifactId>
  <description>The gateway's own keys</description>

  <dependencies>
    <dependency>
      <groupId>dev.roost</groupId>
      <artifactId>roost-verifier</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.roost</groupId>
      <artifactId>roost-store</artifactId>
    </dependency>
  </dependencies>
</project>
