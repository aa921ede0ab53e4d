<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.roost" level="INFO"/>
  <!-- These write a line for each odd datagram or request, with the sender's own text in it. -->
  <logger name="org.eclipse.californium" level="OFF"/>
  <logger name="io.micronaut" level="OFF"/>
  <logger name="io.netty" level="ERROR"/>
  <!-- Their failures reach the operator as Roost's own messages. -->
  <logger name="org.flywaydb" level="OFF"/>
  <logger name="com.zaxxer.hikari" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
