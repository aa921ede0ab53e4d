package dev.roost.coap;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Channel;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.OptionDefinition;

/** A channel whose messages travel inside ordinary requests. */
public interface Tunnel {
    /** The critical options by which its requests are known. */
    List<OptionDefinition> options();

    boolean carries(Request outer);

    /** Never waits, and never fails. Requests that can be opened at once keep their order. */
    CompletableFuture<Result> open(Request outer);

    /** What came of a request. */
    sealed interface Result {}

    /** It is not served, and the channel has its own way to say so. */
    record TurnedDown(Response response, Refusal refusal, Optional<Identity> claimed) implements Result {}

    /** Each response to the inner request goes through the function, which gives an error once the channel has ended. */
    record Opened(Request inner, Channel channel, UnaryOperator<Response> protect) implements Result {}
}
