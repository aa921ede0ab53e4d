package dev.roost.app.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.client.Run;
import dev.roost.app.command.CommandApi;
import dev.roost.app.history.EventStream;
import dev.roost.app.testing.PostgresServer;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From one machine to PostgreSQL, and what keeps a folder and a database from being mixed up. */
@Tag("peers")
class MigrateTest {
    private static final Map<String, String> VARIABLES =
            Map.of("ROOST_DATABASE_PASSWORD", PostgresServer.PASSWORD, "ROOST_CLUSTER_SECRET", "s".repeat(32));

    @TempDir
    Path folder;

    private final String database = PostgresServer.shared().newDatabase();

    private Run roost(Object... arguments) {
        return Run.withEnvironment(VARIABLES, arguments);
    }

    @Test
    void everythingComesAlongAndTheOldDataCannotBeServedAgain() throws IOException {
        TestSensor sensor;
        byte[] reading;
        String cursor;
        Map<String, String> before = new HashMap<>();
        try (TestGateway old = TestGateway.in(folder, "--allow-unsigned")) {
            sensor = old.enroll();
            old.revoke(old.enroll().identity);
            old.register(new TestSensor());
            new CommandApi(old, sensor.identity).send("open");
            old.http("POST", "/api/v1/tokens", "{\"name\":\"wall\",\"role\":\"read-only\"}");
            old.coap().request(Code.POST, "/rd?ep=lamp&base=coap://lamp.example", 40, "</light>".getBytes(UTF_8));
            try (EventStream feed = new EventStream(old, "", "")) {
                feed.comment();
                cursor = feed.lastId;
            }
            reading = sensor.cose(sensor.topic(), TestSensor.senml(1));
            old.put(sensor.topic(), reading);
            old.publish(sensor, 2);
            String device = "/devices/" + sensor.identity;
            Stream.of(
                            "/gateway",
                            "/fleet",
                            "/tokens",
                            "/audit",
                            device,
                            device + "/readings?signed=true",
                            device + "/commands")
                    .forEach(route -> before.put(
                            route, old.http("GET", "/api/v1" + route, null).body()));
            assertThat(roost("migrate", "--data", old.data(), "--database", database)
                            .exits(1)
                            .err())
                    .contains("already using the folder");
        }
        Path data = folder.resolve("data");
        assertThat(roost("migrate", "--data", data, "--database", database)
                        .exits(0)
                        .out())
                .contains("2 devices, 2 readings");
        assertThatThrownBy(() -> TestGateway.in(folder)).hasMessageContaining("is in PostgreSQL");

        try (TestGateway moved = TestGateway.sharing(database, false, VARIABLES, folder, "--allow-unsigned");
                EventStream feed = new EventStream(moved, "", cursor)) {
            before.forEach((route, body) -> assertThat(
                            moved.http("GET", "/api/v1" + route, null).body())
                    .as(route)
                    .isEqualTo(body));
            assertThat(moved.put(sensor.topic(), reading).outcome()).isEqualTo("4.01 replay");
            assertThat(moved.put("/s/" + sensor.handle + "/0", sensor.cose(sensor.topic(), TestSensor.senml(3)))
                            .outcome())
                    .isEqualTo("2.04");
            assertThat(List.of(feed.event(), feed.event(), feed.event()))
                    .extracting(item -> item.at("/records/0/v").asInt())
                    .containsExactly(1, 2, 3);
            assertThat(moved.coap().get("/rd-lookup/res?ep=lamp").targets())
                    .containsExactly("coap://lamp.example/light");
            assertThat(moved.enroll().handle).isEqualTo("4");
        }
    }

    @Test
    void aFolderAndADatabaseThatDoNotBelongTogetherAreRefused() {
        Path member = folder.resolve("member");
        Path single = folder.resolve("single");
        TestGateway.sharing(database, false, VARIABLES, member).close();
        TestGateway.in(single).close();

        assertThat(roost("migrate", "--data", single.resolve("data"), "--database", database)
                        .exits(1)
                        .err())
                .contains("migrate into an empty one");
        assertThatThrownBy(() -> TestGateway.sharing(database, false, VARIABLES, single))
                .hasMessageContaining("roost migrate");
        assertThatThrownBy(() -> TestGateway.sharing(PostgresServer.shared().newDatabase(), false, VARIABLES, member))
                .hasMessageContaining("missing or empty");
        assertThatThrownBy(() -> TestGateway.sharing(database, false, Map.of(), folder.resolve("third")))
                .hasMessageContaining("ROOST_CLUSTER_SECRET");
        assertThatThrownBy(() ->
                        TestGateway.sharing(database, false, Map.of("ROOST_DATABASE_PASSWORD", "a wrong one"), member))
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining("a wrong one");
        assertThatThrownBy(
                        () -> TestGateway.sharing("postgres://roost:hunter2@localhost/roost", false, VARIABLES, member))
                .hasMessageContaining("jdbc:postgresql://")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void afterARestoreEachDeviceMeetsAChallengeAndAGatewayThatRanOnStops() {
        try (TestGateway gateway = TestGateway.sharing(database, false, VARIABLES, folder)) {
            TestSensor sensor = gateway.enroll();
            roost("restore", "--database", database).exits(0);
            assertThat(gateway.publish(sensor, 1).outcome()).isEqualTo("5.03 overloaded");
            gateway.restart();
            assertThat(gateway.publish(sensor, 1).code()).isEqualTo("RST");
            assertThat(gateway.register(sensor).outcome()).isEqualTo("4.01 challenge");
        }
    }

    @Test
    void aNewerSchemaIsRefused() {
        TestGateway.sharing(database, false, VARIABLES, folder).close();
        PostgresServer.execute(
                database,
                "INSERT INTO flyway_schema_history VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 0, 'roost', now(), 0, TRUE)");
        assertThatThrownBy(() -> TestGateway.sharing(database, false, VARIABLES, folder))
                .hasMessageContaining("a newer Roost wrote");
    }
}
