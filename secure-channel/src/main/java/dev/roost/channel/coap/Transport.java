package dev.roost.channel.coap;

import java.io.IOException;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;

/** Sends one request to the gateway and waits for its response. It must not split or join blocks itself. */
public interface Transport {
    /** Sets the request's destination if it has none. Silence and a Reset are an IOException. */
    Response exchange(Request request) throws IOException, InterruptedException;
}
