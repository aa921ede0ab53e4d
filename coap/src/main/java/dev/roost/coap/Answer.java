package dev.roost.coap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Limits;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** What to send back. Immutable, so that many observers can share one. */
public record Answer(ResponseCode code, int contentFormat, byte[] payload, List<Option> options) {
    private static final int RETRY_SECONDS = 2;

    public static Answer of(ResponseCode code) {
        return of(code, ContentFormat.NONE, new byte[0]);
    }

    public static Answer of(ResponseCode code, int contentFormat, byte[] payload) {
        return new Answer(code, contentFormat, payload, List.of());
    }

    public static Answer content(int contentFormat, byte[] payload) {
        return of(ResponseCode.CONTENT, contentFormat, payload);
    }

    /** An error in the style of a refusal, for what only CoAP has a code for. */
    public static Answer error(ResponseCode code, String reason, String explanation) {
        return of(code, ContentFormat.NONE, (reason + ": " + explanation).getBytes(UTF_8));
    }

    public static Answer onlyMethods(String allowed) {
        return error(ResponseCode.METHOD_NOT_ALLOWED, "method-not-allowed", "this path takes only " + allowed);
    }

    public static Answer notAcceptable(String available) {
        return error(ResponseCode.NOT_ACCEPTABLE, "not-acceptable", "this is available as " + available);
    }

    /** Asks a client to show that it receives. */
    static Answer challenging(byte[] echo) {
        return refusing(new Refusal(Reason.CHALLENGE, "repeat with this Echo option"))
                .withEcho(echo);
    }

    public static Answer refusing(Refusal refusal) {
        return refusing(refusal, Limits.MESSAGE_BYTES);
    }

    static Answer refusing(Refusal refusal, int bodyLimit) {
        Answer answer = error(codeFor(refusal.reason()), refusal.reason().toString(), refusal.explanation());
        return switch (refusal.reason()) {
            case TOO_LARGE -> answer.with(StandardOptionRegistry.SIZE1.create(bodyLimit));
            case OVERLOADED -> answer.withMaxAge(RETRY_SECONDS);
            default -> answer;
        };
    }

    private static ResponseCode codeFor(Reason reason) {
        return switch (reason) {
            case MALFORMED, UNSUPPORTED_ALGORITHM, BAD_PAYLOAD, HANDSHAKE_FAILED, BAD_TAG -> ResponseCode.BAD_REQUEST;
            case SIGNATURE_REQUIRED,
                    BAD_SIGNATURE,
                    REPLAY,
                    STALE,
                    CHALLENGE,
                    OUT_OF_WINDOW,
                    CHANNEL_REQUIRED,
                    UNKNOWN_CONTEXT -> ResponseCode.UNAUTHORIZED;
            case NOT_AUTHORIZED, REVOKED -> ResponseCode.FORBIDDEN;
            case UNKNOWN_TOPIC -> ResponseCode.NOT_FOUND;
            case TOO_LARGE -> ResponseCode.REQUEST_ENTITY_TOO_LARGE;
            case UNSUPPORTED_FORMAT -> ResponseCode.UNSUPPORTED_CONTENT_FORMAT;
            case OVERLOADED -> ResponseCode.SERVICE_UNAVAILABLE;
        };
    }

    /** Adds the Location-Path options for an absolute path. */
    public Answer withLocation(String path) {
        Answer answer = this;
        for (String segment : Splitter.on('/').omitEmptyStrings().split(path)) {
            answer = answer.with(StandardOptionRegistry.LOCATION_PATH.create(segment));
        }
        return answer;
    }

    public Answer withMaxAge(long seconds) {
        return with(StandardOptionRegistry.MAX_AGE.create(seconds));
    }

    public Answer withEcho(byte[] value) {
        return with(StandardOptionRegistry.ECHO.create(value));
    }

    Answer with(Option option) {
        return new Answer(
                code,
                contentFormat,
                payload,
                ImmutableList.<Option>builder().addAll(options).add(option).build());
    }

    Answer withPayload(byte[] part) {
        return new Answer(code, contentFormat, part, options);
    }

    public boolean isSuccess() {
        return code.isSuccess();
    }

    Response toResponse() {
        Response response = new Response(code);
        response.setPayload(payload);
        if (contentFormat != ContentFormat.NONE) {
            response.getOptions().setContentFormat(contentFormat);
        }
        options.forEach(response.getOptions()::addOption);
        return response;
    }
}
