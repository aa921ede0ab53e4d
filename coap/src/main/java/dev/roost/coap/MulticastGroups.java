package dev.roost.coap;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import org.eclipse.californium.elements.UDPConnector;
import org.eclipse.californium.elements.UdpMulticastConnector;
import org.eclipse.californium.elements.config.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups "All CoAP Nodes" (RFC 7252) and "All CoRE Resource Directories" (RFC 9176). */
final class MulticastGroups {
    private static final Logger LOG = LoggerFactory.getLogger(MulticastGroups.class);
    private static final List<String> IPV4 = List.of("224.0.1.187", "224.0.1.190");
    private static final List<String> LINK_LOCAL = List.of("ff02::fd", "ff02::fe");
    private static final List<String> SITE_LOCAL = List.of("ff05::fd", "ff05::fe");

    private MulticastGroups() {}

    /** Hands a running connector the requests to the groups of its address's scope; it answers from that address. */
    static void join(UDPConnector answering, NetworkInterface link, Configuration configuration) {
        InetSocketAddress own = answering.getAddress();
        for (String name : groupsFor(own.getAddress())) {
            try {
                InetAddress group = InetAddresses.forString(name);
                if (group instanceof Inet6Address) {
                    group = Inet6Address.getByAddress(null, group.getAddress(), link.getIndex());
                }
                UdpMulticastConnector receiver = new UdpMulticastConnector.Builder()
                        .setConfiguration(configuration)
                        .setLocalAddress(group, own.getPort())
                        .addMulticastGroup(group, link)
                        .setMulticastReceiver(true)
                        .build();
                answering.addMulticastReceiver(receiver);
                receiver.start();
            } catch (IOException e) {
                LOG.warn("Cannot join the group {} on {}: {}", name, link.getName(), e.getMessage());
            }
        }
    }

    private static List<String> groupsFor(InetAddress address) {
        if (address instanceof Inet4Address) {
            return IPV4;
        }
        return address.isLinkLocalAddress() ? LINK_LOCAL : SITE_LOCAL;
    }
}
