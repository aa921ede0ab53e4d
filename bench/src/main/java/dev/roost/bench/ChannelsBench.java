package dev.roost.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.upokecenter.cbor.CBORObject;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.ChannelOptions;
import dev.roost.channel.coap.ClientExchange;
import dev.roost.channel.coap.OscoreClient;
import dev.roost.channel.edhoc.Framing;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.KnownPeers;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.oscore.SenderNumbers;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** EDHOC handshakes, and bare readings in OSCORE beside signed ones at the same gateway. */
final class ChannelsBench {
    /** Few enough half-open handshakes that the gateway does not ration them by address. */
    private static final int HANDSHAKES_AT_ONCE = 1000;

    private static final byte[] PACK = CBORObject.NewArray()
            .Add(CBORObject.NewMap().Add(0, "t").Add(2, 21.5))
            .EncodeToBytes();

    private final Server gateway;
    private final Load load;
    private final List<OscoreClient> clients = new ArrayList<>();
    private final List<String> shortPaths = new ArrayList<>();
    private final Stopwatch waiting = Stopwatch.createUnstarted();

    private ChannelsBench(Server gateway, Load load) {
        this.gateway = gateway;
        this.load = load;
    }

    static void run(Sizes sizes) throws IOException, ChannelFailure {
        System.out.printf(
                "%nChannels: %,d OSCORE contexts from EDHOC method 3, suite 2; heap %s%n", sizes.devices, sizes.heap);
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load load = new Load(gateway.address())) {
            ChannelsBench bench = new ChannelsBench(gateway, load);
            bench.shakeHands(sizes.devices);
            bench.register();
            bench.compare(sizes);
        }
    }

    private void shakeHands(int devices) throws IOException, ChannelFailure {
        long heap = gateway.liveHeapBytes();
        Duration before = gateway.cpu();
        while (clients.size() < devices) {
            List<Initiator> initiators = new ArrayList<>();
            while (initiators.size() < Math.min(HANDSHAKES_AT_ONCE, devices - clients.size())) {
                Party self = Party.of(IdentityKey.of(SigningKey.generate(Curve.P256)))
                        .sendingValue();
                initiators.add(Initiator.start(new Initiator.Settings(
                        Method.STATIC_DH,
                        List.of(self),
                        new KnownPeers(identity -> Optional.empty()),
                        new ConnectionId(new byte[] {1}),
                        true)));
            }
            List<byte[]> seconds =
                    post(Lists.transform(initiators, initiator -> new Framing.First(initiator.message1()).encode()));
            List<byte[]> thirds = new ArrayList<>();
            for (int i = 0; i < initiators.size(); i++) {
                Initiator.Finished finished = initiators.get(i).receive(seconds.get(i));
                thirds.add(new Framing.Next(finished.responderId(), finished.message3()).encode());
                clients.add(new OscoreClient(
                        finished.session().oscore(),
                        new SenderNumbers(0, Integer.MAX_VALUE, count -> new CompletableFuture<>())));
            }
            post(thirds);
        }
        System.out.printf(
                "Handshakes, each stored: %,.0f a second, %.0f us of CPU each, %.0f bytes of live heap a context%n",
                1000.0 * devices / waiting.elapsed().toMillis(),
                gateway.cpu().minus(before).toNanos() / 1000.0 / devices,
                (double) (gateway.liveHeapBytes() - heap) / devices);
    }

    private List<byte[]> post(List<byte[]> payloads) throws IOException {
        List<byte[]> datagrams = IntStream.range(0, payloads.size())
                .mapToObj(i -> Load.request(
                        i, Code.POST, "/.well-known/edhoc", "", ChannelOptions.CID_EDHOC_FORMAT, payloads.get(i)))
                .toList();
        byte[][] answers = new byte[payloads.size()][];
        waiting.start();
        load.run(datagrams, (answer, index) -> answers[index] = answer.getPayload());
        waiting.stop();
        return List.of(answers);
    }

    private void register() throws IOException, ChannelFailure {
        Protected batch = protect(clients.size(), Code.POST, device -> "/rd", Sensors.LINKS.getBytes(UTF_8));
        load.run(batch.datagrams, batch);
        batch.open()
                .forEach(answer -> shortPaths.add(
                        "/s/" + answer.getOptions().getLocationPath().get(1) + "/0"));
    }

    private void compare(Sizes sizes) throws IOException, ChannelFailure {
        Sensors signing = new Sensors(Algorithm.ED25519, sizes.devices);
        signing.register(load);
        List<Cost> bare = new ArrayList<>();
        List<Cost> signed = new ArrayList<>();
        for (int round = 1 - ReadingsBench.WARM_UP_ROUNDS; round <= sizes.rounds; round++) {
            Protected batch = protect(sizes.readings, Code.PUT, shortPaths::get, PACK);
            Cost oscore = Cost.of(gateway, load, batch.datagrams, batch);
            batch.open();
            Cost signature = Cost.of(gateway, load, signing.readings(sizes.readings));
            if (round > 0) {
                bare.add(oscore);
                signed.add(signature);
            }
        }
        System.out.printf(
                "OSCORE: %,.0f readings/s, %.1f us each; signed with Ed25519: %,.0f readings/s, %.1f us each; ratio %.2f%n",
                Cost.median(bare, Cost::rate),
                Cost.median(bare, Cost::micros),
                Cost.median(signed, Cost::rate),
                Cost.median(signed, Cost::micros),
                Cost.median(bare, Cost::micros) / Cost.median(signed, Cost::micros));
    }

    private Protected protect(int count, Code method, IntFunction<String> pathOfDevice, byte[] payload)
            throws ChannelFailure {
        Protected batch = new Protected(new ArrayList<>(), new ArrayList<>(), new Response[count]);
        for (int i = 0; i < count; i++) {
            int device = i % clients.size();
            ClientExchange exchange = clients.get(device)
                    .protect(Load.message(i, method, pathOfDevice.apply(device)).setPayload(payload));
            batch.exchanges.add(exchange);
            batch.datagrams.add(new UdpDataSerializer().getByteArray(exchange.outer()));
        }
        return batch;
    }

    /** From outside, a refusal looks like a success, so every answer is opened afterwards. */
    private record Protected(List<ClientExchange> exchanges, List<byte[]> datagrams, Response[] answers)
            implements ObjIntConsumer<Response> {
        @Override
        public void accept(Response answer, int index) {
            answers[index] = answer;
        }

        List<Response> open() throws ChannelFailure {
            List<Response> opened = new ArrayList<>();
            for (int i = 0; i < answers.length; i++) {
                Response inner = exchanges.get(i).open(answers[i]);
                if (!inner.isSuccess()) {
                    throw new IllegalStateException("a request was refused: " + inner);
                }
                opened.add(inner);
            }
            return opened;
        }
    }
}
