package dev.roost.radio.handshake;

import dev.roost.channel.IdentityKey;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;

/** The gateway's end of handshakes. It signs only for a node that has proven itself and been admitted. */
public final class Responder {
    private final Keys keys;
    private final Offer offer;
    private final int pan;
    private final SecureRandom random = new SecureRandom();

    /** The RSA key is asked for only when a node has chosen RSA. */
    public record Keys(
            IdentityKey ed25519, IdentityKey p256, Supplier<RsaKey> rsa, Optional<GatewayPairingKey> pairing) {}

    public Responder(Keys keys, SecurityLevel minimum, int pan) {
        this.keys = keys;
        this.pan = pan;
        offer = Offer.of(
                Arrays.stream(Exchange.values())
                        .filter(exchange -> exchange != Exchange.IDENTITY_BASED || keys.pairing.isPresent())
                        .toList(),
                Arrays.stream(SecurityLevel.values())
                        .filter(level -> level.satisfies(minimum))
                        .toList());
    }

    public static boolean isHello(byte[] flight) {
        return flight.length == MessageType.HEADER_BYTES + Hello.BYTES
                && MessageType.INITIATOR_HELLO.startsAt(flight, 0);
    }

    /** Takes flight 1 from the node with this extended address. */
    public HalfOpen begin(long node, byte[] flight) throws Dropped {
        if (node == MacAddress.GATEWAY_EXTENDED) {
            throw new Dropped(Drop.WRONG_ADDRESS, "the node has the gateway's address");
        }
        Transcript transcript = Transcript.start(pan, node);
        FlightReader in = new FlightReader(transcript, Role.INITIATOR, flight);
        Hello hello = Hello.parse(in.take(MessageType.INITIATOR_HELLO, Hello.BYTES));
        in.end();
        Suite suite = offer.strongestWith(hello.offer());
        FlightWriter out = new FlightWriter(transcript, Role.RESPONDER);
        out.add(
                MessageType.RESPONDER_HELLO,
                Hello.fresh(0, hello.initiatorSession(), (byte) random.nextInt(), Offer.of(suite))
                        .encode());
        Optional<KeyShare> share = switch (suite.exchange().family()) {
            case ECDH -> Optional.of(EcdhShare.generate(suite.exchange().signing()));
            case RSA -> Optional.of(keys.rsa.get());
            case IDENTITY -> Optional.empty();
        };
        share.ifPresentOrElse(
                own -> out.add(MessageType.KEY_EXCHANGE, own.publicPart()),
                () -> out.add(
                        MessageType.IDENTITY,
                        keys.pairing.orElseThrow().identity().toBytes()));
        return new HalfOpen(keys, suite, share, transcript, out.bytes());
    }
}
