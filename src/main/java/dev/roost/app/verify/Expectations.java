package dev.roost.app.verify;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Window;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the gateway would know about a message, given as options. */
final class Expectations {
    private static final Set<Integer> BARE_KEY_LENGTHS = Set.of(32, 33, 64, 65);

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "The device's COSE_Key: a lookup's pk, or hex. A registration carries its own.")
    @Nullable
    String key;

    @Option(
            names = "--other",
            paramLabel = "BYTES",
            description = "The key's pk-other, written as --key is: in base64url or in hex.")
    @Nullable
    String other;

    @Option(
            names = "--target",
            paramLabel = "PATH",
            description =
                    "Where the message was sent: /ps/data/<identity>/temp, just /temp, or /rd with its query. Default: the url of a JWS or JSS, or /rd for a registration.")
    @Nullable
    String target;

    @Option(
            names = "--sequence",
            paramLabel = "NUMBER",
            description = "The message's full number, if its Partial IV is shortened.")
    @Nullable
    Long sequence;

    @Option(
            names = "--last",
            paramLabel = "NUMBER",
            description = "The device's last accepted number, to find the full one as a gateway does.")
    @Nullable
    Long last;

    @Option(
            names = "--window",
            paramLabel = "SIZE",
            description = "How far above --last a reading may be. Default: 1024.")
    long window = 1024;

    @Option(
            names = "--short-path",
            paramLabel = "PATH",
            description = "The /s/<handle>/<n> that the reading went to, to tell if it was signed by mistake.")
    @Nullable
    String shortPath;

    @Option(names = "--allow-weak-curves", description = "Accept keys on the small curves.")
    boolean weakCurves;

    /** The key that the options give, if any. No message repeats it, in case it is a private one. */
    Optional<DeviceKey> deviceKey() throws Refusal {
        if (key == null) {
            if (other != null) {
                throw new CommandFailure("--other needs --key");
            }
            return Optional.empty();
        }
        // In base64url a CBOR map starts with a letter from o to v, which no hex does.
        boolean hex = !key.strip().matches("(?s)[o-v].*");
        byte[] coseKey = decode(key, hex, "--key");
        try {
            return Optional.of(DeviceKey.parse(coseKey, other == null ? new byte[0] : decode(other, hex, "--other")));
        } catch (Refusal refusal) {
            if (BARE_KEY_LENGTHS.contains(coseKey.length)) {
                throw new CommandFailure(
                        "--key looks like a bare key; a COSE_Key is a301012006215820 <key> for Ed25519, and a401022001215820 <x> 225820 <y> for P-256",
                        refusal);
            }
            throw refusal;
        }
    }

    void requireNumbersInRange() {
        requireInRange("--sequence", sequence, 1);
        requireInRange("--last", last, 0);
        requireInRange("--window", window, 1);
    }

    private static void requireInRange(String option, @Nullable Long number, int least) {
        if (number != null && (number < least || number > Window.MAX_SEQUENCE)) {
            throw new CommandFailure(option + " is from " + least + " to 2^53 - 1, not " + number);
        }
    }

    private static byte[] decode(String text, boolean hex, String option) {
        try {
            return hex ? HexDump.parse(text) : Base64.getUrlDecoder().decode(text.strip());
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(
                    option
                            + (option.equals("--key")
                                    ? " is not a COSE_Key in base64url or hex"
                                    : " is not in " + (hex ? "hex" : "base64url") + ", as --key is"),
                    e);
        }
    }
}
