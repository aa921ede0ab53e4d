package dev.roost.app.cost;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.ChannelOptions;
import dev.roost.channel.coap.EdhocClient;
import dev.roost.channel.coap.OscoreClient;
import dev.roost.channel.edhoc.Framing;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Peers;
import dev.roost.channel.edhoc.Responder;
import dev.roost.channel.edhoc.Session;
import dev.roost.channel.oscore.SenderNumbers;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;

/** Measures EDHOC, with static keys on P-256 that each end knows by their identity, and then one OSCORE request. */
final class OscoreTraffic {
    /** Two bytes of Partial IV, as for most of a session's readings. */
    private static final long SEQUENCE = 256;

    private final Party node = Party.of(IdentityKey.of(SigningKey.generate(Curve.P256)));
    private final Party gateway = Party.of(IdentityKey.of(SigningKey.generate(Curve.P256)));
    private final Responder responder =
            new Responder(List.of(gateway), Peers.only(node.credential()), 64, Clock.systemUTC());
    private final Conversation handshake = new Conversation(new ArrayList<>(), new ArrayList<>());

    private OscoreTraffic() {}

    static Traffic measure(Reading reading) throws InterruptedException {
        try {
            return new OscoreTraffic().run(reading);
        } catch (ChannelFailure | IOException e) {
            throw new IllegalStateException("EDHOC failed in memory", e);
        }
    }

    private Traffic run(Reading reading) throws ChannelFailure, IOException, InterruptedException {
        Initiator.Settings settings = new Initiator.Settings(
                Method.STATIC_DH,
                List.of(node),
                Peers.only(gateway.credential()),
                new ConnectionId(new byte[] {1}),
                false);
        Session session = new EdhocClient(settings, this::exchange).connect();
        AtomicLong unreserved = new AtomicLong(2 * SEQUENCE);
        SenderNumbers numbers =
                new SenderNumbers(SEQUENCE, (int) SEQUENCE, count -> completedFuture(unreserved.getAndAdd(count)));
        Request outer = new OscoreClient(session.oscore(), numbers)
                .protect(CoapBytes.barePut(reading))
                .outer();
        return new Traffic(CoapBytes.alone(outer), handshake);
    }

    private Response exchange(Request request) throws IOException {
        InetAddress source = InetAddress.getLoopbackAddress();
        Response response = new Response(CoAP.ResponseCode.CHANGED);
        try {
            Framing.Posted posted = Framing.parse(request.getPayload());
            response.setPayload(
                    posted instanceof Framing.Next next
                            ? responder
                                    .finish(next.responderId(), next.message(), source)
                                    .message4()
                            : responder.begin(((Framing.First) posted).message1(), source, id -> false));
        } catch (ChannelFailure e) {
            throw new IOException(e);
        }
        response.getOptions().setContentFormat(ChannelOptions.EDHOC_FORMAT);
        handshake.sent().add(CoapBytes.exchanged(request));
        handshake.received().add(CoapBytes.exchanged(response));
        return response;
    }
}
