package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Protection;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;

/** The other end of a channel, on a real socket. */
public interface Peer extends AutoCloseable {
    /** Shakes hands, and throws an IOException if that fails. */
    static Peer over(Protection channel, TestGateway gateway, TestSensor sensor) throws Exception {
        return channel == Protection.DTLS ? new DtlsPeer(gateway, sensor) : new OscorePeer(gateway, sensor);
    }

    /** A new device that is authorized, and has registered /temp with no signature. */
    static Peer device(Protection channel, TestGateway gateway) throws Exception {
        TestSensor sensor = new TestSensor();
        gateway.authorize(sensor.identity);
        Peer peer = over(channel, gateway, sensor);
        Reply registered = peer.register("/rd", TestGateway.TEMPERATURE);
        assertThat(registered.outcome()).isEqualTo("2.01");
        sensor.handle = registered.options().getLocationPath().get(1);
        return peer;
    }

    /** A new application, with the rights as JSON members. */
    static Peer application(Protection channel, TestGateway gateway, String rights) throws Exception {
        TestSensor key = new TestSensor(Curve.P256);
        assertThat(grant(gateway, key.identity, rights)).isEqualTo(201);
        return over(channel, gateway, key);
    }

    static int grant(TestGateway gateway, Identity identity, String rights) {
        return gateway.http("POST", "/api/v1/applications", "{\"identity\":\"" + identity + "\"," + rights + "}")
                .statusCode();
    }

    TestSensor sensor();

    Request message(Code method, String target, int contentFormat, byte[] payload);

    Reply exchange(Request request) throws Exception;

    /** The next notification. */
    Reply next() throws Exception;

    @Override
    void close();

    default Identity identity() {
        return sensor().identity;
    }

    default Reply request(Code method, String target, int contentFormat, byte[] payload) throws Exception {
        return exchange(message(method, target, contentFormat, payload));
    }

    default Reply request(Code method, String target) throws Exception {
        return request(method, target, -1, new byte[0]);
    }

    default Reply observe(String target) throws Exception {
        return exchange(message(Code.GET, target, -1, new byte[0]).setObserve());
    }

    default Reply register(String target, String links) throws Exception {
        return request(Code.POST, target, 40, links.getBytes(UTF_8));
    }

    default Request reading(double value) {
        return message(Code.PUT, sensor().topic(), 110, TestSensor.senml(value));
    }

    default Reply publish(double value) throws Exception {
        return exchange(reading(value));
    }
}
