package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import com.upokecenter.cbor.CBORType;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.verifier.internal.Quote;

/** EDHOC's error messages (RFC 9528, section 6). Nothing protects them. */
public final class ErrorMessage {
    private static final int UNSPECIFIED = 1;
    private static final int WRONG_SUITE = 2;
    private static final int UNKNOWN_CREDENTIAL = 3;

    private ErrorMessage() {}

    /** The error with the most telling code. */
    public static byte[] of(ChannelFailure failure) {
        if (failure instanceof WrongSuite wrong) {
            return concatenate(Items.encode(WRONG_SUITE), Items.encodeSuites(wrong.supported()));
        }
        return failure.fault() == Fault.UNKNOWN_CREDENTIAL
                ? Items.encode(UNKNOWN_CREDENTIAL, true)
                : unspecified(failure);
    }

    /** Code 1, the only one that may answer a combined request. */
    public static byte[] unspecified(ChannelFailure failure) {
        return Items.encode(UNSPECIFIED, failure.getMessage());
    }

    /** An error starts with an integer, and messages 2 to 4 with a byte string. */
    static boolean isError(byte[] message) {
        return message.length > 0 && (message[0] & 0xc0) == 0;
    }

    /** What the peer's error says. */
    public static ChannelFailure read(byte[] message) throws ChannelFailure {
        Items items = new Items(message, "the error message");
        int code = items.integer("ERR_CODE");
        if (code == WRONG_SUITE) {
            return new WrongSuite(items.suites("SUITES_R"));
        }
        String text = items.nextIs(CBORType.TextString) ? items.next("ERR_INFO").AsString() : "";
        // The text is how a gateway says this of a combined request.
        if (code == UNKNOWN_CREDENTIAL || text.startsWith(Fault.UNKNOWN_CREDENTIAL + ":")) {
            return new ChannelFailure(Fault.UNKNOWN_CREDENTIAL, "the peer does not know this key by its kid");
        }
        return new ChannelFailure(
                text.startsWith(Fault.NOT_ADMITTED + ":") ? Fault.NOT_ADMITTED : Fault.PEER_ERROR,
                "the peer sent error " + code + " " + Quote.of(text));
    }
}
