package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.coap.Tunnel;
import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.Protection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.OptionDefinition;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** OSCORE in front of every resource. */
public record OscoreTunnel(ChannelServer server) implements Tunnel {
    @Override
    public List<OptionDefinition> options() {
        return List.of(StandardOptionRegistry.OSCORE, ChannelOptions.EDHOC);
    }

    @Override
    public boolean carries(Request outer) {
        return ChannelServer.isProtected(outer);
    }

    @Override
    public CompletableFuture<Result> open(Request outer) {
        return server.open(outer).thenApply(outcome -> {
            if (outcome instanceof Outcome.Opened opened) {
                return new Opened(
                        opened.request(),
                        new Channel(Protection.OSCORE, opened.context().peer()),
                        response -> protect(opened, response));
            }
            Outcome.Refused refused = (Outcome.Refused) outcome;
            return new TurnedDown(
                    refused.response(),
                    Errors.asRefusal(refused.failure()),
                    refused.failure().peer());
        });
    }

    private static Response protect(Outcome.Opened opened, Response response) {
        try {
            return opened.protect(response);
        } catch (ChannelFailure ended) {
            return Errors.oscore(ended);
        }
    }
}
