package dev.roost.coap;

import static dev.roost.fuzz.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.Ticker;
import com.google.common.reflect.Reflection;
import dev.roost.fuzz.Parser;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.Endpoint;
import org.eclipse.californium.core.network.Exchange;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.UdpEndpointContext;
import org.eclipse.californium.elements.config.Configuration;

/** Block-wise transfers. */
public final class BlockParsers {
    private static final InetSocketAddress PEER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 5683);
    private static final Endpoint NOWHERE = Reflection.newProxy(Endpoint.class, (proxy, method, arguments) -> null);
    private static final Tunnel NO_TUNNEL = Reflection.newProxy(Tunnel.class, (proxy, method, arguments) -> List.of());
    private static final Answer LARGE = Answer.content(ContentFormat.TEXT, new byte[2500]);
    private static final int BODY_LIMIT = 100;
    private static final Resource SMALL_BODIES = new Resource() {
        @Override
        public boolean serves(List<String> path) {
            return true;
        }

        @Override
        public void handle(Call call) throws Refusal {
            assertThat(call.payload()).hasSizeLessThanOrEqualTo(BODY_LIMIT);
            assertThat(call.signedTarget()).startsWith("/");
        }

        @Override
        public int bodyLimit(Call call) {
            return BODY_LIMIT;
        }
    };
    private static final Dispatcher DISPATCHER = new Dispatcher(
            new Service(
                    List.of(),
                    (identity, peer, refusal) -> {},
                    (peer, readsData) -> {},
                    NO_TUNNEL,
                    Optional.empty(),
                    Optional.empty()),
            List.of(),
            new Configuration(CoapConfig.DEFINITIONS),
            Clock.fixed(NOW, ZoneOffset.UTC),
            Ticker.systemTicker());
    private static final Entrance ENTRANCE = new Entrance(
            new Site("coap://localhost", "lo"),
            Optional.empty(),
            source -> Optional.empty(),
            new BoundedDeduplicator(request -> false));

    private BlockParsers() {}

    public static List<Parser> all() {
        Request next = Request.newPost();
        next.getOptions().setBlock2(6, false, 1);
        return List.of(Parser.ofSeries(
                "blocks",
                Refusal.class,
                BlockParsers::transfer,
                List.of(upload(0, true), upload(1, false), datagram(next))));
    }

    private static byte[] upload(int number, boolean more) {
        Request request = Request.newPost().setPayload(new byte[16]);
        request.getOptions().setBlock1(0, more, number).setSize1(32);
        return datagram(request);
    }

    private static byte[] datagram(Request request) {
        request.setMID(1).setToken(Token.EMPTY).getOptions().addUriPath("rd").addUriQuery("lt=60");
        return new UdpDataSerializer().getByteArray(request);
    }

    private static void transfer(List<byte[]> datagrams) throws Refusal {
        Uploads uploads = new Uploads();
        Downloads downloads = new Downloads();
        for (byte[] datagram : datagrams) {
            if (Datagrams.isReset(datagram)) {
                assertThat(Datagrams.messageId(datagram)).isNotNegative();
            }
            Optional<Request> request = parse(datagram);
            if (request.isPresent()) {
                serve(request.get(), uploads, downloads);
            }
        }
    }

    /** What Californium cannot read never reaches the gateway's code. */
    private static Optional<Request> parse(byte[] datagram) {
        try {
            return Optional.of(new MessageParser(KnownOptions.ORDINARY).parseMessage(datagram))
                    .filter(Request.class::isInstance)
                    .map(Request.class::cast);
        } catch (RuntimeException unreadable) {
            return Optional.empty();
        }
    }

    private static void serve(Request request, Uploads uploads, Downloads downloads) throws Refusal {
        assertThatCode(request.getOptions()::asSortedList).doesNotThrowAnyException();
        request.setSourceContext(new UdpEndpointContext(PEER));
        Exchange exchange = new Exchange(request, PEER, Exchange.Origin.REMOTE, Runnable::run);
        exchange.setEndpoint(NOWHERE);
        Call call = new Call(DISPATCHER, exchange, request, SMALL_BODIES, ENTRANCE, Optional.empty(), Optional.empty());
        Optional<Answer> block =
                Downloads.isFollowUp(request) ? downloads.resume(request, Optional.empty()) : Optional.empty();
        if (block.isEmpty() && uploads.complete(call, request)) {
            SMALL_BODIES.handle(call);
            block = Optional.of(downloads.slice(request, Optional.empty(), LARGE));
        }
        block.ifPresent(
                answer -> assertThat(answer.toResponse().getPayloadSize()).isBetween(1, 1024));
    }
}
