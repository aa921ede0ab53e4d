package dev.roost.channel.edhoc;

import static dev.roost.channel.Samples.HERE;
import static dev.roost.channel.Samples.assertFails;
import static dev.roost.channel.Samples.hex;
import static dev.roost.channel.Samples.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bouncycastle.util.Arrays.concatenate;

import com.upokecenter.cbor.CBORObject;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.Hkdf;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.Samples;
import dev.roost.verifier.internal.Curve;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandshakeTest {
    private static final int CAPACITY = 40;

    private final Party gateway = Party.of(Samples.newKey(Curve.P256));
    private final IdentityKey sensorKey = Samples.newKey(Curve.P256);
    private final Party sensor = Party.of(sensorKey);
    private Instant now = Instant.EPOCH;
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private Responder responder =
            new Responder(List.of(gateway), Samples.knowing(sensor.credential()), CAPACITY, clock);

    static Party x25519Party(int seed) throws ChannelFailure {
        X25519Key key = new X25519Key(Hkdf.sha256(new byte[] {(byte) seed}));
        return new Party(
                Credential.parse(
                        concatenate(hex("a108a101a40101024109200421"), Items.encode((Object) key.publicKey()))),
                key,
                false);
    }

    private Initiator initiator(Party... own) {
        return Initiator.start(new Initiator.Settings(
                Method.STATIC_DH, List.of(own), Peers.only(gateway.credential()), id("01"), false));
    }

    private byte[] answer(byte[] message1) throws ChannelFailure {
        return responder.begin(message1, HERE, taken -> false);
    }

    private Initiator.Finished begin(Initiator initiator) throws ChannelFailure {
        return initiator.receive(answer(initiator.message1()));
    }

    private Session finish(Initiator.Finished client) throws ChannelFailure {
        Session server = responder.finish(client.responderId(), client.message3(), HERE);
        client.session().confirm(server.message4());
        assertThat(server.oscore().masterSecret())
                .isEqualTo(client.session().oscore().masterSecret());
        return server;
    }

    @ParameterizedTest
    @CsvSource({"SIGNATURE, ED25519", "SIGNATURE, P256", "STATIC_DH, P256", "STATIC_DH, X25519"})
    void eachMethodAndSuiteWorksByKidAndByValue(Method method, KeyKind kind) throws Exception {
        Party server = kind == KeyKind.X25519 ? x25519Party(1) : Party.of(Samples.newKey(Curve.valueOf(kind.name())));
        Party client = kind == KeyKind.X25519 ? x25519Party(2) : Party.of(Samples.newKey(Curve.valueOf(kind.name())));
        for (boolean byValue : List.of(false, true)) {
            responder = new Responder(
                    List.of(server), byValue ? Samples.knowing() : Samples.knowing(client.credential()), 1, clock);
            Initiator.Finished finished = begin(Initiator.start(new Initiator.Settings(
                    method,
                    List.of(byValue ? client.sendingValue() : client),
                    byValue ? Samples.knowing() : Samples.knowing(server.credential()),
                    id(""),
                    byValue)));

            assertThat(finish(finished).peer().encoded())
                    .isEqualTo(client.credential().encoded());
            assertThat(finished.session().peer().identity())
                    .isEqualTo(server.credential().identity());
        }
    }

    @Test
    void theCredentialOfAKnownKeyIsTheDocumentedClaimsSet() {
        String point = HexFormat.of().formatHex(sensorKey.publicPoint().raw());

        assertThat(sensor.credential().encoded())
                .isEqualTo(hex("a108a101a501020250" + sensorKey.identity() + "2001215820" + point.substring(2, 66)
                        + "225820" + point.substring(66)));
        assertThat(sensor.id().identity()).contains(sensorKey.identity());
    }

    @Test
    void aKidConveysAnIdentityWithOtherInformation() throws Exception {
        Party labelled = Party.of(sensorKey, new byte[] {1});
        responder = new Responder(List.of(gateway), Samples.knowing(labelled.credential()), 1, clock);

        assertThat(finish(begin(initiator(labelled))).peer().identity())
                .contains(sensorKey.publicPoint().identity(new byte[] {1}));
    }

    @Test
    void aCredentialByValueIsItsKeyWhateverKidItClaims() throws Exception {
        IdentityKey stranger = Samples.newKey(Curve.P256);
        CBORObject key = CBORObject.DecodeFromBytes(stranger.publicPoint().encode(), Items.AS_SENT)
                .Add(2, sensorKey.identity().toBytes());
        Credential unsorted = Credential.parse(concatenate(hex("a108a101"), key.EncodeToBytes()));

        assertThat(finish(begin(initiator(new Party(unsorted, stranger.handle(), true))))
                        .peer()
                        .identity())
                .contains(stranger.identity());
    }

    @Test
    void withoutAnX25519KeyTheResponderSteersMethod3ToSuite2() throws Exception {
        Initiator first = initiator(x25519Party(2), sensor);
        byte[] error = ErrorMessage.of(assertFails(Fault.WRONG_SUITE, () -> answer(first.message1())));
        assertThat(error).isEqualTo(hex("0202"));
        Initiator second = first.renegotiate((WrongSuite) assertFails(Fault.WRONG_SUITE, () -> first.receive(error)));

        assertThat(second.message1()).startsWith(hex("03820002"));
        assertThat(finish(begin(second)).peer().identity()).contains(sensorKey.identity());
        // A responder that has suite 0 sees that the error was forged.
        responder = new Responder(List.of(gateway, x25519Party(1)), Samples.knowing(), 1, clock);
        assertFails(Fault.WRONG_SUITE, () -> answer(second.message1()));
    }

    @Test
    void eachWrongPeerFailsForItsOwnReason() throws Exception {
        Party stranger = Party.of(Samples.newKey(Curve.P256));
        Party edwards = Party.of(Samples.newKey(Curve.ED25519));
        Party impostor = new Party(sensor.credential(), stranger.key(), false);

        assertThat(ErrorMessage.of(assertFails(Fault.UNKNOWN_CREDENTIAL, () -> finish(begin(initiator(stranger))))))
                .isEqualTo(hex("03f5"));
        assertFails(Fault.BAD_PROOF, () -> finish(begin(initiator(impostor))));
        assertFails(
                Fault.BAD_PROOF,
                () -> finish(begin(Initiator.start(new Initiator.Settings(
                        Method.SIGNATURE, List.of(impostor), Peers.only(gateway.credential()), id("01"), false)))));
        Credential mislabelled = new Credential(
                edwards.credential().encoded(), Optional.empty(), KeyKind.P256, new byte[0], Optional.empty());
        assertFails(
                Fault.UNSUPPORTED_CREDENTIAL,
                () -> finish(begin(initiator(new Party(mislabelled, stranger.key(), true)))));
        assertThat(responder.halfOpen()).isZero();
        responder = new Responder(List.of(gateway), Peers.only(sensorKey.identity()), 1, clock);
        assertFails(Fault.NOT_ADMITTED, () -> finish(begin(initiator(stranger.sendingValue()))));
        responder = new Responder(List.of(stranger.sendingValue()), Samples.knowing(), 1, clock);
        assertFails(Fault.NOT_ADMITTED, () -> begin(initiator(sensor)));
    }

    @Test
    void eadIsIgnoredUnlessItIsCritical() throws Exception {
        byte[] message1 = initiator(sensor).message1();
        assertThat(answer(concatenate(message1, hex("0041e9186307")))).hasSameSizeAs(answer(message1));
        assertFails(Fault.CRITICAL_EAD, () -> answer(concatenate(message1, hex("2e"))));
        assertFails(Fault.TOO_LARGE, () -> answer(concatenate(message1, new byte[1024])));

        Initiator padded = initiator(sensor);
        finish(padded.receive(answer(padded.message1()), hex("0041e9")));
        Initiator critical = initiator(sensor);
        assertFails(Fault.CRITICAL_EAD, () -> finish(critical.receive(answer(critical.message1()), hex("2441e9"))));
    }

    @Test
    void aForgedMessage3OrErrorLeavesTheHandshakeOpenAndARealOneIsTakenOnce() throws Exception {
        Initiator.Finished client = begin(initiator(sensor));
        byte[] forged = client.message3().clone();
        forged[5] ^= 1;

        assertFails(Fault.BAD_TAG, () -> responder.finish(client.responderId(), forged, HERE));
        assertFails(Fault.BAD_TAG, () -> responder.finish(client.responderId(), hex("4100"), HERE));
        assertFails(Fault.MALFORMED, () -> responder.finish(client.responderId(), hex("80"), HERE));
        assertFails(Fault.PEER_ERROR, () -> responder.finish(client.responderId(), hex("0160"), address(9)));
        finish(client);
        assertFails(Fault.UNKNOWN_HANDSHAKE, () -> finish(client));

        Initiator.Finished leaving = begin(initiator(sensor));
        assertFails(Fault.PEER_ERROR, () -> responder.finish(leaving.responderId(), hex("03f5"), HERE));
        assertThat(responder.halfOpen()).isZero();
    }

    @Test
    void aFloodDisplacesNoOneAndOneAddressCannotFillTheTable() throws Exception {
        Initiator.Finished early = begin(initiator(sensor));
        byte[] flood = initiator(sensor).message1();
        while (!responder.isBusy()) {
            responder.begin(flood, address(2), taken -> false);
        }
        assertFails(Fault.OVERLOADED, () -> responder.begin(flood, address(2), taken -> false));
        Initiator.Finished during = begin(initiator(sensor));
        for (int host = 3; responder.halfOpen() < CAPACITY; host++) {
            responder.begin(flood, address(host), taken -> false);
        }
        assertFails(Fault.OVERLOADED, () -> answer(flood));

        finish(early);
        finish(during);
    }

    @Test
    void aHandshakeThatIsLeftOpenExpires() throws Exception {
        Initiator.Finished slow = begin(initiator(sensor));
        now = now.plus(Responder.LIFETIME).minusMillis(1);
        assertThat(responder.halfOpen()).isOne();
        now = now.plusMillis(1);

        assertFails(Fault.UNKNOWN_HANDSHAKE, () -> finish(slow));
    }

    @Test
    void theResponderPicksAnIdentifierThatNothingElseHas() throws Exception {
        Iterator<String> draws = List.of("01", "02", "03", "03", "04").iterator();
        responder = new Responder(
                List.of(gateway),
                Samples.knowing(),
                new HalfOpenTable(9, Responder.LIFETIME, clock),
                Ephemeral::generate,
                () -> id(draws.next()));
        for (String expected : List.of("03", "04")) {
            Initiator initiator = initiator(sensor);
            assertThat(initiator
                            .receive(responder.begin(initiator.message1(), HERE, id("02")::equals))
                            .responderId())
                    .isEqualTo(id(expected));
        }
    }

    private static InetAddress address(int host) throws UnknownHostException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) host});
    }
}
