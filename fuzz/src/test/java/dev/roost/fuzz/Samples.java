package dev.roost.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkWriter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.SenmlWriter;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the seeds are made from. Nothing here is random, so a run with one seed repeats. */
public final class Samples {
    public static final Instant NOW = Instant.ofEpochSecond(1_760_000_100);
    public static final String PATH = "/temp";
    public static final SigningKey KEY = key(Curve.ED25519, 1);
    public static final DeviceKey DEVICE = DeviceKey.restore(KEY.publicPoint().encode(), new byte[0]);
    public static final Binding READING = new Binding(KEY.identity(), TopicPaths.target(KEY.identity(), PATH), 7);
    public static final Binding REGISTRATION = new Binding(KEY.identity(), "/rd", 1);

    public static final List<ResolvedRecord> RECORDS = List.of(
            record("temp", new ResolvedRecord.Numeric(21.5)),
            record("door", new ResolvedRecord.Flag(true)),
            record("note", new ResolvedRecord.Text("é \"x\"")),
            record("raw", new ResolvedRecord.Data(new byte[] {1, 2, 3}, "60")));

    private Samples() {}

    public static SigningKey key(Curve curve, int filling) {
        byte[] secret = new byte[curve == Curve.ED25519 ? 32 : 16];
        Arrays.fill(secret, (byte) filling);
        return new SigningKey(curve, secret);
    }

    /** A device's links, with its key and any further attributes on the first. */
    public static byte[] links(Attribute... more) {
        List<Attribute> attributes = new ArrayList<>(List.of(more));
        attributes.add(new Attribute("pk", Base64Url.encode(DEVICE.encoded())));
        return utf8(LinkWriter.write(
                List.of(new Link(PATH, attributes), new Link("/door/open", List.of(new Attribute("rt", "contact"))))));
    }

    /** One reading in each envelope. */
    public static byte[][] readings() {
        byte[] json = utf8(SenmlWriter.json(RECORDS));
        return new byte[][] {
            CoseEnvelope.seal(KEY, READING, SenmlWriter.cbor(RECORDS), 1, false),
            CoseEnvelope.seal(KEY, READING, json, 8, true),
            JwsEnvelope.seal(KEY, READING, json, false),
            JwsEnvelope.seal(KEY, READING, json, true),
            JssEnvelope.seal(KEY, READING, new TreeMap<>(Map.of("temp", 21.5, "door", true, "note", "x")))
        };
    }

    public static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    private static ResolvedRecord record(String name, ResolvedRecord.Value value) {
        return new ResolvedRecord(name, "Cel", 1_760_000_000.125, true, value, 2.0, 60.0, 10);
    }
}
