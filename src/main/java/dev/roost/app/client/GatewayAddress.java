package dev.roost.app.client;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Quote;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;

/** Where a gateway listens for CoAP, in the clear or over DTLS. */
public record GatewayAddress(String host, int port, boolean dtls) {
    private static final int DEFAULT_PORT = 5683;
    private static final int DEFAULT_DTLS_PORT = 5684;

    public GatewayAddress(String host, int port) {
        this(host, port, false);
    }

    /** Reads {@code coap://host:port} or {@code coaps://host:port}, of which scheme and port may be left out. */
    public static GatewayAddress parse(String text) {
        String typed = text.strip();
        String problem = Quote.of(text) + " is not a gateway's address, such as coap://localhost:5683";
        URI uri;
        try {
            uri = new URI(typed.contains("://") ? typed : "coap://" + typed);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(problem, e);
        }
        boolean dtls = "coaps".equalsIgnoreCase(uri.getScheme());
        if (!(dtls || "coap".equalsIgnoreCase(uri.getScheme()))
                || uri.getHost() == null
                || uri.getPort() == 0
                || uri.getPort() > 0xffff
                || uri.getPath().length() > 1
                || uri.getQuery() != null) {
            throw new IllegalArgumentException(problem);
        }
        int usualPort = dtls ? DEFAULT_DTLS_PORT : DEFAULT_PORT;
        return new GatewayAddress(uri.getHost(), uri.getPort() < 0 ? usualPort : uri.getPort(), dtls);
    }

    InetSocketAddress resolve() {
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new CommandFailure("cannot find the gateway's host " + Quote.of(host));
        }
        return address;
    }

    @Override
    public String toString() {
        return (dtls ? "coaps://" : "coap://") + host + ":" + port;
    }
}
