package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.network.Exchange;
import org.eclipse.californium.core.network.KeyMID;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.junit.jupiter.api.Test;

class BoundedDeduplicatorTest {
    private final BoundedDeduplicator deduplicator = new BoundedDeduplicator(request -> request.getCode() == Code.POST);

    private Exchange arrive(Code method, int port, String payload) {
        Request request = new Request(method, CoAP.Type.CON);
        request.setMID(7);
        request.setToken(Token.EMPTY);
        request.setPayload(payload);
        request.setBytes(new UdpDataSerializer().getByteArray(request));
        InetSocketAddress peer = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return deduplicator.findPrevious(
                new KeyMID(7, peer), new Exchange(request, peer, Exchange.Origin.REMOTE, null));
    }

    @Test
    void onlyTheSameBytesAreADuplicate() {
        assertThat(arrive(Code.POST, 1, "a")).isNull();
        assertThat(arrive(Code.POST, 1, "a")).isNotNull();
        assertThat(arrive(Code.POST, 1, "b")).isNull();
        assertThat(arrive(Code.POST, 2, "b")).isNull();
    }

    @Test
    void harmlessRequestsAreNotKept() {
        assertThat(arrive(Code.PUT, 1, "a")).isNull();
        assertThat(deduplicator.isEmpty()).isTrue();
    }

    @Test
    void itStaysBoundedAndKeepsTheNewest() {
        IntStream.rangeClosed(1, 30_000).forEach(port -> arrive(Code.POST, port, "a"));
        assertThat(deduplicator.size()).isBetween(1000, 6000);
        assertThat(arrive(Code.POST, 30_000, "a")).isNotNull();
    }
}
