package dev.roost.app.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;

class RefusalApiTest extends WithGateway {
    private List<String> refusalsOf(TestSensor sensor) {
        return new Api(gateway).rows("/refusals?identity=" + sensor.identity, "reason", "count");
    }

    @Test
    void refusalsOnEveryPathAreCountedUnderTheirDeviceNewestFirst() {
        TestSensor sensor = gateway.enroll();
        byte[] forged = sensor.cose(sensor.topic(), TestSensor.senml(1));
        forged[forged.length - 1] ^= 1;
        expect(gateway.put(sensor.topic(), forged), "4.01 bad-signature");
        expect(gateway.put("/s/" + sensor.handle + "/0", forged), "4.01 bad-signature");
        expect(gateway.coap().request(Code.POST, sensor.topic("/_ask"), 18, forged), "4.01 bad-signature");
        expect(gateway.publish(sensor, "/other", TestSensor.senml(1)), "4.04 unknown-topic");

        assertThat(refusalsOf(sensor)).containsExactly("unknown-topic|1", "bad-signature|3");
        JsonNode newest = new Api(gateway).get("/refusals?limit=1").at("/items/0");
        assertThat(newest.get("identity").asText()).isEqualTo(sensor.identity.toString());
        assertThat(newest.get("peer").asText()).matches("127\\.0\\.0\\.1:\\d+");
        assertThat(newest.get("explanation"))
                .isEqualTo(gateway.device(sensor.identity).at("/lastRefusal/explanation"));
    }

    @Test
    void aStrangersRefusalIsShownUntilItIsAuthorized() {
        TestSensor sensor = new TestSensor();
        expect(gateway.register(sensor), "4.03 not-authorized");
        assertThat(refusalsOf(sensor)).containsExactly("not-authorized|1");

        gateway.authorize(sensor.identity);
        assertThat(refusalsOf(sensor)).isEmpty();
    }

    @Test
    void aMessageThatNamesNoDeviceIsListedWithoutAnIdentity() {
        expect(gateway.coap().request(Code.POST, "/rd", 18, new byte[] {(byte) 0xd2}), "4.00 malformed");
        assertThat(new Api(gateway).rows("/refusals?limit=1", "identity", "reason"))
                .containsExactly("null|malformed");
    }
}
