package dev.roost.coap;

import static org.awaitility.Awaitility.await;

import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.AddressEndpointContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointsTest {
    private static final int PATIENCE_MILLIS = 10_000;
    private static final CoapSettings SETTINGS =
            new CoapSettings(Optional.empty(), 0, 0, Optional.empty(), false, 1, List.of(), Duration.ofSeconds(2));

    @ParameterizedTest
    @ValueSource(ints = {0, 64_999, 65_000, 65_535})
    void everyMessageIdCanBeAcknowledged(int id) throws Exception {
        CoapEndpoint endpoint = new CoapEndpoint.Builder()
                .setConfiguration(Endpoints.configuration(SETTINGS))
                .setInetSocketAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .build();
        try (DatagramSocket peer = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            peer.setSoTimeout(PATIENCE_MILLIS);
            endpoint.start();
            Request request = Request.newGet();
            request.setMID(id);
            request.setDestinationContext(new AddressEndpointContext((InetSocketAddress) peer.getLocalSocketAddress()));

            endpoint.sendRequest(request);
            DatagramPacket packet = new DatagramPacket(new byte[64], 64);
            peer.receive(packet);
            packet.setData(new byte[] {0x60, 0, (byte) (id >> 8), (byte) id});
            peer.send(packet);

            await().until(request::isAcknowledged);
        } finally {
            endpoint.destroy();
        }
    }
}
