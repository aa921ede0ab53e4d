package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.concurrent.CompletionException;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Response;

/** The unprotected responses that the RFCs give each failure. */
public final class Errors {
    private static final int RETRY_SECONDS = 2;

    private Errors() {}

    /** RFC 8613, sections 7.4 and 8.2. */
    public static Response oscore(ChannelFailure failure) {
        return switch (failure.fault()) {
            case UNKNOWN_CONTEXT, NOT_ADMITTED -> text(ResponseCode.UNAUTHORIZED, "Security context not found", 0);
            case REPLAY -> text(ResponseCode.UNAUTHORIZED, "Replay detected", 0);
            case BAD_TAG -> text(ResponseCode.BAD_REQUEST, "Decryption failed", 0);
            case OVERLOADED -> text(ResponseCode.SERVICE_UNAVAILABLE, failure.getMessage(), RETRY_SECONDS);
            default -> text(ResponseCode.BAD_OPTION, "Failed to decode COSE", 0);
        };
    }

    /** RFC 9528, appendix A.2.3. */
    static Response edhoc(ChannelFailure failure, byte[] errorMessage) {
        boolean overloaded = failure.fault() == Fault.OVERLOADED;
        Response response = new Response(overloaded ? ResponseCode.SERVICE_UNAVAILABLE : ResponseCode.BAD_REQUEST);
        response.setPayload(errorMessage).getOptions().setContentFormat(ChannelOptions.EDHOC_FORMAT);
        if (overloaded) {
            response.getOptions().setMaxAge(RETRY_SECONDS);
        }
        return response;
    }

    /** Whatever else went wrong, such as storage, a token or a full queue, the sender should try again. */
    static ChannelFailure of(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof Refusal refusal && refusal.reason() != Reason.OVERLOADED) {
            return new ChannelFailure(Fault.NOT_ADMITTED, refusal.getMessage(), refusal);
        }
        return cause instanceof ChannelFailure failure
                ? failure
                : new ChannelFailure(Fault.OVERLOADED, "the gateway cannot do this now", cause);
    }

    /** The failure as the refusal log and the metrics know it. */
    static Refusal asRefusal(ChannelFailure failure) {
        if (failure.getCause() instanceof Refusal refusal) {
            return refusal;
        }
        Reason reason = switch (failure.fault()) {
            case MALFORMED -> Reason.MALFORMED;
            case TOO_LARGE -> Reason.TOO_LARGE;
            case NOT_ADMITTED -> Reason.REVOKED;
            case UNKNOWN_CONTEXT -> Reason.UNKNOWN_CONTEXT;
            case BAD_TAG -> Reason.BAD_TAG;
            case REPLAY -> Reason.REPLAY;
            case CHALLENGE -> Reason.CHALLENGE;
            case OVERLOADED -> Reason.OVERLOADED;
            default -> Reason.HANDSHAKE_FAILED;
        };
        return new Refusal(reason, failure.getMessage());
    }

    private static Response text(ResponseCode code, String text, int maxAge) {
        Response response = new Response(code);
        response.setPayload(text).getOptions().setMaxAge(maxAge);
        return response;
    }
}
