package dev.roost.app.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedTest extends WithGateway {
    @Test
    void startsNowAndResumesWithNothingMissedEvenBeforeItsFirstEvent() throws IOException {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 1);
        String opening;
        String afterFirst;
        try (EventStream stream = new EventStream(gateway, "", "")) {
            assertThat(stream.comment()).isEqualTo("from now");
            opening = stream.lastId;
            gateway.publish(sensor, 21.5);
            JsonNode event = stream.event();
            assertThat(event).isEqualTo(gateway.history(sensor.identity).get(1));
            assertThat(event.get("identity").asText()).isEqualTo(sensor.identity.toString());
            assertThat(event.at("/records/0/v").asDouble()).isEqualTo(21.5);
            afterFirst = stream.lastId;
        }
        gateway.publish(sensor, 3);
        gateway.restart();
        try (EventStream early = new EventStream(gateway, "?after=" + opening, "");
                EventStream late = new EventStream(gateway, "?after=oldest", afterFirst)) {
            assertThat(late.comment()).isEqualTo("resumed");
            assertThat(List.of(early.sequence(), early.sequence(), late.sequence()))
                    .containsExactly(3L, 4L, 4L);
        }
    }

    @Test
    void filtersByIdentityAndTopic() throws IOException {
        TestSensor one = gateway.enroll(new TestSensor(), "/rd", "</temp>,</door>");
        TestSensor two = gateway.enroll();
        TestSensor three = gateway.enroll();
        try (EventStream devices =
                        new EventStream(gateway, "?identity=" + two.identity + "&identity=" + three.identity, "");
                EventStream door = new EventStream(gateway, "?topic=/door&signed=true", "");
                EventStream topics =
                        new EventStream(gateway, "?topic=" + three.topic() + "," + one.topic("/door"), "")) {
            gateway.publish(one, 1);
            gateway.publish(two, 2);
            gateway.publish(one, "/door", TestSensor.senml(3));
            gateway.publish(three, 4);
            assertThat(List.of(devices.event(), devices.event(), topics.event(), topics.event()))
                    .extracting(event -> event.at("/records/0/v").asInt())
                    .containsExactly(2, 4, 3, 4);
            JsonNode signed = door.event();
            assertThat(signed.get("topic").asText()).isEqualTo(one.topic("/door"));
            assertThat(signed.at("/signed/pk").asText()).isEqualTo(one.pk());
        }
    }

    @Test
    void aQuietStreamGetsKeepAlivesThatCarryItsPosition() throws IOException {
        TestSensor other = gateway.enroll();
        try (EventStream stream = new EventStream(gateway, "?topic=/nothing", "")) {
            stream.comment();
            String opening = stream.lastId;
            gateway.publish(other, 1);
            for (int i = 0; i < 2; i++) {
                gateway.clock.advance(Duration.ofSeconds(15));
                assertThat(stream.comment()).isEqualTo("keep-alive");
            }
            assertThat(stream.lastId).isNotEqualTo(opening);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "after=7, id of an event",
        "identity=abc, 32 hex digits",
        "topic=/a/%23, topic is a path",
        "signed=maybe, true or false"
    })
    void aBadQueryIsAProblemThatNamesTheCause(String query, String cause) {
        var answer = gateway.http(
                "GET",
                "/api/v1/feed?" + query,
                null,
                "Authorization",
                "Bearer " + TestGateway.TOKEN,
                "Accept",
                "text/event-stream");
        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(TestGateway.parseJson(answer.body()).get("detail").asText()).contains(cause);
    }

    @Test
    void consumersAreBoundedAndOneThatLeavesMakesRoom() throws IOException {
        gateway.restart();
        List<EventStream> streams = new ArrayList<>();
        try {
            for (int i = 0; i < 100; i++) {
                streams.add(new EventStream(gateway, "", ""));
                streams.get(i).comment();
            }
            assertThat(statusOfOneMore()).isEqualTo(503);
            streams.get(0).close();
            await().until(() -> statusOfOneMore() == 200);
        } finally {
            for (EventStream stream : streams) {
                stream.close();
            }
            gateway.restart();
        }
    }

    @Test
    void aCursorFromBeyondARestoredBackupGetsAllThatCameSince(@TempDir Path folder) throws IOException {
        try (TestGateway own = TestGateway.in(folder)) {
            TestSensor sensor = own.enroll();
            own.publish(sensor, 1);
            own.stop();
            Path backup = Files.copy(own.data().resolve("roost.db"), folder.resolve("backup"));
            own.start();
            String cursor;
            try (EventStream stream = new EventStream(own, "", "")) {
                own.publish(sensor, 2);
                own.publish(sensor, 3);
                stream.event();
                stream.event();
                cursor = stream.lastId;
            }
            own.stop();
            Files.copy(backup, own.data().resolve("roost.db"), StandardCopyOption.REPLACE_EXISTING);
            own.start();
            try (EventStream beyondTheEnd = new EventStream(own, "", cursor)) {
                for (int value = 4; value <= 7; value++) {
                    own.publish(sensor, value);
                }
                try (EventStream overtaken = new EventStream(own, "", cursor)) {
                    for (EventStream stream : List.of(beyondTheEnd, overtaken)) {
                        assertThat(stream.comment()).contains("restored");
                        assertThat(stream.event().at("/records/0/v").asInt()).isEqualTo(4);
                    }
                }
            }
        }
    }

    @Test
    void aCursorThatRetentionHasPassedIsGoneButCountersAndLatestReadingsStay(@TempDir Path folder) throws IOException {
        try (TestGateway own = TestGateway.in(folder)) {
            TestSensor sensor = own.enroll();
            String cursor;
            try (EventStream stream = new EventStream(own, "", "")) {
                stream.comment();
                cursor = stream.lastId;
            }
            byte[] first = sensor.cose(sensor.topic(), TestSensor.senml(1));
            own.put(sensor.topic(), first);
            own.publish(sensor, 2);
            own.restartWith("--retention", "1s");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> own.sequences(sensor.identity).equals(List.of(3L)));

            var gone = own.http("GET", "/api/v1/feed?after=" + cursor, null);
            assertThat(gone.statusCode()).isEqualTo(410);
            assertThat(gone.body()).contains("after=oldest");
            expect(own.put(sensor.topic(), first), "4.01 replay");
            try (EventStream stream = new EventStream(own, "?after=oldest", "")) {
                own.publish(sensor, 3);
                assertThat(stream.sequence()).isEqualTo(4);
            }
        }
    }

    @Test
    void consumersThatDoNotReadHoldUpNeitherSensorsNorMemoryNorSigterm(@TempDir Path folder) throws IOException {
        try (TestGateway own = TestGateway.asProcess(folder)) {
            TestSensor sensor = own.enroll();
            TestSensor live = own.enroll();
            own.stop();
            Backlog.add(own, sensor, 3000, 15_000);
            own.start();
            // Together they are owed 900 MB, and the gateway's heap is 256 MB.
            List<EventStream> stalled = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                stalled.add(new EventStream(own, "?after=oldest", ""));
            }
            expect(own.publish(live, 1), "2.01");
            for (long number = 2; number <= 3001; number++) {
                assertThat(stalled.get(0).sequence()).isEqualTo(number);
            }
            assertThat(stalled.get(0).event().get("identity").asText()).isEqualTo(live.identity.toString());
            assertThat(own.http("GET", "/api/v1/devices/" + sensor.identity + "/readings.csv", null)
                            .body()
                            .lines())
                    .hasSize(3001);

            own.stop();
            assertThat(own.process().output()).contains("Stopped.").doesNotContain("WARN", "ERROR");
            for (EventStream stream : stalled) {
                stream.close();
            }
        }
    }

    private int statusOfOneMore() throws IOException {
        try (EventStream stream = new EventStream(gateway, "", "")) {
            return stream.status;
        }
    }
}
