package dev.roost.coap;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import org.eclipse.californium.core.coap.CoAP;

/**
 * Where a request reached the gateway.
 *
 * @param origin the start of URIs that lead back here, such as {@code coap://192.0.2.1:61616}
 * @param link the name of the network interface
 */
public record Site(String origin, String link) {
    /** The {@code coap} URI of an address, without a zone and without the default port. */
    public static String originOf(InetSocketAddress address) {
        return originOf(CoAP.COAP_URI_SCHEME, address);
    }

    static String originOf(String scheme, InetSocketAddress address) {
        try {
            String host = InetAddresses.toUriString(
                    InetAddress.getByAddress(address.getAddress().getAddress()));
            return originOf(scheme, host, address.getPort());
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static String originOf(String scheme, String host, int port) {
        return scheme + "://" + host + (port == CoAP.getDefaultPort(scheme) ? "" : ":" + port);
    }
}
