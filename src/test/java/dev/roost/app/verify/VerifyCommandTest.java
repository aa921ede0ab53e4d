package dev.roost.app.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.roost.app.Main;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.TopicPaths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bouncycastle.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class VerifyCommandTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final SigningKey KEY = new SigningKey(Curve.P256, new byte[] {1, 2, 3});
    private static final String PK = Base64Url.encode(KEY.publicPoint().encode());
    private static final String TARGET = TopicPaths.target(KEY.identity(), "/temp");
    private static final Binding BINDING = new Binding(KEY.identity(), TARGET, 300);
    private static final byte[] PACK = "[{\"v\":21.5,\"t\":1760000000}]".getBytes(UTF_8);
    private static final byte[] READING = CoseEnvelope.seal(KEY, BINDING, PACK, 1, false);
    private static final String RECORD = "{\"n\":\"temp\",\"v\":21.5,\"t\":1760000000}";

    @TempDir
    Path folder;

    private record Run(int status, String out, String err) {
        void passedWith(String... texts) {
            assertThat(status).as(out + err).isZero();
            assertThat(out).contains(texts).doesNotContain("FAIL");
        }

        void failedWith(String... texts) {
            assertThat(status).as(out + err).isEqualTo(1);
            assertThat(out + err).contains(texts).doesNotContain("Exception");
        }
    }

    @Test
    void aGoodReadingShowsEachStepAndItsRecords() throws IOException {
        Run run = verify(READING, "--key", PK, "--target", TARGET, "--last", "299");

        run.passedWith(RECORD);
        assertThat(run.out().lines())
                .containsExactly(
                        "ok   input      104 bytes, read as binary",
                        "ok   envelope   COSE_Sign1 with a payload of 27 bytes",
                        "ok   key        P-256 key of " + KEY.identity(),
                        "ok   target     " + TARGET,
                        "ok   algorithm  -7 with a signature of 64 bytes",
                        "ok   number     300",
                        "ok   signature  valid",
                        "ok   payload    1 record",
                        "     record     " + RECORD);
    }

    @Test
    void hexOnStandardInputWorksWithOptionsFromTheEnvironment() {
        InputStream original = System.in;
        System.setIn(new ByteArrayInputStream(
                ("\ufeff" + HexFormat.ofDelimiter(" ").formatHex(READING) + "\r\n").getBytes(UTF_8)));
        try {
            run(
                            Map.of("ROOST_KEY", HEX.formatHex(KEY.publicPoint().encode()), "ROOST_SEQUENCE", "300"),
                            List.of("-", "--target", "coap://[::1]" + TARGET))
                    .passedWith("read as hex", RECORD);
        } finally {
            System.setIn(original);
        }
    }

    @Test
    void joseEnvelopesNameTheirOwnTargetAndMayEndInANewline() throws IOException {
        for (byte[] message : List.of(
                JwsEnvelope.seal(KEY, BINDING, PACK, false),
                JwsEnvelope.seal(KEY, BINDING, PACK, true),
                JssEnvelope.seal(KEY, BINDING, Map.of("temp", 21.5)))) {
            verify(Arrays.append(message, (byte) '\n'), "--key", PK).passedWith(TARGET, "\"v\":21.5", "must not send");
            verify(message, "--key", PK, "--target", "/door")
                    .failedWith("FAIL signature  bad-signature: url is not", "url        " + TARGET);
        }
    }

    @Test
    void otherInformationIsWrittenAsTheKeyIs() throws IOException {
        Identity identity = KEY.publicPoint().identity(HEX.parseHex("abcd"));
        String target = TopicPaths.target(identity, "/temp");
        byte[] message = CoseEnvelope.seal(KEY, new Binding(identity, target, 1), PACK, 1, true);

        verify(message, "--key", PK, "--other", "q80", "--target", target).passedWith(RECORD);
        verify(message, "--key", HEX.formatHex(KEY.publicPoint().encode()), "--other", "AB CD", "--target", target)
                .passedWith(RECORD);
        verify(message, "--key", PK, "--target", target).failedWith("FAIL target", "--other");
    }

    @Test
    void aRegistrationBringsItsOwnKey() throws IOException {
        byte[] message = registration("/rd?lt=60", "</temp>;pk=\"" + PK + "\",</door>");
        String stranger = Base64Url.encode(
                new SigningKey(Curve.ED25519, new byte[32]).publicPoint().encode());

        verify(message, "--target", "/rd?lt=60").passedWith("from the registration", TARGET, "/door");
        verify(message).failedWith("FAIL signature", "with its query");
        verify(message, "--target", "/rd?lt=60", "--key", stranger).failedWith("FAIL key");
        verify(message, "--target", "/rd?lt=60", "--last", "5").failedWith("FAIL number     replay");
        verify(registration("/rd", "</temp>;pk=" + PK), "--target", "/rd?lt=60").failedWith("without its query");
        verify(registration("/rd", "</temp>")).failedWith("FAIL key", "no link has");
        verify(registration("/rd", "</a/../b>;pk=" + PK)).failedWith("FAIL links");
    }

    static Stream<Arguments> mistakes() throws Refusal {
        Sign1 sign1 = Sign1.decode(READING);
        byte[] right = sign1.signingInput(BINDING.externalData());
        byte[] signature = sign1.signature();
        String aad = HEX.formatHex(BINDING.externalData());
        Function<String, byte[]> signAad = digits -> KEY.sign(sign1.signingInput(HEX.parseHex(digits)));
        BiFunction<String, Integer, byte[]> signFor = (target, number) ->
                KEY.sign(sign1.signingInput(new Binding(KEY.identity(), target, number).externalData()));
        return Stream.of(
                Arguments.of("no external AAD", signAad.apply("")),
                Arguments.of("44: the shortened number was signed", signFor.apply(TARGET, 44)),
                Arguments.of("299: the counter moved", signFor.apply(TARGET, 299)),
                Arguments.of("2604: the Partial IV is the end of another number", signFor.apply(TARGET, 2604)),
                Arguments.of("the short path was signed", signFor.apply("/s/a7Kp/0", 300)),
                Arguments.of("only /temp was signed", signFor.apply("/temp", 300)),
                Arguments.of("without its leading /", signFor.apply(TARGET.substring(1), 300)),
                Arguments.of("the NUL", signFor.apply(TARGET + "\0", 300)),
                Arguments.of("shortest form", signAad.apply(aad.replaceFirst("19012c$", "1a0000012c"))),
                Arguments.of("as bytes in place of an integer", signAad.apply(aad.replaceFirst("19012c$", "412c"))),
                Arguments.of(
                        "as text in place of 16 bytes",
                        signAad.apply(aad.replace(
                                "50" + KEY.identity(),
                                "7820" + HEX.formatHex(KEY.identity().toString().getBytes(UTF_8))))),
                Arguments.of(
                        "wrap it in a byte string",
                        KEY.sign(HEX.parseHex(HEX.formatHex(right).replace("584c" + aad, aad)))),
                Arguments.of("only the payload", KEY.sign(PACK)),
                Arguments.of(
                        "once too often",
                        KEY.sign(Hashing.sha256().hashBytes(right).asBytes())),
                Arguments.of(
                        "wrong order",
                        Arrays.concatenate(
                                Arrays.reverse(Arrays.copyOf(signature, 32)),
                                Arrays.reverse(Arrays.copyOfRange(signature, 32, 64)))),
                Arguments.of("no common mistake", new SigningKey(Curve.P256, new byte[] {9}).sign(right)));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aBadSignatureShowsTheExpectedBytesAndTheMistake(String hint, byte[] signature) throws IOException {
        byte[] message = Arrays.concatenate(Arrays.copyOf(READING, READING.length - 64), signature);
        String aad = "8466726f6f73743150" + KEY.identity() + "782e" + HEX.formatHex(TARGET.getBytes(UTF_8)) + "19012c";
        String expected = "846a5369676e61747572653143a10126584c" + aad + "581b" + HEX.formatHex(PACK);

        verify(message, "--key", PK, "--target", "/temp", "--sequence", "300", "--short-path", "/s/a7Kp/0")
                .failedWith("FAIL signature  bad-signature", "expected   " + expected + System.lineSeparator(), hint);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--target /temp | it holds for the number 300",
                "--target /temp --sequence 301 | FAIL number     bad-signature: the message carries 0x2c",
                "--target /temp --last 300 | FAIL number     replay",
                "--target /temp --last 290 --window 5 | FAIL number     out-of-window",
                "--target /temp --last 10 --sequence 300 | takes the number for 44",
                "--target /temp --last -1 | roost: --last is from 0",
                "--target /s/a7Kp/0 | signed for its long path",
                "--target /temp?x | FAIL target",
                "--sequence 300 | roost: a COSE reading needs --target",
                "--target /temp --other !! | roost: --other is not in base64url"
            })
    void optionsThatDoNotFitTheReadingAreExplained(String options, String explanation) throws IOException {
        verify(READING, ("--key " + PK + " " + options).split(" ", -1)).failedWith(explanation);
    }

    @Test
    void aBadKeyIsExplainedButNeverRepeated() throws IOException {
        verify(READING, "--target", "/temp").failedWith("needs --key");
        Map<String, String> causes = Map.of(
                "9d".repeat(32), "bare key", "my secret", "not a COSE_Key", "a401012006214023420102", "private part");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            Run run = verify(READING, "--key", cause.getKey(), "--target", "/temp");
            run.failedWith(cause.getValue());
            assertThat(run.out() + run.err()).doesNotContain(cause.getKey());
        }
    }

    @Test
    void eachBrokenPartIsNamed() throws IOException {
        String[] options = {"--key", PK, "--target", "/temp", "--sequence", "300"};

        verify(new byte[0], options).failedWith("FAIL envelope", "empty");
        verify("d2 84 43 a1 zz".getBytes(UTF_8), options).failedWith("FAIL input", "'zz'");
        verify(Arrays.copyOf(READING, 60), options).failedWith("FAIL envelope", "cut short");
        verify(PACK, options).failedWith("FAIL envelope   signature-required");
        verify(CoseEnvelope.seal(new SigningKey(Curve.ED25519, new byte[32]), BINDING, PACK, 1, false), options)
                .failedWith("FAIL algorithm");
        verify(CoseEnvelope.seal(KEY, BINDING, "[{}]".getBytes(UTF_8), 1, false), options)
                .failedWith("ok   signature", "FAIL payload");
        verify(new byte[(1 << 20) + 1], options).failedWith("more than 1 MiB");
        run(Map.of(), List.of(folder.resolve("absent").toString())).failedWith("roost: cannot read", "absent");
    }

    @Test
    void aBinaryFileIsNoHistory() throws IOException {
        verify(
                        new byte[] {0, 0, 0, '[', 127, 0, 0, 0},
                        "--history",
                        KEY.identity().toString())
                .failedWith("the history is binary");
    }

    @Test
    void aWeakCurveNeedsItsFlag() throws IOException {
        SigningKey weak = new SigningKey(Curve.SECT163K1, new byte[] {7});
        String pk = Base64Url.encode(weak.publicPoint().encode());
        byte[] message = CoseEnvelope.seal(
                weak, new Binding(weak.identity(), TopicPaths.target(weak.identity(), "/temp"), 1), PACK, 1, true);

        verify(message, "--key", pk, "--target", "temp").failedWith("--allow-weak-curves");
        verify(message, "--key", pk, "--target", "temp", "--allow-weak-curves").passedWith(RECORD);
    }

    @Test
    void aDevicesTextCannotSteerTheTerminal() throws IOException {
        Run run = verify(JssEnvelope.seal(KEY, BINDING, Map.of("note", "\u009b2J\u202e")), "--key", PK);

        run.passedWith("\\u009b2J\\u202e");
    }

    private static byte[] registration(String target, String links) {
        return CoseEnvelope.seal(KEY, new Binding(KEY.identity(), target, 5), links.getBytes(UTF_8), 1, true);
    }

    private Run verify(byte[] saved, String... options) throws IOException {
        Path file = Files.write(folder.resolve("saved"), saved);
        return run(
                Map.of(),
                Stream.concat(Stream.of(file.toString()), Stream.of(options)).toList());
    }

    private static Run run(Map<String, String> environment, List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine(environment)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of("verify"), arguments.stream()).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }
}
