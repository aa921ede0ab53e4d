package dev.roost.app.radio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.IdentityKey;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.Exchange;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.radio.node.Negotiation;
import dev.roost.radio.node.NodeLink;
import dev.roost.radio.node.SimulatedRadio;
import dev.roost.verifier.internal.CoseEnvelope;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** An authorized sensor that reaches a gateway only by radio, and keeps every ZEP datagram of its link. */
final class TestNode implements AutoCloseable {
    final TestSensor sensor = new TestSensor();
    final List<byte[]> capture = new ArrayList<>();
    final SimulatedRadio air;
    final NodeLink link;
    private final TestGateway gateway;

    TestNode(TestGateway gateway, int radioPort, SecurityLevel level) throws Exception {
        this.gateway = gateway;
        gateway.authorize(sensor.identity);
        air = new SimulatedRadio(new InetSocketAddress(InetAddress.getLoopbackAddress(), radioPort), capture::add);
        NodeCredentials node = NodeCredentials.of(IdentityKey.of(sensor.key), Exchange.Family.ECDH, level);
        link = new Negotiation(air, node, MacAddress.DEFAULT_PAN).run(ignored -> {});
        capture.clear();
    }

    void register() throws Exception {
        Reply reply = request(gateway.coap()
                .message(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links(TestGateway.TEMPERATURE))));
        assertThat(reply.outcome()).isEqualTo("2.01");
        sensor.handle = reply.options().getLocationPath().get(1);
    }

    /** The frames of the protocol's smallest reading: 21.5, non-confirmable, on the short path. */
    List<byte[]> smallestReading() throws Dropped {
        byte[] envelope = CoseEnvelope.seal(
                sensor.key, sensor.next(sensor.topic()), HexFormat.of().parseHex("81a200617402f94d60"), 1, false);
        Request request = new Request(Code.PUT, CoAP.Type.NON);
        request.setMID(0xffff)
                .setToken(new byte[0])
                .setPayload(envelope)
                .getOptions()
                .setUriPath("s/" + sensor.handle + "/0");
        return link.protect(new UdpDataSerializer().getByteArray(request));
    }

    Reply request(Request request) throws Exception {
        air.send(link.protect(new UdpDataSerializer().getByteArray(request)));
        Optional<byte[]> answer = Optional.empty();
        while (answer.isEmpty()) {
            answer = link.open(air.receive(Duration.ofSeconds(20)).orElseThrow());
        }
        return new Reply(new UdpDataParser().parseMessage(answer.get()));
    }

    @Override
    public void close() {
        air.close();
    }
}
