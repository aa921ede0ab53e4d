package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.Arrays;

/**
 * The payload with which a device asks for its next command: the last one that it took, and how that ended.
 *
 * @param number 0 if it has never taken one
 * @param text empty for none
 */
public record Receipt(long number, Status status, String text) {
    public static final Receipt NONE = new Receipt(0, Status.DONE, "");
    public static final int TEXT_BYTES = 128;

    /** The last segment of the signed target, and of the short path. No topic starts with this character. */
    public static final String SEGMENT = "_ask";

    public static final String SHORT_SEGMENT = "c";

    private static final int NUMBER = 1;
    private static final int STATUS = 2;
    private static final int TEXT = 3;

    /** How a command ended. */
    public enum Status {
        DONE(0),
        FAILED(1),
        EXPIRED(2);

        private final int code;

        Status(int code) {
            this.code = code;
        }

        /** A code from a later release is some kind of failure. */
        static Status of(long code) {
            return Arrays.stream(values())
                    .filter(status -> status.code == code)
                    .findFirst()
                    .orElse(FAILED);
        }
    }

    public static String target(Identity device) {
        return TopicPaths.target(device, "/" + SEGMENT);
    }

    public byte[] encode() {
        CBORObject map = CBORObject.NewOrderedMap();
        if (number > 0) {
            map.Add(NUMBER, number).Add(STATUS, status.code);
        }
        return (text.isEmpty() ? map : map.Add(TEXT, text)).EncodeToBytes();
    }

    public static Receipt decode(byte[] payload) throws Refusal {
        CBORObject map = Cbor.decode(payload, "the receipt", Reason.BAD_PAYLOAD);
        if (!Cbor.is(map, CBORType.Map)) {
            throw new Refusal(Reason.BAD_PAYLOAD, "a receipt is a CBOR map");
        }
        if (Cbor.get(map, NUMBER) == null) {
            return NONE;
        }
        CBORObject text = Cbor.get(map, TEXT);
        if (text != null
                && (!Cbor.is(text, CBORType.TextString) || text.AsString().getBytes(UTF_8).length > TEXT_BYTES)) {
            throw new Refusal(Reason.BAD_PAYLOAD, "a receipt's result (3) is text of at most " + TEXT_BYTES + " bytes");
        }
        long number = unsigned(map, NUMBER, "a receipt's command number");
        Status status = Status.of(unsigned(map, STATUS, "a receipt's status"));
        return number == 0 ? NONE : new Receipt(number, status, text == null ? "" : text.AsString());
    }

    static long unsigned(CBORObject map, int label, String what) throws Refusal {
        CBORObject item = Cbor.get(map, label);
        if (item == null
                || !Cbor.is(item, CBORType.Integer)
                || !item.CanValueFitInInt64()
                || item.AsInt64Value() < 0
                || item.AsInt64Value() > Window.MAX_SEQUENCE) {
            throw new Refusal(Reason.BAD_PAYLOAD, what + " (" + label + ") is an integer from 0 to 2^53 - 1");
        }
        return item.AsInt64Value();
    }
}
