package dev.roost.channel.coap;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.Samples;
import dev.roost.channel.Sealer;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Peers;
import dev.roost.channel.edhoc.Responder;
import dev.roost.channel.oscore.Contexts;
import dev.roost.channel.oscore.SenderNumbers;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.MapBasedOptionRegistry;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.AddressEndpointContext;

/** A gateway's channels with a store that outlives them. Every message goes through its bytes. */
final class Rig {
    final MemoryStore store = new MemoryStore();
    final IdentityKey key = Samples.newKey(Curve.P256);
    final Set<Identity> revoked = new HashSet<>();
    Contexts contexts;
    ChannelServer server;
    Function<Outcome.Opened, Response> resource =
            opened -> response(ResponseCode.CONTENT, opened.context().peer().toString());

    Rig() {
        restart(100);
    }

    /** Loses all that is in memory. */
    void restart(int capacity) {
        contexts = new Contexts(
                store, Sealer.derivedFrom(new byte[1]), peer -> !revoked.contains(peer), capacity, Runnable::run);
        server = new ChannelServer(
                new Responder(List.of(Party.of(key)), Samples.knowing(), 100, Clock.systemUTC()),
                contexts,
                (key, from) -> completedFuture(true),
                StandardOptionRegistry.STANDARD_OPTIONS,
                Runnable::run);
    }

    Initiator.Settings settings(IdentityKey device) {
        return new Initiator.Settings(
                Method.STATIC_DH, List.of(Party.of(device)), Peers.only(key.identity()), Samples.id("01"), true);
    }

    OscoreClient connect(IdentityKey device) throws Exception {
        return new OscoreClient(
                new EdhocClient(settings(device), this::exchange).connect().oscore(), numbersFrom(0));
    }

    Outcome deliver(Request sent) {
        Request request = wire(sent);
        return (ChannelServer.isProtected(request)
                        ? server.open(request)
                        : server.handshake(request.getPayload(), new InetSocketAddress(Samples.HERE, 1)))
                .join();
    }

    Response exchange(Request request) {
        Outcome outcome = deliver(request);
        if (outcome instanceof Outcome.Opened opened) {
            try {
                return wire(opened.protect(resource.apply(opened)));
            } catch (ChannelFailure e) {
                throw new AssertionError(e);
            }
        }
        return wire(
                outcome instanceof Outcome.Refused refused
                        ? refused.response()
                        : ((Outcome.Answered) outcome).response());
    }

    Response assertRefused(Fault fault, Request request) {
        Outcome outcome = deliver(request);
        assertThat(outcome)
                .isInstanceOfSatisfying(
                        Outcome.Refused.class,
                        refused -> assertThat(refused.failure().fault()).isEqualTo(fault));
        return wire(((Outcome.Refused) outcome).response());
    }

    static SenderNumbers numbersFrom(long first) {
        AtomicLong unreserved = new AtomicLong(first + 16);
        return new SenderNumbers(first, 16, count -> completedFuture(unreserved.getAndAdd(count)));
    }

    static Response response(ResponseCode code, String payload) {
        Response response = new Response(code);
        response.setPayload(payload);
        return response;
    }

    static byte[] bytes(Message message) {
        message.setBytes(null);
        message.setType(message.getType() == null ? CoAP.Type.NON : message.getType());
        message.setMID(message.hasMID() ? message.getMID() : 1);
        message.setToken(message.getToken() == null ? new byte[] {7} : message.getTokenBytes());
        return new UdpDataSerializer().getByteArray(message);
    }

    static Message parse(byte[] bytes) {
        Message message = new UdpDataParser(
                        true, new MapBasedOptionRegistry(StandardOptionRegistry.STANDARD_OPTIONS, ChannelOptions.EDHOC))
                .parseMessage(bytes);
        return message.setSourceContext(new AddressEndpointContext(Samples.HERE, 5683));
    }

    static Request wire(Request request) {
        return (Request) parse(bytes(request));
    }

    static Response wire(Response response) {
        return (Response) parse(bytes(response));
    }
}
