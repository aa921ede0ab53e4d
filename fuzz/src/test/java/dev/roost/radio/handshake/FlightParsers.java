package dev.roost.radio.handshake;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.key;

import dev.roost.channel.IdentityKey;
import dev.roost.fuzz.Parser;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.verifier.internal.Curve;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Optional;

/** The flights that negotiate a link's key, and the files of the identity-based exchange. */
public final class FlightParsers {
    private static final int PAN = MacAddress.DEFAULT_PAN;
    private static final long NODE = 7;

    private FlightParsers() {}

    public static List<Parser> all() {
        RsaKey rsa = surely(FlightParsers::quickRsaKey);
        Responder gateway = new Responder(
                new Responder.Keys(
                        IdentityKey.of(KEY), IdentityKey.of(key(Curve.P256, 1)), () -> rsa, Optional.empty()),
                SecurityLevel.MIC_32,
                PAN);
        Initiator node = new Initiator(
                NodeCredentials.of(
                        IdentityKey.of(key(Curve.ED25519, 2)), Exchange.Family.ECDH, SecurityLevel.ENC_MIC_32),
                PAN,
                NODE,
                (byte) 1);
        HalfOpen halfOpen = surely(() -> gateway.begin(NODE, node.hello()));
        Initiator.Waiting waiting = surely(() -> node.answer(halfOpen.flight()));
        byte[] last = surely(() -> halfOpen.verify(waiting.flight())).confirm(1).flight();
        TrustedAuthority authority = TrustedAuthority.generate();
        Class<IllegalArgumentException> badFile = IllegalArgumentException.class;
        return List.of(
                Parser.ofBytes(
                        "flight 1",
                        Dropped.class,
                        input -> {
                            Alert.BUSY.answering(input);
                            gateway.begin(NODE, input);
                        },
                        node.hello()),
                Parser.ofBytes("flight 2", Dropped.class, node::answer, halfOpen.flight()),
                Parser.ofBytes("flight 3", Dropped.class, halfOpen::verify, waiting.flight()),
                Parser.ofBytes("flight 4", Dropped.class, waiting::finish, last),
                Parser.ofText("authority's key", badFile, TrustedAuthority::parse, authority.text()),
                Parser.ofText(
                        "node's key",
                        badFile,
                        NodePairingKey::parse,
                        authority.issueToNode(KEY.identity()).text()),
                Parser.ofText(
                        "gateway's key",
                        badFile,
                        GatewayPairingKey::parse,
                        authority.issueToGateway(KEY.identity()).text()));
    }

    /** It is only ever written into an answer, and a real one takes seconds to make. */
    private static RsaKey quickRsaKey() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(512);
        return new RsaKey(generator.generateKeyPair());
    }
}
