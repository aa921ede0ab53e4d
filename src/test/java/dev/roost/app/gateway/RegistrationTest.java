package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SigningKey;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistrationTest extends WithGateway {
    private Reply post(String target, byte[] envelope) {
        return gateway.coap().request(Code.POST, target, 18, envelope);
    }

    private Reply lookup(String kind, TestSensor sensor) {
        return gateway.coap().get("/rd-lookup/" + kind + "?ep=" + sensor.identity);
    }

    private TestSensor authorized(TestSensor sensor) {
        gateway.authorize(sensor.identity);
        return sensor;
    }

    @Test
    void aStrangerIsPendingThenAdmittedThenShutOut() {
        TestSensor sensor = new TestSensor();
        expect(gateway.register(sensor), "4.03 not-authorized");
        assertThat(gateway.device(sensor.identity).get("state").asText()).isEqualTo("pending");
        assertThat(gateway.authorize(sensor.identity)).isEqualTo(200);
        assertThat(gateway.device(sensor.identity).get("state").asText()).isEqualTo("authorized");
        expect(gateway.register(sensor), "2.01");
        assertThat(gateway.device(sensor.identity).get("state").asText()).isEqualTo("active");

        gateway.revoke(sensor.identity);
        expect(gateway.register(sensor), "4.03 revoked");
        assertThat(lookup("ep", sensor).links()).isEmpty();
        gateway.authorize(sensor.identity);
        assertThat(lookup("ep", sensor).links()).hasSize(1);
    }

    @Test
    void aForgedRegistrationIsNotEvenPending() {
        TestSensor victim = new TestSensor();
        byte[] forged = CoseEnvelope.seal(new TestSensor().key, victim.next("/rd"), victim.links("</a>"), 8, true);
        expect(post("/rd", forged), "4.01 bad-signature");
        assertThat(gateway.device(victim.identity).get("status").asInt()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource({"ED25519,-8,-8", "ED25519,-19,-19", "P256,-7,-7", "P256,-9,-9", "P384,-51,-7"})
    void theAnswerIsSignedByTheGatewaysKeyForThatCurve(Curve curve, int algorithm, int answerAlgorithm) throws Refusal {
        TestSensor sensor = authorized(new TestSensor(curve));
        Sign1 request = Sign1.sign(
                sensor.key,
                algorithm,
                CBORObject.NewMap().Add(6, new byte[] {1}),
                sensor.next("/rd").externalData(),
                sensor.links("</a>"));
        Reply reply = post("/rd", request.encode(false));

        RegistrationAnswer answer =
                RegistrationAnswer.open(reply.payload(), new Binding(sensor.identity, reply.location(), 1));
        assertThat(reply.location()).matches("/rd/[0-9A-Za-z]{1,4}");
        assertThat(reply.options().getContentFormat()).isEqualTo(18);
        assertThat(reply.cbor().HasOneTag(18)).isTrue();
        assertThat(Sign1.decode(reply.payload()).hasAlgorithm(answerAlgorithm)).isTrue();
        assertThat(answer.gatewayIdentity())
                .isEqualTo(
                        curve == Curve.ED25519
                                ? gateway.gateway().ed25519Identity()
                                : gateway.gateway().p256Identity());
        assertThat(answer.time()).isCloseTo(gateway.clock.instant(), within(1, ChronoUnit.MINUTES));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "</a>;name=x",
                "</a>;LOCATION=x",
                "</a>;name*=utf-8''x",
                "</a>;ep=x",
                "</a>;d=x",
                "</a>;base=x",
                "</a>;anchor=\"/b\"",
                "</a>;roost-x",
                "</a>;PK-y=1",
                "</a>;jss.z=1",
                "</a>,</a>",
                "<a>",
                "</>",
                "</a/>",
                "</.a>",
                "</a/b/c/d/e>",
                "</a?b>",
                "</a%20b>",
                "<coap://x/a>",
                "</aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa>",
                "</x>;</y>",
                "</a>;pk=\"AAAA\",</b>",
                "</a>;kit=\"\"",
                "</a>;kit=\"AAAA\""
            })
    void linksThatCouldPoseOrAreNotTopicsAreMalformed(String document) {
        TestSensor sensor = authorized(new TestSensor());
        expect(gateway.register(sensor, "/rd", document), "4.00 malformed");
        assertThat(gateway.device(sensor.identity).get("sequence").asLong()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name=x",
                "Location=x",
                "base=coap://x",
                "pk=x",
                "KIT=x",
                "pk-other=x",
                "roost-x=1",
                "ep=other",
                "lt=abc",
                "lt=0",
                "lt=4294967296",
                "lt=1&lt=2",
                "a\"b=c"
            })
    void aBadQueryIsMalformedAndTheFirstRegistrationStays(String query) {
        TestSensor sensor = gateway.enroll();
        expect(gateway.register(sensor, "/rd?" + query, "</other>"), "4.00 malformed");
        assertThat(lookup("res", sensor).targets()).containsExactly(gateway.coapUri() + sensor.topic());
    }

    @Test
    void anOptionCannotBeSplitOrJoinedUnderOneSignature() {
        TestSensor sensor = authorized(new TestSensor());
        Request request =
                gateway.coap().message(Code.POST, "/rd", 18, sensor.cose("/rd?et=a&lt=5", sensor.links("</a>")));
        request.getOptions().addUriQuery("et=a&lt=5");
        expect(gateway.coap().exchange(request), "4.00 malformed");
    }

    @Test
    void sixtyFourLinksFitAndSixtyFiveDoNot() {
        TestSensor sensor = authorized(new TestSensor());
        String links = IntStream.range(0, 64)
                .mapToObj(i -> "</topic" + i + ">;title=\"" + "x".repeat(100) + "\"")
                .collect(Collectors.joining(","));
        expect(gateway.register(sensor, "/rd", links), "2.01");
        expect(gateway.register(sensor, "/rd", links + ",</more>"), "4.13 too-large");
        assertThat(lookup("res", sensor).links()).hasSize(64);
    }

    @Test
    void aRepeatGetsTheWholeAnswerAndLengthensNothing() throws Refusal {
        TestSensor sensor = authorized(new TestSensor());
        byte[] registration = sensor.cose("/rd?lt=60", sensor.links("</a>"));
        String location = post("/rd?lt=60", registration).location();
        gateway.clock.advance(Duration.ofSeconds(61));

        Reply repeat = post("/rd?lt=60", registration);
        assertThat(repeat.location()).isEqualTo(location);
        assertThat(RegistrationAnswer.open(repeat.payload(), new Binding(sensor.identity, location, 1))
                        .gatewayIdentity())
                .isEqualTo(gateway.gateway().ed25519Identity());
        assertThat(lookup("ep", sensor).links()).isEmpty();
        expect(post("/rd", sensor.cose("/rd", sensor.links("</b>"), 1, 8)), "4.01 replay");
    }

    @Test
    void aSensorThatLostItsFlashIsRefusedAndTheOperatorSeesTheNumberExpected() {
        TestSensor sensor = new TestSensor();
        sensor.sequence = 499;
        gateway.enroll(sensor, "/rd", TestGateway.TEMPERATURE);
        sensor.sequence = 0;

        expect(gateway.register(sensor), "4.01 replay");
        JsonNode refusal = gateway.device(sensor.identity).get("lastRefusal");
        assertThat(refusal.get("reason").asText()).isEqualTo("replay");
        assertThat(refusal.get("explanation").asText()).contains("above 500");
    }

    @Test
    void aKeyBelongsToOneIdentity() {
        TestSensor first = gateway.enroll();
        TestSensor twin = authorized(new TestSensor(first.key, new byte[] {1}));
        expect(gateway.register(twin), "4.03 not-authorized");
        gateway.revoke(first.identity);
        expect(gateway.register(twin), "4.03 revoked");
    }

    @Test
    void revokingAPendingDeviceAlsoShutsOutItsKey() {
        TestSensor pending = new TestSensor();
        gateway.register(pending);
        assertThat(gateway.revoke(pending.identity)).isEqualTo(200);
        expect(gateway.register(new TestSensor(pending.key, new byte[] {1})), "4.03 revoked");
    }

    @Test
    void lookupsShowTheKeyTheOperatorsWordsAndTheGatewaysFormats() {
        TestSensor sensor = new TestSensor(SigningKey.generate(Curve.P256), "lot 7".getBytes(UTF_8));
        gateway.enroll(
                sensor,
                "/rd?d=barn&et=probe",
                "</soil>;rt=farm.soil-moisture;if=core.s;ct=60,</a.b>;title=\"north, wall; \\\"B\\\"\";obs");
        gateway.http(
                "POST",
                "/api/v1/devices",
                "{\"identity\":\"" + sensor.identity + "\",\"name\":\"a\\\";pk=\\\"x\",\"location\":\"Küche\"}");

        String keys = ";pk=\"" + sensor.pk() + "\";pk-other=\"bG90IDc\"";
        String served = ";ct=\"110 112 18 0 50\";obs" + keys;
        assertThat(lookup("res", sensor).text())
                .isEqualTo("<" + gateway.coapUri() + sensor.topic("/soil") + ">;rt=\"farm.soil-moisture\";if=\"core.s\""
                        + served + ",<" + gateway.coapUri() + sensor.topic("/a.b")
                        + ">;title=\"north, wall; \\\"B\\\"\"" + served);
        assertThat(gateway.coap().get("/rd-lookup/ep?location=Küche&pk=*").text())
                .isEqualTo("</rd/" + sensor.handle + ">;ep=\"" + sensor.identity + "\";base=\"" + gateway.coapUri()
                        + "\"" + keys
                        + ";name=\"a\\\";pk=\\\"x\";location=\"Küche\";d=\"barn\";et=\"probe\";rt=\"core.rd-ep\"");
        assertThat(gateway.coap().get("/rd-lookup/res?rt=farm").links()).isEmpty();
        assertThat(gateway.coap()
                        .get("/rd-lookup/res?rt=farm.soil*&d=barn&count=1")
                        .links())
                .hasSize(1);
    }

    @Test
    void eachReadingRestartsTheLifetimeAndRevivesAnExpiredRegistration() {
        TestSensor sensor = gateway.enroll(new TestSensor(), "/rd?lt=100", TestGateway.TEMPERATURE);
        gateway.clock.advance(Duration.ofSeconds(70));
        gateway.publish(sensor, 1);
        gateway.clock.advance(Duration.ofSeconds(70));
        gateway.restart();
        assertThat(lookup("ep", sensor).links()).hasSize(1);

        gateway.clock.advance(Duration.ofSeconds(31));
        assertThat(lookup("res", sensor).links()).isEmpty();
        expect(gateway.coap().get(sensor.topic()), "2.05");
        gateway.publish(sensor, 2);
        assertThat(lookup("ep", sensor).links()).hasSize(1);
    }

    @Test
    void onlyTheDeviceChangesItsRegistration() {
        TestSensor sensor = gateway.enroll();
        expect(gateway.coap().request(Code.DELETE, "/rd/" + sensor.handle), "4.01 signature-required");
        expect(gateway.coap().request(Code.POST, "/rd/" + sensor.handle + "?lt=1"), "4.01 signature-required");
        expect(
                gateway.coap().request(Code.PUT, "/rd", 18, sensor.cose("/rd", sensor.links("</a>"))),
                "4.05 method-not-allowed");
        expect(gateway.coap().request(Code.POST, "/rd", -1, sensor.links("</a>")), "4.01 signature-required");
        assertThat(lookup("res", sensor).links()).hasSize(1);
    }
}
