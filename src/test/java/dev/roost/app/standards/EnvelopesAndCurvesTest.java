package dev.roost.app.standards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EnvelopesAndCurvesTest extends WithUnsignedClient {
    enum Form {
        COSE(18),
        COMPACT_JWS(0),
        FLATTENED_JWS(50),
        JSS(50);

        final int format;

        Form(int format) {
            this.format = format;
        }
    }

    @Override
    protected String[] flags() {
        return new String[] {"--allow-weak-curves", "--enrollment=open"};
    }

    static Stream<Arguments> combinations() {
        return Arrays.stream(Curve.values())
                .flatMap(curve -> Arrays.stream(Form.values())
                        .filter(form ->
                                form == Form.COSE || curve.joseAlgorithm().isPresent())
                        .map(form -> Arguments.of(curve, form)));
    }

    private static byte[] seal(TestSensor sensor, Form form, String target, byte[] payload) {
        return form == Form.COSE
                ? sensor.cose(target, payload)
                : JwsEnvelope.seal(sensor.key, sensor.next(target), payload, form != Form.COMPACT_JWS);
    }

    private static byte[] reading(TestSensor sensor, Form form) {
        return form == Form.JSS
                ? JssEnvelope.seal(sensor.key, sensor.next(sensor.topic()), Map.of("t", 21.5))
                : seal(sensor, form, sensor.topic(), TestSensor.senml(21.5));
    }

    @ParameterizedTest
    @MethodSource("combinations")
    void aSensorRegistersAndPublishesAndAnApplicationChecksTheOriginal(Curve curve, Form form) throws Refusal {
        TestSensor sensor = new TestSensor(curve);
        // JSS is for readings only, so such a sensor registers with a flattened JWS.
        Reply answer =
                client.request(Code.POST, "/rd", form.format, seal(sensor, form, "/rd", sensor.links("</temp>")));
        assertThat(answer.outcome()).isEqualTo("2.01");
        assertThat(answer.options().getContentFormat()).isEqualTo(18);

        byte[] message = reading(sensor, form);
        assertThat(client.request(Code.PUT, sensor.topic(), form.format, message)
                        .outcome())
                .isEqualTo("2.01");
        assertThat(client.request(Code.PUT, sensor.topic(), -1, message).outcome())
                .isEqualTo("2.04");
        byte[] damaged = reading(sensor, form);
        int inSignature = damaged.length - 10;
        damaged[inSignature] = (byte) (damaged[inSignature] == 'A' ? 'B' : 'A');
        assertThat(client.request(Code.PUT, sensor.topic(), form.format, damaged)
                        .outcome())
                .isEqualTo("4.01 bad-signature");
        assertThat(gateway.sequences(sensor.identity)).containsExactly(2L);

        assertThat(client.get(sensor.topic()).value()).isEqualTo(21.5);
        assertThat(client.get(sensor.topic(), 110).value()).isEqualTo(21.5);
        assertThat(client.get(sensor.topic(), 112).cbor().get(0).get(2).AsDoubleValue())
                .isEqualTo(21.5);
        for (int accept : new int[] {18, 0, 50, 60}) {
            assertThat(client.get(sensor.topic(), accept).code()).isEqualTo(accept == form.format ? "2.05" : "4.06");
        }
        byte[] original = client.get(sensor.topic(), form.format).payload();
        if (form != Form.COSE) {
            assertThat(original).isEqualTo(message);
        }
        String pk = client.get("/rd-lookup/res?ep=" + sensor.identity)
                .links()
                .get(0)
                .attribute("pk")
                .orElseThrow();
        Topic topic = Topic.of(DeviceKey.fromLookup(sensor.identity, pk, null), "/temp");
        assertThat(Verifier.create().allowingWeakCurves().verifyForwarded(topic, original, form.format, Counter.START))
                .isInstanceOfSatisfying(
                        VerifiedReading.class,
                        verified -> assertThat(verified.sequence()).isEqualTo(2));
    }

    @Test
    void theSmallCurvesNeedTheirFlag(@TempDir Path folder) {
        try (TestGateway strict = TestGateway.in(folder, "--enrollment=open")) {
            for (Curve curve : Curve.values()) {
                assertThat(strict.register(new TestSensor(curve)).outcome())
                        .isEqualTo(curve.isWeak() ? "4.00 unsupported-algorithm" : "2.01");
            }
        }
    }
}
