<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.roost</groupId>
    <artifactId>roost-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>roost-resource-directory</artifactId>
  <description>Link format, registrations and indexed lookups (RFC 9176)</description>

  <dependencies>
    <dependency>
      <groupId>dev.roost</groupId>
      <artifactId>roost-coap</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.roost</groupId>
      <artifactId>roost-device-registry</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
