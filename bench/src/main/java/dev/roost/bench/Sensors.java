package dev.roost.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.upokecenter.cbor.CBORObject;
import dev.roost.directory.Handles;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;

/** A fleet with two topics a device, which takes turns to send one-value readings on the short path. */
final class Sensors {
    static final List<String> TOPICS = List.of("/temp", "/door");
    static final String LINKS = "</temp>;rt=\"temperature\",</door>;rt=\"contact\"";

    final Algorithm algorithm;
    private final List<Sensor> sensors;
    private final String[] handles;
    private final CBORObject header;
    private final byte[] headerBytes;
    private long made;

    /** One of them. */
    record Sensor(PrivateKey key, PublicPoint point, Identity identity) {}

    Sensors(Algorithm algorithm, int count) {
        this.algorithm = algorithm;
        sensors = inParallel(count, i -> {
            KeyPair keys = algorithm.generate();
            PublicPoint point = algorithm.point(keys);
            return new Sensor(keys.getPrivate(), point, point.identity(new byte[0]));
        });
        handles = new String[count];
        Arrays.setAll(handles, device -> Handles.format(device + 1L));
        header = CBORObject.NewMap().Add(1, algorithm.curve().coseAlgorithm());
        headerBytes = header.EncodeToBytes();
    }

    private static <T> List<T> inParallel(int count, IntFunction<T> maker) {
        return IntStream.range(0, count).parallel().mapToObj(maker).toList();
    }

    List<Sensor> all() {
        return sensors;
    }

    int size() {
        return sensors.size();
    }

    /** Registers every device with the number 1. A fleet that is seeded instead has the handles from 1 up. */
    void register(Load load) throws IOException {
        load.run(
                inParallel(size(), this::registration),
                (answer, device) ->
                        handles[device] = answer.getOptions().getLocationPath().get(1));
    }

    private byte[] registration(int device) {
        String links =
                LINKS + ";pk=\"" + Base64Url.encode(sensors.get(device).point().encode()) + "\"";
        return Load.request(
                device, Code.POST, "/rd", "", ContentFormat.COSE_SIGN1, seal(device, "/rd", 1, links.getBytes(UTF_8)));
    }

    /** The next readings, one device after another. Nothing may be left out, or the numbers leave the window. */
    List<byte[]> readings(int count) {
        long first = made;
        made += count;
        return inParallel(
                count, index -> reading(index, (int) ((first + index) % size()), 2 + (first + index) / size()));
    }

    /** The topic alternates with the number. */
    byte[] reading(int token, int device, long sequence) {
        int topic = (int) (sequence % TOPICS.size());
        byte[] pack = CBORObject.NewArray()
                .Add(CBORObject.NewMap().Add(0, "t").Add(2, 15 + sequence % 40 / 4.0))
                .EncodeToBytes();
        String target = TopicPaths.target(sensors.get(device).identity(), TOPICS.get(topic));
        return Load.request(
                token,
                Code.PUT,
                "/s/" + handles[device] + "/" + topic,
                "",
                ContentFormat.NONE,
                seal(device, target, sequence, pack));
    }

    private byte[] seal(int device, String target, long sequence, byte[] payload) {
        Sensor sensor = sensors.get(device);
        CBORObject partialIv = CBORObject.NewMap().Add(6, new byte[] {(byte) sequence});
        byte[] signed = new Sign1(headerBytes, header, partialIv, payload, new byte[0])
                .signingInput(new Binding(sensor.identity(), target, sequence).externalData());
        return new Sign1(headerBytes, header, partialIv, payload, algorithm.sign(sensor.key(), signed)).encode(false);
    }
}
