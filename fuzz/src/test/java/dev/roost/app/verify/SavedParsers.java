package dev.roost.app.verify;

import static dev.roost.fuzz.Samples.DEVICE;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.PATH;
import static dev.roost.fuzz.Samples.READING;
import static dev.roost.fuzz.Samples.REGISTRATION;
import static dev.roost.fuzz.Samples.links;
import static dev.roost.fuzz.Samples.readings;
import static dev.roost.fuzz.Samples.utf8;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.history.ReadingJson;
import dev.roost.broker.StoredReading;
import dev.roost.fuzz.Parser;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Protection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The files that {@code roost verify} reads. */
public final class SavedParsers {
    private static final Report REPORT = new Report(new PrintWriter(Writer.nullWriter()));

    private SavedParsers() {}

    public static List<Parser> all() {
        byte[][] readings = readings();
        String item = ReadingJson.of(
                new StoredReading(
                        1,
                        KEY.identity(),
                        PATH,
                        Protection.SIGNATURE,
                        READING.sequence(),
                        NOW,
                        ContentFormat.COSE_SIGN1,
                        readings[0]),
                Optional.of(DEVICE));
        String hex = HexFormat.ofDelimiter(", ").withPrefix("0x").formatHex(readings[0]);
        return List.of(
                Parser.ofBytes("saved reading", CommandFailure.class, file -> examine(file, PATH), readings),
                Parser.ofBytes(
                        "saved registration",
                        CommandFailure.class,
                        file -> examine(file, null),
                        CoseEnvelope.seal(KEY, REGISTRATION, links(), 1, true)),
                Parser.ofText(
                        "hex dump",
                        IllegalArgumentException.class,
                        HexDump::parse,
                        "msg = {" + hex + "};",
                        "00000000: 8443 a101  .C..",
                        "00000000  84 43  |.C|\n00000002"),
                Parser.ofText(
                        "key option",
                        CommandFailure.class,
                        SavedParsers::key,
                        Base64Url.encode(DEVICE.encoded()),
                        HexFormat.of().formatHex(DEVICE.encoded())),
                Parser.ofBytes(
                        "saved history",
                        CommandFailure.class,
                        SavedParsers::audit,
                        utf8(item),
                        utf8("{\"items\":[" + item + "]}")));
    }

    private static void key(String text) {
        Expectations expected = new Expectations();
        expected.key = text;
        try {
            expected.deviceKey();
        } catch (Refusal reported) {
            throw new CommandFailure(reported.explanation(), reported);
        }
    }

    private static void examine(byte[] file, String target) {
        Expectations expected = new Expectations();
        expected.key = Base64Url.encode(DEVICE.encoded());
        expected.target = target;
        if (!SavedHistory.looksLike(file)) {
            new Examination(expected, REPORT, Clock.fixed(NOW, ZoneOffset.UTC)).passes(file);
        }
    }

    private static void audit(byte[] file) throws IOException {
        Audit audit = new Audit(KEY.identity(), false, false, REPORT);
        SavedHistory.read(new ByteArrayInputStream(file), audit::check);
        audit.conclude();
    }
}
