package dev.roost.app.channels;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.ClientExchange;
import dev.roost.channel.coap.EdhocClient;
import dev.roost.channel.coap.InnerBlocks;
import dev.roost.channel.coap.OscoreClient;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Peers;
import dev.roost.channel.oscore.OscoreSecrets;
import dev.roost.channel.oscore.SenderNumbers;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;

/** A client of EDHOC and OSCORE that lets a test hold back, copy and change what it sends. */
public final class OscorePeer implements Peer {
    final OscoreSecrets secrets;

    /** The outer messages of all exchanges after the handshake. */
    public final List<Message> wire = new ArrayList<>();

    private final TestGateway gateway;
    private final TestSensor sensor;
    private final OscoreClient client;
    private RawClient socket;
    private ClientExchange observation;

    public OscorePeer(TestGateway gateway, TestSensor sensor) throws IOException, InterruptedException {
        this.gateway = gateway;
        this.sensor = sensor;
        changePort();
        boolean edwards = sensor.key.curve() == Curve.ED25519;
        Initiator.Settings settings = new Initiator.Settings(
                edwards ? Method.SIGNATURE : Method.STATIC_DH,
                List.of(Party.of(IdentityKey.of(sensor.key), sensor.other)),
                Peers.only(Identity.parse(TestGateway.parseJson(
                                gateway.http("GET", "/api/v1/gateway", null).body())
                        .at(edwards ? "/identities/Ed25519" : "/identities/P-256")
                        .asText())),
                new ConnectionId(new byte[] {1}),
                true);
        try {
            secrets = new EdhocClient(settings, this::transmit).connect().oscore();
        } catch (ChannelFailure e) {
            throw new IOException(e.getMessage(), e);
        }
        client = new OscoreClient(secrets, numbersFrom(0));
        wire.clear();
    }

    static SenderNumbers numbersFrom(long first) {
        return new SenderNumbers(first, 10_000, count -> new CompletableFuture<>());
    }

    public void changePort() {
        socket = gateway.newClient();
    }

    RawClient socket() {
        return socket;
    }

    /** Sends an outer request under a new Message ID. */
    public Response transmit(Request outer) {
        Request numbered = socket.message(outer.getCode(), "/");
        numbered.setOptions(outer.getOptions()).setPayload(outer.getPayload());
        if (outer.getToken() != null) {
            numbered.setToken(outer.getToken());
        }
        Response response = (Response) socket.exchange(numbered).message();
        wire.addAll(List.of(numbered, response));
        return response;
    }

    public ClientExchange protect(Request request) throws ChannelFailure {
        return client.protect(request);
    }

    Reply deliver(ClientExchange held) throws ChannelFailure {
        return new Reply(held.open(transmit(held.outer())));
    }

    @Override
    public TestSensor sensor() {
        return sensor;
    }

    @Override
    public Request message(Code method, String target, int contentFormat, byte[] payload) {
        return socket.message(method, target, contentFormat, payload);
    }

    @Override
    public Reply exchange(Request request) throws Exception {
        OscoreClient.Answered answered = blocks().send(request);
        if (request.isObserve()) {
            observation = answered.exchange();
        }
        return new Reply(answered.response());
    }

    InnerBlocks blocks() {
        return new InnerBlocks(client, this::transmit, 256, 1 << 20);
    }

    /** An error that is not protected is returned as it is. */
    @Override
    public Reply next() throws ChannelFailure {
        Reply outer = socket.next();
        wire.add(outer.message());
        return outer.options().hasOscore() ? new Reply(observation.open((Response) outer.message())) : outer;
    }

    @Override
    public void close() {
        socket.close();
    }
}
