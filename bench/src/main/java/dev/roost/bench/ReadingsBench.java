package dev.roost.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;

/** Confirmable Ed25519 readings on the short path, each on disk before its answer, beside one bare verification. */
final class ReadingsBench {
    private static final int WARM_UP_ROUNDS = 2;
    private static final int IN_FLIGHT = 512;
    private static final String TOPIC = "/temp";

    private final List<SigningKey> keys;
    private final List<Identity> identities;
    private final String[] handles;
    private final int perRound;
    private long sentBefore;

    ReadingsBench(int devices, int perRound) {
        keys = IntStream.range(0, devices)
                .parallel()
                .mapToObj(i -> SigningKey.generate(Curve.ED25519))
                .toList();
        identities = keys.stream().map(SigningKey::identity).toList();
        handles = new String[devices];
        this.perRound = perRound;
    }

    void run(int rounds, String heap) throws IOException, GeneralSecurityException {
        System.out.printf(
                "%nReadings: %,d devices, Ed25519, confirmable, %d in flight, heap %s%n", keys.size(), IN_FLIGHT, heap);
        BareVerification bare = new BareVerification();
        List<Double> ratios = new ArrayList<>();
        try (Server gateway = Server.roost("-Xmx" + heap, "--enrollment", "open");
                Load load = new Load(gateway.address())) {
            load.run(
                    inParallel(keys.size(), this::registration),
                    IN_FLIGHT,
                    (answer, device) -> handles[device] =
                            answer.getOptions().getLocationPath().get(1));
            System.out.println("round     stored  readings/s  CPU/reading  bare verify  ratio  live heap");
            for (int round = 1 - WARM_UP_ROUNDS; round <= rounds; round++) {
                List<byte[]> datagrams = inParallel(perRound, this::reading);
                double verification = bare.measure();
                Duration cpuBefore = gateway.cpu();
                long start = System.nanoTime();
                // No device may have two readings in flight.
                load.run(datagrams, Math.min(IN_FLIGHT, keys.size()), (answer, index) -> {});
                double seconds = (System.nanoTime() - start) / 1e9;
                double cpu = gateway.cpu().minus(cpuBefore).toNanos() / 1000.0 / perRound;
                sentBefore += perRound;
                if (round > 0) {
                    ratios.add(cpu / verification);
                }
                System.out.printf(
                        "%-5s %,10d %,11.0f %9.1f us %9.1f us %6.2f %6.1f MiB%n",
                        round > 0 ? Integer.toString(round) : "warm",
                        sentBefore,
                        perRound / seconds,
                        cpu,
                        verification,
                        cpu / verification,
                        gateway.liveHeapBytes() / 1048576.0);
            }
        }
        System.out.printf(
                "Median CPU per reading: %.2f times one bare verification%n",
                Quantiles.median().compute(ratios));
    }

    private static List<byte[]> inParallel(int count, IntFunction<byte[]> datagram) {
        return IntStream.range(0, count).parallel().mapToObj(datagram).toList();
    }

    private byte[] registration(int device) {
        SigningKey key = keys.get(device);
        String links = "<" + TOPIC + ">;rt=\"temperature\";pk=\""
                + Base64Url.encode(key.publicPoint().encode()) + "\"";
        byte[] envelope =
                CoseEnvelope.seal(key, new Binding(identities.get(device), "/rd", 1), links.getBytes(UTF_8), 1, true);
        return Load.request(device, Code.POST, "/rd", "", ContentFormat.COSE_SIGN1, envelope);
    }

    private byte[] reading(int index) {
        long overall = sentBefore + index;
        int device = (int) (overall % keys.size());
        Identity identity = identities.get(device);
        Binding binding = new Binding(identity, TopicPaths.target(identity, TOPIC), 2 + overall / keys.size());
        byte[] pack = CBORObject.NewArray()
                .Add(CBORObject.NewMap().Add(0, "t").Add(2, 15 + index % 40 / 4.0))
                .EncodeToBytes();
        return Load.request(
                index,
                Code.PUT,
                "/s/" + handles[device] + "/0",
                "",
                ContentFormat.NONE,
                CoseEnvelope.seal(keys.get(device), binding, pack, 1, false));
    }
}
