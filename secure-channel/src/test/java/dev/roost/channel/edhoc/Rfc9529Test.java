package dev.roost.channel.edhoc;

import static dev.roost.channel.Samples.HERE;
import static dev.roost.channel.Samples.assertFails;
import static dev.roost.channel.Samples.hex;
import static dev.roost.channel.Samples.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bouncycastle.util.Arrays.concatenate;

import com.fasterxml.jackson.databind.JsonNode;
import com.upokecenter.cbor.CBORObject;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.Samples;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The traces and the invalid messages of RFC 9529. */
@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class Rfc9529Test {
    private record Trace(JsonNode values) {
        static Trace read(String name) throws IOException {
            return new Trace(Samples.vector("edhoc-rfc9529/" + name + ".json"));
        }

        /** The first value in a section whose label has these words. */
        byte[] get(String section, String... words) {
            return values.valueStream()
                    .filter(value -> value.get("section").asText().startsWith(section + " "))
                    .filter(value ->
                            Arrays.stream(words).allMatch(value.get("label").asText()::contains))
                    .filter(value -> !value.get("label").asText().matches("(info|Input|Message to|context).*"))
                    .map(value -> hex(value.get("hex").asText()))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void theTraceWithSignaturesAndCertificatesComesOutByteForByte() throws Exception {
        Trace trace = Trace.read("trace1-signatures-x5t");
        Party responding = certified(trace, "2.2", "R");
        Party initiating = certified(trace, "2.3", "I");
        Responder responder =
                responder(responding, initiating, Ephemeral.of(new X25519Key(trace.get("2.2", "private key Y"))), "18");
        Initiator initiator = new Initiator(
                new Initiator.Settings(
                        Method.SIGNATURE, List.of(initiating), Peers.only(responding.credential()), id("2d"), false),
                Suite.CURVE25519,
                List.of(0),
                Ephemeral.of(new X25519Key(trace.get("2.1", "private key X"))));

        follow(trace, initiator, responder, "2.1", "2.2", "2.3", "2.4", "2.6");
    }

    @Test
    void theTraceWithStaticKeysAndNegotiationComesOutByteForByte() throws Exception {
        Trace trace = Trace.read("trace2-static-dh-kid");
        Responder responder = staticResponder(trace);

        ChannelFailure wrong = assertFails(
                Fault.WRONG_SUITE, () -> responder.begin(trace.get("3.1", "message_1"), HERE, taken -> false));
        assertThat(ErrorMessage.of(wrong)).isEqualTo(trace.get("3.2", "error"));
        follow(trace, staticInitiator(trace), responder, "3.3", "3.4", "3.5", "3.6", "3.8");
    }

    @ParameterizedTest
    @CsvSource({
        "4.1.1, MALFORMED, METHOD",
        "4.1.2, MALFORMED, C_I",
        "4.1.3, MALFORMED, SUITES_I",
        "4.1.4, MALFORMED, G_X",
        "4.2.1, WRONG_SUITE, suites",
        "4.2.2, MALFORMED, not a point",
        "4.2.3, MALFORMED, not a point",
        "4.2.4, MALFORMED, small order",
        "4.2.6, MALFORMED, 31 bytes",
        "4.3.1, MALFORMED, deterministic",
        "4.3.2, MALFORMED, deterministic"
    })
    void anInvalidMessage1IsRefusedForItsOwnFault(String section, Fault fault, String cause) throws Exception {
        byte[] message = invalid(section);
        Responder responder = new Responder(
                List.of(Party.of(Samples.newKey(Curve.P256)), HandshakeTest.x25519Party(1)),
                Samples.knowing(),
                10,
                Clock.systemUTC());

        assertThat(assertFails(fault, () -> responder.begin(message, HERE, taken -> false)))
                .hasMessageContaining(cause);
        assertThat(responder.halfOpen()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"4.1.5, after its end", "4.1.6, lone kid", "4.1.7, ID_CRED", "4.2.5, 4 bytes"})
    void anInvalidMessage2IsRefusedForItsOwnFault(String section, String cause) throws Exception {
        Trace trace = Trace.read("trace2-static-dh-kid");
        Schedule schedule = new Schedule(trace.get("3.4", "PRK_2e"), trace.get("3.4", "TH_2"));
        byte[] message = section.equals("4.1.5")
                ? invalid(section)
                : Items.encode((Object) concatenate(trace.get("3.4", "G_Y"), schedule.mask(invalid(section))));

        assertThat(assertFails(Fault.MALFORMED, () -> staticInitiator(trace).receive(message)))
                .hasMessageContaining(cause);
    }

    private static void follow(Trace trace, Initiator initiator, Responder responder, String... sections)
            throws Exception {
        assertThat(initiator.message1()).isEqualTo(trace.get(sections[0], "message_1"));
        byte[] message2 = responder.begin(initiator.message1(), HERE, taken -> false);
        assertThat(message2).isEqualTo(trace.get(sections[1], "message_2 (CBOR Sequence)"));
        Initiator.Finished finished = initiator.receive(message2);
        assertThat(finished.message3()).isEqualTo(trace.get(sections[2], "message_3 (CBOR Sequence)"));
        Session server = responder.finish(finished.responderId(), finished.message3(), HERE);
        assertThat(server.message4()).isEqualTo(trace.get(sections[3], "message_4"));
        finished.session().confirm(server.message4());
        for (Session session : List.of(server, finished.session())) {
            assertThat(session.oscore().masterSecret()).isEqualTo(trace.get(sections[4], "Master Secret"));
            assertThat(session.oscore().masterSalt()).isEqualTo(trace.get(sections[4], "Master Salt"));
        }
        assertThat(finished.session().oscore().senderId().bytes()).isEqualTo(trace.get(sections[4], "Client's"));
        assertThat(server.oscore().senderId().bytes()).isEqualTo(trace.get(sections[4], "Server's"));
    }

    private static byte[] invalid(String section) throws IOException {
        Matcher found = Pattern.compile(
                        "(?ms)^" + Pattern.quote(section) + "\\. .*?Invalid \\w+ \\((\\d+) bytes\\)\\n(.*?)\\n\\n")
                .matcher(Files.readString(Samples.shared("specs/rfc9529.txt")));
        assertThat(found.find()).isTrue();
        byte[] message = hex(found.group(2).replaceAll("\\s", ""));
        assertThat(message).hasSize(Integer.parseInt(found.group(1)));
        return message;
    }

    private static Party certified(Trace trace, String section, String role) {
        CredentialId thumbprint = new CredentialId(CBORObject.DecodeFromBytes(trace.get(section, "ID_CRED_" + role)));
        byte[] certificate = Items.encode((Object) trace.get(section, "CRED_" + role + " (Raw"));
        return new Party(
                new Credential(
                        certificate,
                        Optional.of(thumbprint),
                        KeyKind.ED25519,
                        trace.get(section, "PK_" + role),
                        Optional.empty()),
                IdentityKey.of(new SigningKey(Curve.ED25519, trace.get(section, "SK_" + role)))
                        .handle(),
                false);
    }

    private static Party claimed(Trace trace, String section, String role) throws ChannelFailure {
        byte[] claims = trace.values
                .valueStream()
                .filter(value -> value.get("label").asText().startsWith("CRED_" + role))
                .map(value -> hex(value.get("hex").asText()))
                .findFirst()
                .orElseThrow();
        return new Party(
                Credential.parse(claims),
                IdentityKey.of(new SigningKey(Curve.P256, trace.get(section, "SK_" + role)))
                        .handle(),
                false);
    }

    private static Responder staticResponder(Trace trace) throws ChannelFailure {
        return responder(
                claimed(trace, "3.4", "R"),
                claimed(trace, "3.5", "I"),
                Ephemeral.of(new SigningKey(Curve.P256, trace.get("3.4", "private key Y"))),
                "27");
    }

    private static Initiator staticInitiator(Trace trace) throws ChannelFailure {
        return new Initiator(
                new Initiator.Settings(
                        Method.STATIC_DH,
                        List.of(claimed(trace, "3.5", "I")),
                        Peers.only(claimed(trace, "3.4", "R").credential()),
                        id("37"),
                        false),
                Suite.P256,
                List.of(6, 2),
                Ephemeral.of(new SigningKey(Curve.P256, trace.get("3.3", "private key X"))));
    }

    private static Responder responder(Party self, Party peer, Ephemeral ephemeral, String id) {
        return new Responder(
                List.of(self),
                Peers.only(peer.credential()),
                new HalfOpenTable(4, Responder.LIFETIME, Clock.systemUTC()),
                suite -> ephemeral,
                () -> id(id));
    }
}
