package dev.roost.radio.handshake;

import static dev.roost.radio.Samples.assertDropped;
import static dev.roost.radio.Samples.bytes;
import static dev.roost.radio.Samples.flipped;
import static dev.roost.radio.Samples.hex;
import static dev.roost.radio.Samples.manual;
import static dev.roost.radio.Samples.newKey;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.IdentityKey;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.Exchange.Family;
import dev.roost.verifier.internal.Curve;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeTest {
    private static final int PAN = 0x5253;
    private static final long NODE = 0x0211223344556677L;
    private static final IdentityKey ED25519 = newKey(Curve.ED25519);
    private static final IdentityKey P256 = newKey(Curve.P256);
    private static final TrustedAuthority AUTHORITY = TrustedAuthority.generate();
    private static final Responder.Keys KEYS = new Responder.Keys(
            ED25519, P256, () -> FixedRsa.KEY, Optional.of(AUTHORITY.issueToGateway(P256.identity())));
    private static final Responder GATEWAY = new Responder(KEYS, SecurityLevel.MIC_32, PAN);

    private record Outcome(List<byte[]> flights, Claimant claimant, Agreement atNode, Agreement atGateway) {}

    private static NodeCredentials node(Curve curve, Family family) {
        NodeCredentials node = NodeCredentials.of(newKey(curve), family, SecurityLevel.ENC_MIC_32);
        return family == Family.IDENTITY ? node.with(AUTHORITY.issueToNode(node.identity())) : node;
    }

    private static NodeCredentials offeringAll() {
        NodeCredentials node = node(Curve.P256, Family.IDENTITY);
        return new NodeCredentials(
                node.key(),
                new byte[0],
                List.of(),
                node.pairingKey(),
                EnumSet.allOf(Family.class),
                EnumSet.allOf(SecurityLevel.class),
                Optional.empty());
    }

    private static Outcome run(NodeCredentials node) throws Dropped {
        return run(node, (number, flight) -> flight);
    }

    /** The function stands between the two ends, and gets each flight with its number. */
    private static Outcome run(NodeCredentials node, BiFunction<Integer, byte[], byte[]> air) throws Dropped {
        Initiator initiator = new Initiator(node, PAN, NODE, (byte) 7);
        HalfOpen open = GATEWAY.begin(NODE, air.apply(1, initiator.hello()));
        Initiator.Waiting waiting = initiator.answer(air.apply(2, open.flight()));
        Proven proven = open.verify(air.apply(3, waiting.flight()));
        Proven.Confirmed confirmed = proven.confirm(0x0102);
        return new Outcome(
                List.of(initiator.hello(), open.flight(), waiting.flight(), confirmed.flight()),
                proven.node(),
                waiting.finish(air.apply(4, confirmed.flight())),
                confirmed.agreement());
    }

    @ParameterizedTest
    @CsvSource({
        "ED25519, ECDH, ECDH on X25519",
        "P256, ECDH, ECDH on P-256",
        "ED25519, RSA, RSA with Ed25519",
        "P256, RSA, RSA with P-256",
        "P256, IDENTITY, Identity-based"
    })
    void bothEndsAgreeInTheBytesThatTheManualGives(Curve curve, Family family, String row) throws Exception {
        NodeCredentials node = node(curve, family).trusting((curve == Curve.P256 ? P256 : ED25519).identity());
        Outcome outcome = run(node);

        assertThat(outcome.atNode.key()).hasSize(16).isEqualTo(outcome.atGateway.key());
        assertThat(outcome.atNode.shortAddress()).isEqualTo(0x0102);
        assertThat(outcome.claimant.identity()).isEqualTo(node.identity());
        int frames = 0;
        for (byte[] flight : outcome.flights) {
            frames += Fragments.ofFlight(flight, new Hop(PAN, MacAddress.ofExtended(NODE), MacAddress.GATEWAY), 0)
                    .size();
        }
        assertThat(manual())
                .contains(String.format(
                        Locale.ROOT,
                        "| %s | %s | %,d | %d |",
                        row,
                        outcome.flights.stream()
                                .map(flight -> "" + flight.length)
                                .collect(Collectors.joining(" + ")),
                        outcome.flights.stream()
                                .mapToInt(flight -> flight.length)
                                .sum(),
                        frames));
    }

    @Test
    void theKeyFollowsFromTheManualsFormulas() throws Exception {
        Outcome outcome = run(node(Curve.P256, Family.RSA));
        byte[] secret = FixedRsa.KEY.secret(Arrays.copyOfRange(outcome.flights.get(2), 3, 387));
        ByteBuffer messages = ByteBuffer.wrap(concatenate(outcome.flights.toArray(byte[][]::new)));
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        byte[] t = sha.digest(concatenate("roost1 link".getBytes(US_ASCII), hex("5253 0211223344556677")));
        byte[] master = null;
        while (messages.hasRemaining()) {
            byte[] message = new byte[3 + (messages.getChar(messages.position() + 1) & 0xfff)];
            messages.get(message);
            if (message[1] == (byte) 0xa0) {
                String label = master == null ? "initiator" : "responder";
                master = master == null ? hmac(t, secret) : master;
                assertThat(message).endsWith(expand(master, label, t));
            }
            t = sha.digest(concatenate(t, message));
        }
        assertThat(outcome.atNode.key()).isEqualTo(expand(master, "link key", t));
        assertThat(outcome.flights.get(0))
                .hasSize(28)
                .startsWith(hex("011019 fffe 07 00"))
                .endsWith(hex("0010 0008 01"));
    }

    private static byte[] expand(byte[] master, String label, byte[] t) throws GeneralSecurityException {
        return Arrays.copyOf(hmac(master, concatenate(label.getBytes(US_ASCII), t, new byte[] {1})), 16);
    }

    private static byte[] hmac(byte[] key, byte[] message) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(message);
    }

    @Test
    void theStrongestCommonSuiteIsChosen() throws Exception {
        assertThat(run(offeringAll()).atNode.suite())
                .isEqualTo(new Suite(Exchange.ECDH_P256, SecurityLevel.ENC_MIC_128));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0111 0004 01", "0010 00ff 01", "0001 00ff 01"})
    void aHelloAlteredToAWeakerOfferFails(String weaker) {
        assertDropped(
                Drop.BAD_HANDSHAKE,
                () -> run(
                        offeringAll(),
                        (number, flight) ->
                                number == 1 ? concatenate(Arrays.copyOf(flight, 23), hex(weaker)) : flight));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0200 0008 01", "0300 0008 01", "0100 0004 01", "0100 000c 01", "0100 0008 00"})
    void aChoiceThatWasNotOfferedIsABadFlightAndNoRefusal(String choice) throws Exception {
        Initiator initiator = new Initiator(node(Curve.P256, Family.ECDH), PAN, NODE, (byte) 7);
        byte[] second = GATEWAY.begin(NODE, initiator.hello()).flight();
        System.arraycopy(hex(choice), 0, second, 23, 5);

        assertDropped(Drop.BAD_HANDSHAKE, () -> initiator.answer(second));
    }

    @Test
    void noByteOfAnyFlightCanBeChanged() throws Exception {
        NodeCredentials node = node(Curve.ED25519, Family.ECDH);
        List<byte[]> flights = run(node).flights;
        for (int number = 1; number <= flights.size(); number++) {
            for (int index = 0; index < flights.get(number - 1).length; index++) {
                int changed = number;
                int at = index;
                assertThatThrownBy(
                                () -> run(
                                        node,
                                        (n, flight) -> n == changed ? flipped(flight, at, 1 << (at % 8)) : flight),
                                "flight %d, byte %d",
                                number,
                                index)
                        .isInstanceOf(Dropped.class);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBadFlightLeavesTheHandshakeOpenForAGoodOne(Family family) throws Exception {
        Initiator initiator = new Initiator(node(Curve.P256, family), PAN, NODE, (byte) 7);
        HalfOpen open = GATEWAY.begin(NODE, initiator.hello());
        byte[] third = initiator.answer(open.flight()).flight();

        for (byte[] bad : List.of(
                flipped(third, 10, 1),
                Arrays.copyOf(third, third.length - 1),
                Arrays.copyOf(third, third.length + 1),
                new byte[0])) {
            assertDropped(Drop.BAD_HANDSHAKE, () -> open.verify(bad));
        }
        assertThat(open.verify(third).confirm(1).agreement().suite().exchange().family())
                .isEqualTo(family);
    }

    @ParameterizedTest
    @ValueSource(strings = {"8000 0008 01", "0200 0003 01", "0200 0008 02"})
    void anOfferWithNoCommonExchangeLevelOrHashIsRefused(String offer) {
        assertDropped(
                Drop.NO_COMMON_SUITE, () -> GATEWAY.begin(NODE, concatenate(hex("011019"), bytes(20), hex(offer))));
    }

    @ParameterizedTest
    @EnumSource
    void aNodeRefusesAnotherGateway(Family family) {
        assertDropped(
                Drop.BAD_HANDSHAKE,
                () -> run(node(Curve.P256, family).trusting(newKey(Curve.P256).identity())));
    }

    @Test
    void nobodyProvesAnIdentityWithoutItsKey() {
        NodeCredentials victim = node(Curve.P256, Family.IDENTITY);
        IdentityKey borrowed =
                new IdentityKey(victim.key().publicPoint(), newKey(Curve.P256).handle());

        assertDropped(
                Drop.BAD_HANDSHAKE, () -> run(NodeCredentials.of(borrowed, Family.ECDH, SecurityLevel.ENC_MIC_32)));
        assertDropped(
                Drop.BAD_HANDSHAKE,
                () -> run(victim.with(TrustedAuthority.generate().issueToNode(victim.identity()))));
        String own = AUTHORITY.issueToNode(ED25519.identity()).text();
        assertDropped(
                Drop.BAD_HANDSHAKE,
                () -> run(victim.with(
                        NodePairingKey.parse(own.replace("" + ED25519.identity(), "" + victim.identity())))));
    }

    @Test
    void weakEcdhKeysAreRefused() {
        assertDropped(
                Drop.BAD_HANDSHAKE, () -> EcdhShare.generate(Curve.ED25519).secret(new byte[32]));
        assertDropped(
                Drop.BAD_HANDSHAKE, () -> EcdhShare.generate(Curve.P256).secret(concatenate(hex("04"), bytes(64))));
    }

    @Test
    void aHandshakeIsBoundToItsAddress() throws Exception {
        Initiator initiator = new Initiator(node(Curve.ED25519, Family.ECDH), PAN, NODE, (byte) 7);
        HalfOpen open = GATEWAY.begin(NODE + 1, initiator.hello());

        assertDropped(
                Drop.BAD_HANDSHAKE,
                () -> open.verify(initiator.answer(open.flight()).flight()));
        assertDropped(Drop.WRONG_ADDRESS, () -> GATEWAY.begin(MacAddress.GATEWAY_EXTENDED, initiator.hello()));
    }

    @Test
    void anIdentityCoversItsOtherInformation() throws Exception {
        NodeCredentials node = new NodeCredentials(
                newKey(Curve.P256),
                bytes(300),
                List.of(),
                Optional.empty(),
                Set.of(Family.ECDH),
                Set.of(SecurityLevel.MIC_32),
                Optional.empty());
        assertThat(run(node).claimant.identity())
                .isEqualTo(node.key().publicPoint().identity(bytes(300)));
    }
}
