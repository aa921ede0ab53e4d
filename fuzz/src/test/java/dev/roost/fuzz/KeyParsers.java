package dev.roost.fuzz;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.key;

import com.google.common.primitives.Bytes;
import dev.roost.channel.coap.dtls.RawKeys;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;

/** The public keys of DTLS clients. */
final class KeyParsers {
    private KeyParsers() {}

    static List<Parser> all() {
        return List.of(
                rawKey("Ed25519", "302a300506032b6570032100", KEY),
                rawKey("EC", "3059301306072a8648ce3d020106082a8648ce3d030107034200", key(Curve.P256, 1)));
    }

    private static Parser rawKey(String algorithm, String header, SigningKey owner) {
        byte[] seed = Bytes.concat(
                HexFormat.of().parseHex(header), owner.publicPoint().raw());
        KeyFactory factory = surely(() -> KeyFactory.getInstance(algorithm));
        surely(() -> factory.generatePublic(new X509EncodedKeySpec(seed)));
        return Parser.ofBytes("raw " + algorithm + " key", Refusal.class, input -> read(factory, input), seed);
    }

    /** What Java cannot read ends the handshake before the gateway's code sees it. */
    private static void read(KeyFactory factory, byte[] input) throws Refusal {
        PublicKey key;
        try {
            key = factory.generatePublic(new X509EncodedKeySpec(input));
        } catch (GeneralSecurityException | RuntimeException unreadable) {
            return;
        }
        RawKeys.read(key);
    }
}
