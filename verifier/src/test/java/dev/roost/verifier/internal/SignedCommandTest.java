package dev.roost.verifier.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SignedCommandTest {
    private static final long NUMBER = 1_798_185_600_000L;
    private static final Instant TIME = Instant.ofEpochSecond(1_798_185_660);
    private static final Instant EXPIRY = Instant.ofEpochSecond(1_798_189_200);
    private static final SigningKey DEVICE = seeded(1);
    private static final SigningKey GATEWAY = seeded(2);
    private static final Binding REQUEST = new Binding(DEVICE.identity(), Receipt.target(DEVICE.identity()), 7);
    private static final SignedCommand VALVE = command(action("valve", new Instruction.Numeric(40)));

    @Test
    void theManualsWorkedBytesAreWhatBothSidesSend() throws IOException {
        Identity device = DEVICE.identity();
        Instruction handover = new Instruction.Handover(
                Identity.parse("00112233445566778899aabbccddeeff"), Optional.of("coap://new.example:5683"));
        Map<String, byte[]> expected = Map.of(
                "device", device.toBytes(),
                "gateway", GATEWAY.identity().toBytes(),
                "request-aad", REQUEST.externalData(),
                "request", CoseEnvelope.seal(DEVICE, REQUEST, Receipt.NONE.encode(), 1, false),
                "command-aad", new Binding(device, SignedCommand.target(device), NUMBER).externalData(),
                "command", seal(VALVE),
                "receipt",
                        CoseEnvelope.seal(
                                DEVICE,
                                new Binding(device, REQUEST.target(), 8),
                                new Receipt(NUMBER, Receipt.Status.DONE, "").encode(),
                                1,
                                false),
                "handover", seal(new SignedCommand(NUMBER + 1, 8, TIME, EXPIRY, handover)));

        Map<String, String> printed = Pattern.compile("(?m)^([a-z-]+) +([0-9a-f]{32,}(?:\\R +[0-9a-f]+)*)$")
                .matcher(Files.readString(Path.of("../docs/actuators.md")))
                .results()
                .collect(Collectors.toMap(
                        row -> row.group(1), row -> row.group(2).replaceAll("\\s", "")));

        assertThat(printed).containsOnlyKeys(expected.keySet());
        expected.forEach((name, bytes) ->
                assertThat(printed.get(name)).as(name).isEqualTo(HexFormat.of().formatHex(bytes)));
    }

    @Test
    void everyKindOfInstructionArrivesAsItWasSent() throws Refusal {
        for (Instruction instruction : List.of(
                new Instruction.Action("reboot", Optional.empty()),
                action("n", new Instruction.Numeric(-Window.MAX_SEQUENCE)),
                action("n", new Instruction.Numeric(21.5)),
                action("n", new Instruction.Numeric(0.1)),
                action("open valve", new Instruction.Flag(false)),
                action("say", new Instruction.Text("")),
                new Instruction.Handover(DEVICE.identity(), Optional.empty()))) {
            assertThat(open(seal(command(instruction)))).isEqualTo(command(instruction));
            assertThat(Instructions.decode(Instructions.encode(instruction))).isEqualTo(instruction);
        }
    }

    @Test
    void theLargestCommandHasAtMost300Bytes() {
        String text = "x".repeat(Instruction.TEXT_BYTES);
        Instant late = Instant.ofEpochSecond(1L << 40);
        for (Instruction largest : List.of(
                action("n".repeat(Instruction.NAME_BYTES), new Instruction.Text(text)),
                new Instruction.Handover(DEVICE.identity(), Optional.of(text)))) {
            assertThat(seal(new SignedCommand(Window.MAX_SEQUENCE, Window.MAX_SEQUENCE, late, late, largest)))
                    .hasSizeLessThanOrEqualTo(300);
        }
    }

    @Test
    void aCommandHoldsOnlyForItsGatewayItsDeviceItsRequestAndOnce() {
        byte[] sealed = seal(VALVE);
        PublicPoint key = GATEWAY.publicPoint();
        Identity other = seeded(3).identity();

        assertThatThrownBy(() -> SignedCommand.open(sealed, seeded(3).publicPoint(), REQUEST, 0))
                .hasMessageStartingWith("bad-signature");
        assertThatThrownBy(() -> SignedCommand.open(sealed, key, new Binding(other, Receipt.target(other), 7), 0))
                .hasMessageStartingWith("bad-signature");
        assertThatThrownBy(
                        () -> SignedCommand.open(sealed, key, new Binding(REQUEST.identity(), REQUEST.target(), 8), 0))
                .hasMessageStartingWith("replay");
        assertThatThrownBy(() -> SignedCommand.open(sealed, key, REQUEST, NUMBER))
                .hasMessageStartingWith("replay");
    }

    @Test
    void noBitOfACommandCanBeChanged() {
        for (int bit = 0; bit < Byte.SIZE * seal(VALVE).length; bit++) {
            byte[] changed = seal(VALVE);
            changed[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            assertThatThrownBy(() -> open(changed)).as("bit %d", bit).isInstanceOf(Refusal.class);
        }
    }

    @Test
    void theSameKeysSignatureForAnotherPurposeIsNoCommand() throws Refusal {
        byte[] payload = Sign1.decode(seal(VALVE)).payload();
        for (String target : List.of("/rd/1", REQUEST.target())) {
            byte[] message =
                    CoseEnvelope.seal(GATEWAY, new Binding(DEVICE.identity(), target, NUMBER), payload, 8, true);
            assertThatThrownBy(() -> open(message)).hasMessageStartingWith("bad-signature");
        }
        assertThat(TopicPaths.isValid("/" + Receipt.SEGMENT)).isFalse();
        assertThat(TopicPaths.isValid("/_command")).isFalse();
    }

    @Test
    void whatALaterReleaseAddsIsIgnoredOrReportedAsUnknown() throws Refusal {
        CBORObject body = CBORObject.DecodeFromBytes(Sign1.decode(seal(VALVE)).payload());
        Binding binding = new Binding(DEVICE.identity(), SignedCommand.target(DEVICE.identity()), NUMBER);

        assertThat(open(CoseEnvelope.seal(GATEWAY, binding, body.Add(99, "new").EncodeToBytes(), 8, true)))
                .isEqualTo(VALVE);
        body.set(CBORObject.FromObject(4), CBORObject.FromObject("roost-update"));
        assertThat(open(CoseEnvelope.seal(GATEWAY, binding, body.EncodeToBytes(), 8, true))
                        .instruction())
                .isEqualTo(new Instruction.Unknown("roost-update"));
        assertThat(Receipt.decode(HexFormat.of().parseHex("a3010502090900")))
                .isEqualTo(new Receipt(5, Receipt.Status.FAILED, ""));
    }

    @Test
    void aReceiptForCommandZeroIsNone() throws Refusal {
        assertThat(Receipt.decode(HexFormat.of().parseHex("a301000201036178"))).isEqualTo(Receipt.NONE);
    }

    @Test
    void theTimeSinceTheRequestCountsTowardsTheExpiry() {
        assertThat(VALVE.hasExpired(Duration.ofSeconds(3539))).isFalse();
        assertThat(VALVE.hasExpired(Duration.ofMinutes(59))).isTrue();
    }

    private static SigningKey seeded(int value) {
        byte[] seed = new byte[32];
        Arrays.fill(seed, (byte) value);
        return new SigningKey(Curve.ED25519, seed);
    }

    private static Instruction action(String name, Instruction.Value value) {
        return new Instruction.Action(name, Optional.of(value));
    }

    private static SignedCommand command(Instruction instruction) {
        return new SignedCommand(NUMBER, REQUEST.sequence(), TIME, EXPIRY, instruction);
    }

    private static byte[] seal(SignedCommand command) {
        return command.seal(GATEWAY, false, DEVICE.identity());
    }

    private static SignedCommand open(byte[] message) throws Refusal {
        return SignedCommand.open(message, GATEWAY.publicPoint(), REQUEST, NUMBER - 1);
    }
}
