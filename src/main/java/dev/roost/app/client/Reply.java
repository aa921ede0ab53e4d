package dev.roost.app.client;

import com.google.common.base.Ascii;
import dev.roost.verifier.Reason;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Response;

/** How a confirmable request ended. */
public sealed interface Reply {
    /** The reply in one line, for a person. */
    String describe();

    /** A response, whether success or refusal. */
    record Answer(Response response) implements Reply {
        private static final int ECHO = 252;
        private static final int SHOWN_CHARACTERS = 200;

        public ResponseCode code() {
            return response.getCode();
        }

        public boolean isRefusedAs(Reason reason) {
            return !response.isSuccess() && response.getPayloadString().startsWith(reason + ":");
        }

        /** The Echo option (RFC 9175) of a 4.01. */
        public Optional<Option> echo() {
            return response.getOptions().getOthers().stream()
                    .filter(option -> option.getNumber() == ECHO && code() == ResponseCode.UNAUTHORIZED)
                    .findFirst();
        }

        public Duration maxAge() {
            return Duration.ofSeconds(response.getOptions().getMaxAge());
        }

        @Override
        public String describe() {
            String text = response.isSuccess() ? "" : response.getPayloadString();
            return (code().text + " " + Ascii.truncate(text, SHOWN_CHARACTERS, "...")).strip();
        }
    }

    /** A CoAP Reset, which is how a gateway says that a number is out of its window. */
    record Reset() implements Reply {
        @Override
        public String describe() {
            return "a Reset";
        }
    }

    /** Nothing usable came back, so the request may or may not have been carried out. */
    record Silence(String describe) implements Reply {}
}
