package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.json;
import static dev.roost.verifier.Samples.resolve;

import com.upokecenter.cbor.CBORObject;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Input that is built to cost stack, memory or time, or to get into a refusal's text. */
class HostileInputTest {
    static List<Named<String>> cborItems() {
        return List.of(
                Named.of("deep arrays", "81".repeat(8000) + "00"),
                Named.of("deep indefinite arrays", "9f".repeat(8000)),
                Named.of("deep tags", "c1".repeat(8000) + "00"),
                Named.of("deep chunks", "5f".repeat(8000)),
                Named.of("maps as keys", "a1".repeat(12) + "00".repeat(13)),
                Named.of("a huge array", "9a7ffffff000"),
                Named.of("a huge map", "bbffffffffffffffff0000"),
                Named.of("a huge string", "5a7ffffff000"),
                Named.of("a string of negative length", "7bffffffffffffffff"),
                Named.of("a huge exponent", "c4821b7fffffffffffffff01"),
                Named.of("a huge binary exponent", "c5821a7fffffff03"),
                Named.of("a bignum exponent", "d9010882c2590fa0" + "ff".repeat(4000) + "01"),
                Named.of("a huge mantissa", "c48200c2591f40" + "ff".repeat(8000)),
                Named.of("a fraction over zero", "d81e820100"),
                Named.of("an item that refers to itself", "d81c81d81d00"));
    }

    @ParameterizedTest
    @MethodSource("cborItems")
    void hostileCborIsRefusedWhereverItStands(String item) {
        assertRefused(Reason.MALFORMED, () -> ED25519.accept(ED25519.coseWithHeaders("a101" + item, "a1064101")));
        assertRefused(Reason.MALFORMED, () -> ED25519.accept(ED25519.coseWithHeaders("a2012702" + item, "a1064101")));
        assertRefused(
                Reason.MALFORMED, () -> ED25519.accept(ED25519.coseWithHeaders("a10127", "a2064101" + item + "00")));
        assertRefused(Reason.MALFORMED, () -> ED25519.accept(ED25519.coseWithHeaders("a10127", "a106" + item)));
        assertRefused(Reason.MALFORMED, () -> DeviceKey.parse(hex("a3 01" + item + "2006 2140"), new byte[0]));
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(hex("81a102" + item)));
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(hex("81a20201" + item + "00")));
    }

    @Test
    void hostileJsonIsRefused() {
        for (String value : List.of(
                "[".repeat(8000),
                "{'a':".repeat(1600),
                "9".repeat(8000),
                "1e" + "9".repeat(900),
                "0." + "1".repeat(8000))) {
            assertRefused(Reason.BAD_PAYLOAD, () -> resolve(json("[{'v':" + value + "}]")));
            assertRefused(
                    Reason.MALFORMED,
                    () -> ED25519.accept(
                            ED25519.jwsWithHeader("{'alg':'EdDSA','kid':'ID','url':'URL','seq':" + value + "}")));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "\\u001b[2J\\n", "\uD83D\uDE00", "\u202e"})
    void aSendersTextIsShortAndHarmlessInARefusal(String piece) {
        String text = piece.repeat(300);

        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(json("[{'v':1,'n':' " + text + "'}]")));
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(json("[{'v':1,'" + text + "_':1}]")));
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(json("[{'" + text + "':1,'" + text + "':1}]")));
        assertRefused(Reason.MALFORMED, () -> ED25519.accept(ED25519.jss("'pk-" + text + "':1")));
        assertRefused(
                Reason.UNSUPPORTED_ALGORITHM,
                () -> ED25519.accept(ED25519.jwsWithHeader("{'alg':'" + text + "','kid':'ID','url':'URL','seq':1}")));
        String label = HexFormat.of().formatHex(CBORObject.FromObject(text).EncodeToBytes());
        assertRefused(
                Reason.MALFORMED,
                () -> ED25519.accept(ED25519.coseWithHeaders("a20127" + label + "00", "a2064101" + label + "00")));
        assertRefused(
                Reason.UNSUPPORTED_ALGORITHM,
                () -> ED25519.accept(ED25519.coseWithHeaders("a101" + label, "a1064101")));
    }
}
