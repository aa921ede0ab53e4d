package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Outcome;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Sign1;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.NoResponseOption;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.Test;

class ReadingTest extends WithGateway {
    private Request nonConfirmable(RawClient client, String path, byte[] envelope) {
        Request request = client.message(Code.PUT, path, -1, envelope);
        request.setType(CoAP.Type.NON);
        return request;
    }

    private Reply putNumber(TestSensor sensor, long number, int width) {
        return gateway.put(sensor.topic(), sensor.cose(sensor.topic(), TestSensor.senml(1), number, width));
    }

    @Test
    void anApplicationGetsEachFormAndChecksTheSignedOneItself() throws Refusal {
        TestSensor sensor = gateway.enroll();
        expect(gateway.coap().get(sensor.topic()), "4.04 unknown-topic");
        expect(
                gateway.put(
                        "/s/" + sensor.handle + "/0",
                        sensor.cose(sensor.topic(), "[{\"v\":21.5,\"t\":1760000000}]".getBytes(UTF_8), 9, 1)),
                "2.01");

        assertThat(gateway.coap().get(sensor.topic()).text())
                .isEqualTo("[{\"n\":\"temp\",\"v\":21.5,\"t\":1760000000}]");
        assertThat(gateway.coap().get(sensor.topic(), 112).cbor())
                .isEqualTo(CBORObject.NewArray()
                        .Add(CBORObject.NewMap().Add(0, "temp").Add(2, 21.5).Add(6, 1760000000)));
        expect(gateway.coap().get(sensor.topic(), 50), "4.06 not-acceptable");

        String pk = gateway.coap()
                .get("/rd-lookup/res?ep=" + sensor.identity)
                .links()
                .get(0)
                .attribute("pk")
                .orElseThrow();
        Topic topic = Topic.of(DeviceKey.fromLookup(sensor.identity, pk, null), "/temp");
        Outcome outcome = Verifier.create()
                .verifyForwarded(topic, gateway.coap().get(sensor.topic(), 18).payload(), 18, Counter.START);
        assertThat(((VerifiedReading) outcome).sequence()).isEqualTo(9);
    }

    @Test
    void theWindowDecidesAndARefusalUsesUpNoNumber() {
        TestSensor sensor = gateway.enroll();
        expect(putNumber(sensor, 1026, 8), "RST");
        expect(putNumber(sensor, 1025, 8), "2.01");
        expect(putNumber(sensor, 1024, 8), "4.01 replay");
        expect(putNumber(sensor, 1024, 1), "4.01 bad-signature");
        expect(
                gateway.put(sensor.topic(), sensor.cose(sensor.topic(), "[{}]".getBytes(UTF_8), 1280, 1)),
                "4.00 bad-payload");
        expect(putNumber(sensor, 1280, 1), "2.04");
        assertThat(gateway.sequences(sensor.identity)).containsExactly(1025L, 1280L);
    }

    @Test
    void faultsAreReportedInTheContractsOrder() {
        TestSensor revoked = gateway.enroll();
        gateway.revoke(revoked.identity);
        String nowhere = revoked.topic("/nowhere");

        expect(gateway.coap().request(Code.PUT, nowhere, 60, new byte[17_000]), "4.13 too-large");
        expect(gateway.coap().request(Code.PUT, nowhere, 60, new byte[] {1}), "4.15 unsupported-format");
        expect(gateway.put(nowhere, new byte[] {1}), "4.00 malformed");
        expect(gateway.put("/s/none/0", new byte[] {1}), "4.00 malformed");
        expect(gateway.put(nowhere, revoked.cose(nowhere, new byte[1])), "4.03 revoked");

        TestSensor sensor = gateway.enroll();
        byte[] wrongCurve = new TestSensor(Curve.P256).cose(sensor.topic(), new byte[1], 9000, 8);
        expect(gateway.put(sensor.topic("/nowhere"), wrongCurve), "4.04 unknown-topic");
        expect(gateway.put(sensor.topic(), wrongCurve), "4.00 unsupported-algorithm");
        expect(gateway.put(sensor.topic(), new TestSensor().cose(sensor.topic(), new byte[1], 9000, 8)), "RST");
        expect(
                gateway.put(sensor.topic(), new TestSensor().cose(sensor.topic(), new byte[1], 2, 8)),
                "4.01 bad-signature");
    }

    @Test
    void aReadingCannotBeMovedOrSentBare() {
        TestSensor sensor = gateway.enroll(new TestSensor(), "/rd", "</temp>,</rh>");
        byte[] good = sensor.cose(sensor.topic(), TestSensor.senml(1));
        expect(gateway.put(sensor.topic("/rh"), good), "4.01 bad-signature");
        expect(gateway.put("/s/" + sensor.handle + "/1", good), "4.01 bad-signature");
        expect(gateway.put(gateway.enroll().topic(), good), "4.01 bad-signature");
        expect(gateway.put(sensor.topic() + "?a=b", good), "4.00 malformed");
        expect(gateway.coap().request(Code.POST, sensor.topic(), 18, good), "4.05 method-not-allowed");
        expect(gateway.coap().request(Code.DELETE, sensor.topic()), "4.05 method-not-allowed");
        expect(gateway.coap().request(Code.PUT, sensor.topic(), -1, TestSensor.senml(1)), "4.01 signature-required");
        for (String path : List.of("/2", "/00", "/-1", "", "/0/0")) {
            expect(gateway.put("/s/" + sensor.handle + path, good), "4.04 unknown-topic");
        }
        assertThat(gateway.history(sensor.identity)).isEmpty();
    }

    @Test
    void anAlteredCopyOfTheLastEcdsaMessageIsARepeat() throws Refusal {
        TestSensor sensor = gateway.enroll(new TestSensor(Curve.P256), "/rd", TestGateway.TEMPERATURE);
        byte[] original = sensor.cose(sensor.topic(), TestSensor.senml(1));
        expect(gateway.put(sensor.topic(), original), "2.01");

        Sign1 parts = Sign1.decode(original);
        BigInteger flipped =
                CustomNamedCurves.getByName("secp256r1").getN().subtract(new BigInteger(1, parts.signature(), 32, 32));
        System.arraycopy(BigIntegers.asUnsignedByteArray(32, flipped), 0, parts.signature(), 32, 32);
        expect(gateway.put(sensor.topic(), parts.encode(true)), "2.04");
        expect(gateway.put(sensor.topic(), Sign1.decode(original).encode(false)), "2.04");
        assertThat(gateway.history(sensor.identity)).hasSize(1);
    }

    @Test
    void aSensorMayWakeOnAnyPort() {
        TestSensor sensor = gateway.enroll();
        for (int wake = 0; wake < 3; wake++) {
            assertThat(gateway.newClient()
                            .request(Code.PUT, sensor.topic(), 18, sensor.cose(sensor.topic(), TestSensor.senml(wake)))
                            .code())
                    .startsWith("2.0");
        }
        assertThat(gateway.sequences(sensor.identity)).containsExactly(2L, 3L, 4L);
    }

    @Test
    void timesAndNumbersSurviveStorage() {
        TestSensor sensor = gateway.enroll();
        expect(gateway.publish(sensor, "/temp", """
                [{"bn":"a:"},{"n":"now","v":0},{"n":"ago","t":-90,"v":2.15E1},{"n":"old","t":268435456,"vb":false},
                 {"bt":1760000000.125,"n":"exact","t":0.25,"vs":"=1+1"}]""".getBytes(UTF_8)), "2.01");
        gateway.restart();

        JsonNode item = gateway.history(sensor.identity).get(0);
        double arrival = Instant.parse(item.get("receivedAt").asText()).toEpochMilli() / 1000.0;
        assertThat(item.get("topic").asText()).isEqualTo(sensor.topic());
        assertThat(item.get("records"))
                .isEqualTo(gateway.coap().get(sensor.topic()).json());
        assertThat(item.get("records").findValuesAsText("n")).containsExactly("a:old", "a:exact", "a:ago", "a:now");
        assertThat(item.get("records").findValues("t"))
                .extracting(JsonNode::asDouble)
                .containsExactly(268435456.0, 1760000000.375, arrival - 90, arrival);
        assertThat(item.get("records").findValues("v"))
                .extracting(JsonNode::asDouble)
                .containsExactly(21.5, 0.0);
    }

    @Test
    void nonConfirmableRequestsAreAnsweredAsTheContractSays() {
        TestSensor sensor = gateway.enroll();
        RawClient client = gateway.newClient();
        String shortPath = "/s/" + sensor.handle + "/0";
        client.send(nonConfirmable(client, shortPath, sensor.cose(sensor.topic(), TestSensor.senml(1))));
        client.send(nonConfirmable(client, shortPath, new byte[] {1}));
        client.send(nonConfirmable(client, sensor.topic(), sensor.cose(sensor.topic(), TestSensor.senml(1), 9000, 8)));
        Request onlyErrors = nonConfirmable(client, sensor.topic(), sensor.cose(sensor.topic(), TestSensor.senml(2)));
        onlyErrors.getOptions().setNoResponse(NoResponseOption.SUPPRESS_SUCCESS);
        client.send(onlyErrors);

        Reply longPath = client.exchange(
                nonConfirmable(client, sensor.topic(), sensor.cose(sensor.topic(), TestSensor.senml(3))));
        expect(longPath, "2.04");
        assertThat(longPath.message().getType()).isEqualTo(CoAP.Type.NON);
        Request asking = nonConfirmable(client, shortPath, sensor.cose(sensor.topic(), TestSensor.senml(4)));
        asking.getOptions().setNoResponse(0);
        expect(client.exchange(asking), "2.04");
        assertThat(client.drain()).isEmpty();
        assertThat(gateway.sequences(sensor.identity)).containsExactly(2L, 3L, 4L, 5L);
    }

    @Test
    void aConfirmableRequestThatWantsNoResponseIsStillAcknowledged() {
        TestSensor sensor = gateway.enroll();
        RawClient client = gateway.newClient();
        Request request =
                client.message(Code.PUT, sensor.topic(), 18, sensor.cose(sensor.topic(), TestSensor.senml(1)));
        request.getOptions().setNoResponse(NoResponseOption.SUPPRESS_ALL);
        client.send(request);

        Reply acknowledgment = client.next();
        assertThat(acknowledgment.code()).isEqualTo("0.00");
        assertThat(acknowledgment.message().getType()).isEqualTo(CoAP.Type.ACK);
        assertThat(gateway.history(sensor.identity)).hasSize(1);
    }

    @Test
    void aBurstIsJudgedInArrivalOrderEvenBehindItsRegistration() {
        TestSensor sensor = new TestSensor();
        gateway.authorize(sensor.identity);
        RawClient client = gateway.newClient();
        List<Request> burst = new ArrayList<>(
                List.of(client.message(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links("</a>,</b>")))));
        for (int i = 0; i < 150; i++) {
            String topic = sensor.topic(i % 2 == 0 ? "/a" : "/b");
            burst.add(nonConfirmable(client, topic, sensor.cose(topic, TestSensor.senml(i))));
        }
        burst.forEach(client::send);

        assertThat(Stream.generate(client::next).limit(burst.size()))
                .allMatch(reply -> reply.code().startsWith("2.0"));
        assertThat(gateway.sequences(sensor.identity))
                .isEqualTo(LongStream.rangeClosed(2, 151).boxed().toList());
    }

    @Test
    void aDroppedTopicKeepsItsHistoryAndTheShortPathFollowsTheNewLinks() {
        TestSensor sensor = gateway.enroll();
        String handle = sensor.handle;
        gateway.publish(sensor, 1);
        gateway.register(sensor, "/rd", "</rh>");

        expect(gateway.coap().get(sensor.topic()), "4.04 unknown-topic");
        expect(gateway.publish(sensor, 2), "4.04 unknown-topic");
        expect(gateway.put("/s/" + handle + "/0", sensor.cose(sensor.topic("/rh"), TestSensor.senml(3))), "2.01");
        assertThat(gateway.history(sensor.identity))
                .extracting(item -> item.get("topic").asText())
                .containsExactly(sensor.topic(), sensor.topic("/rh"));
    }

    @Test
    void whileTheDatabaseRefusesNothingIsAcknowledgedOrLost() throws SQLException {
        TestSensor sensor = gateway.enroll();
        byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(1));
        try (Connection database = DriverManager.getConnection(
                        "jdbc:sqlite:" + gateway.data().resolve("roost.db"));
                Statement statement = database.createStatement()) {
            statement.execute(
                    "CREATE TRIGGER failing BEFORE INSERT ON readings BEGIN SELECT RAISE(ABORT, 'no room'); END");
            Reply refused = gateway.put(sensor.topic(), reading);
            expect(refused, "5.03 overloaded");
            assertThat(refused.options().hasMaxAge()).isTrue();
            assertThat(gateway.http("GET", "/health", null).statusCode()).isEqualTo(503);
            expect(gateway.coap().get(sensor.topic()), "4.04 unknown-topic");
            statement.execute("DROP TRIGGER failing");
        }
        expect(gateway.put(sensor.topic(), reading), "2.01");
        assertThat(gateway.http("GET", "/health", null).statusCode()).isEqualTo(200);
    }
}
