package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.dtls.DtlsClient;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.AddressEndpointContext;
import org.eclipse.californium.elements.RawData;
import org.eclipse.californium.scandium.DTLSConnector;
import org.eclipse.californium.scandium.config.DtlsConfig;
import org.eclipse.californium.scandium.config.DtlsConnectorConfig;
import org.eclipse.californium.scandium.dtls.DTLSSession;
import org.eclipse.californium.scandium.dtls.Handshaker;
import org.eclipse.californium.scandium.dtls.SessionAdapter;
import org.eclipse.californium.scandium.dtls.pskstore.AdvancedSinglePskStore;

/** CoAP by hand over Scandium, so that nothing is retransmitted or repaired unseen. */
final class DtlsPeer implements Peer {
    private static final int PATIENCE_SECONDS = 20;

    final DTLSSession session;
    private final BlockingQueue<Message> received = new LinkedBlockingQueue<>();
    private final TestSensor sensor;
    private final RawClient messages;
    private final InetSocketAddress address;
    private final DTLSConnector connector;

    DtlsPeer(TestGateway gateway, TestSensor sensor) throws IOException {
        this(gateway, sensor, withKey(sensor), gateway.coapsPort());
    }

    DtlsPeer(TestGateway gateway, TestSensor sensor, DtlsConnectorConfig.Builder config, int port) throws IOException {
        this.sensor = sensor;
        messages = gateway.newClient();
        address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        CompletableFuture<Void> handshake = new CompletableFuture<>();
        connector = new DTLSConnector(config.setAddress(new InetSocketAddress(address.getAddress(), 0))
                .setSessionListener(new SessionAdapter() {
                    @Override
                    public void handshakeCompleted(Handshaker handshaker) {
                        handshake.complete(null);
                    }

                    @Override
                    public void handshakeFailed(Handshaker handshaker, Throwable error) {
                        handshake.completeExceptionally(error);
                    }
                })
                .build());
        connector.setRawDataReceiver(data -> received.add(new UdpDataParser().parseMessage(data.getBytes())));
        connector.start();
        // A stray acknowledgment starts the handshake, and gets no answer.
        acknowledge(0);
        try {
            handshake.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            connector.destroy();
            throw new IOException(e.getCause().getMessage(), e);
        }
        session = connector.getSessionByAddress(address);
    }

    static DtlsConnectorConfig.Builder withKey(TestSensor sensor) {
        return DtlsClient.with(IdentityKey.of(sensor.key), gateway -> {});
    }

    /** It gives up soon, since a wrong key gets no answer. */
    static DtlsConnectorConfig.Builder withPreSharedKey(String name, String key) {
        return DtlsConnectorConfig.builder(DtlsClient.configuration())
                .set(DtlsConfig.DTLS_RETRANSMISSION_TIMEOUT, 500, TimeUnit.MILLISECONDS)
                .set(DtlsConfig.DTLS_MAX_RETRANSMISSIONS, 2)
                .setAdvancedPskStore(new AdvancedSinglePskStore(name, key.getBytes(US_ASCII)));
    }

    static String issueKey(TestGateway gateway, Identity identity) {
        return TestGateway.parseJson(gateway.http("POST", "/api/v1/pre-shared-keys/" + identity, null)
                        .body())
                .get("key")
                .asText();
    }

    @Override
    public TestSensor sensor() {
        return sensor;
    }

    @Override
    public Request message(Code method, String target, int contentFormat, byte[] payload) {
        return messages.message(method, target, contentFormat, payload);
    }

    void send(Message message) {
        connector.send(RawData.outbound(
                new UdpDataSerializer().getByteArray(message), new AddressEndpointContext(address), null, false));
    }

    /** Whether the gateway still has the session. */
    boolean isAnswered() throws InterruptedException {
        send(message(Code.GET, "/.well-known/core", -1, new byte[0]));
        return received.poll(300, TimeUnit.MILLISECONDS) != null;
    }

    @Override
    public Reply exchange(Request request) throws InterruptedException {
        send(request);
        Reply reply = next();
        assertThat(reply.message().getToken()).isEqualTo(request.getToken());
        return reply;
    }

    @Override
    public Reply next() throws InterruptedException {
        Message message = received.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        assertThat(message).as("a message over DTLS").isNotNull();
        if (message.isConfirmable()) {
            acknowledge(message.getMID());
        }
        return new Reply(message);
    }

    private void acknowledge(int messageId) {
        send(new EmptyMessage(CoAP.Type.ACK).setMID(messageId).setToken(Token.EMPTY));
    }

    void sayGoodbye() {
        connector.close(address);
    }

    @Override
    public void close() {
        connector.destroy();
    }
}
