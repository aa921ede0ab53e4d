package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.oscore.ServerContext;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;

/** What a gateway does with a request to one of its channels. */
public sealed interface Outcome {
    /** Send this as it is: a step of a handshake. */
    record Answered(Response response) implements Outcome {}

    /** Send this as it is, and count the failure. */
    record Refused(Response response, ChannelFailure failure) implements Outcome {}

    /** Serve the request, and protect each response to it. Only decryption and the replay window make one. */
    final class Opened implements Outcome {
        private final Request request;
        private final ServerContext context;
        private final ServerContext.Decrypted decrypted;

        Opened(Request request, ServerContext context, ServerContext.Decrypted decrypted) {
            this.request = request;
            this.context = context;
            this.decrypted = decrypted;
        }

        /** The inner request, with the outer one's type, Message ID, token and source. */
        public Request request() {
            return request;
        }

        /** Its peer is the sender. Key block-wise transfers by it too, so that no one else can add or fetch a block. */
        public ServerContext context() {
            return context;
        }

        /**
         * Any thread may call this, and it never waits. Protect notifications in the order in which they are to count.
         *
         * @throws ChannelFailure if the context has ended or has no number ready; send {@link Errors#oscore} instead
         */
        public Response protect(Response response) throws ChannelFailure {
            return Layers.outer(
                    response,
                    decrypted.seal(
                            Layers.plaintext(response), response.getOptions().hasObserve()));
        }
    }
}
