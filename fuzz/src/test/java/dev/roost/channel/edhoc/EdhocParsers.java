package dev.roost.channel.edhoc;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.channel.IdentityKey;
import dev.roost.fuzz.Parser;
import dev.roost.verifier.internal.Curve;
import java.net.InetAddress;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** EDHOC's messages, and what they hold once they are decrypted. */
public final class EdhocParsers {
    private static final Class<ChannelFailure> REFUSAL = ChannelFailure.class;
    private static final InetAddress HERE = InetAddress.getLoopbackAddress();
    private static final ConnectionId INITIATOR = new ConnectionId(new byte[] {1});
    private static final ConnectionId RESPONDER = new ConnectionId(new byte[] {2, 3, 4, 5});
    private static final List<Party> PARTIES =
            List.of(Party.of(IdentityKey.of(KEY)), Party.of(IdentityKey.of(key(Curve.P256, 1))));
    private static final Map<Suite, Ephemeral> EPHEMERALS = Map.of(
            Suite.P256, Ephemeral.of(key(Curve.P256, 2)),
            Suite.CURVE25519, Ephemeral.of(new X25519Key(KEY.secret())));
    private static final Schedule SCHEDULE = new Schedule(new byte[32], new byte[32]);
    private static final Peers ANYONE = new Peers() {
        @Override
        public Optional<Credential> find(CredentialId reference) {
            return PARTIES.stream()
                    .map(Party::credential)
                    .filter(known -> known.reference().equals(Optional.of(reference)))
                    .findFirst();
        }

        @Override
        public boolean admits(Credential proven) {
            return true;
        }
    };

    private EdhocParsers() {}

    public static List<Parser> all() {
        byte[] signed = initiator(Method.SIGNATURE, Suite.CURVE25519).message1();
        byte[] agreed = initiator(Method.STATIC_DH, Suite.P256).message1();
        byte[] message2 = surely(() -> begin(signed));
        byte[] message3 = surely(
                        () -> initiator(Method.SIGNATURE, Suite.CURVE25519).receive(message2))
                .message3();
        Session session = surely(() -> finish(signed, message3));
        return List.of(
                Parser.ofBytes(
                        "POST payload",
                        REFUSAL,
                        Framing::parse,
                        new Framing.First(signed).encode(),
                        new Framing.Next(RESPONDER, message3).encode()),
                Parser.ofBytes(
                        "combined request",
                        REFUSAL,
                        input -> assertThat(Framing.parseCombined(input).encode())
                                .isEqualTo(input),
                        new Framing.Combined(message3, new byte[9]).encode()),
                Parser.ofBytes("message_1", REFUSAL, EdhocParsers::message1, signed, agreed),
                Parser.ofBytes(
                        "message_2",
                        REFUSAL,
                        input -> initiator(Method.SIGNATURE, Suite.CURVE25519).receive(input),
                        message2),
                Parser.ofBytes("message_3", REFUSAL, input -> finish(signed, input), message3),
                Parser.ofBytes("message_4", REFUSAL, session::confirm, session.message4()),
                plaintext(Method.SIGNATURE, Suite.CURVE25519),
                plaintext(Method.SIGNATURE, Suite.P256),
                plaintext(Method.STATIC_DH, Suite.P256),
                Parser.ofBytes(
                        "credential",
                        REFUSAL,
                        Credential::parse,
                        PARTIES.get(0).credential().encoded(),
                        PARTIES.get(1).credential().encoded()),
                Parser.ofBytes(
                        "error",
                        REFUSAL,
                        EdhocParsers::error,
                        ErrorMessage.of(new WrongSuite(List.of(0, 2))),
                        ErrorMessage.of(new ChannelFailure(Fault.MALFORMED, "no"))));
    }

    private static Initiator initiator(Method method, Suite suite) {
        Initiator.Settings settings = new Initiator.Settings(method, PARTIES, ANYONE, INITIATOR, true);
        return new Initiator(settings, suite, List.of(suite.number()), EPHEMERALS.get(suite));
    }

    private static Responder responder() {
        // A second identifier, for a message_1 that names the first as its own.
        Iterator<ConnectionId> identifiers = List.of(RESPONDER, INITIATOR).iterator();
        HalfOpenTable table = new HalfOpenTable(16, Responder.LIFETIME, Clock.fixed(NOW, ZoneOffset.UTC));
        return new Responder(PARTIES, ANYONE, table, EPHEMERALS::get, identifiers::next);
    }

    private static byte[] begin(byte[] message1) throws ChannelFailure {
        return responder().begin(message1, HERE, id -> false);
    }

    private static Session finish(byte[] message1, byte[] message3) throws ChannelFailure {
        Responder responder = responder();
        responder.begin(message1, HERE, id -> false);
        return responder.finish(RESPONDER, message3, HERE);
    }

    private static void message1(byte[] input) throws ChannelFailure {
        byte[] written = Message1.parse(input).encode();
        assertThat(surely(() -> Message1.parse(written)).encode()).isEqualTo(written);
        begin(input);
    }

    /** Anyone can encrypt a message_3, so what it holds is as hostile as what is sent in the clear. */
    private static Parser plaintext(Method method, Suite suite) {
        Proof proof = Proof.ofInitiator(method, suite);
        Ephemeral own = EPHEMERALS.get(suite);
        Party peer = Party.among(PARTIES, method, suite).orElseThrow();
        return Parser.ofBytes(
                "PLAINTEXT_3 with " + method + " on " + suite,
                REFUSAL,
                input -> proof.check(SCHEDULE, input, new Items(input, "PLAINTEXT_3"), own, ANYONE),
                Stream.of(peer, peer.sendingValue())
                        .map(party -> surely(() -> proof.make(
                                        SCHEDULE, party, suite.peerKey(own.x()), Items.encode(0, new byte[2])))
                                .plaintext())
                        .toArray(byte[][]::new));
    }

    private static void error(byte[] input) throws ChannelFailure {
        ChannelFailure failure = ErrorMessage.read(input);
        assertThat(surely(() -> ErrorMessage.read(ErrorMessage.of(failure))).fault())
                .isEqualTo(failure.fault());
    }
}
