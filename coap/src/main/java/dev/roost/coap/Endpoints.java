package dev.roost.coap;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.eclipse.californium.core.coap.option.OptionRegistry;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.core.network.InMemoryMessageExchangeStore;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.SystemConfig;
import org.eclipse.californium.elements.config.UdpConfig;

/** Makes Californium endpoints that share one dispatcher, each with a single receiving thread. */
final class Endpoints {
    private static final int LARGEST_DATAGRAM = 65_535;
    private static final int SOCKET_BUFFER_BYTES = 4 << 20;

    private final Configuration configuration;
    private final Dispatcher dispatcher;
    private final OptionRegistry options;
    private final BoundedDeduplicator plainRequests;
    /** Apart, so that no datagram in the clear can stand in for one that came through a channel. */
    private final BoundedDeduplicator secureRequests;

    private final MessageIds messageIds = new MessageIds();

    Endpoints(Configuration configuration, Dispatcher dispatcher, Tunnel tunnel) {
        this.configuration = configuration;
        this.dispatcher = dispatcher;
        options = KnownOptions.with(tunnel);
        plainRequests = new BoundedDeduplicator(dispatcher::mustRemember);
        secureRequests = new BoundedDeduplicator(request -> !Dispatcher.isRead(request));
    }

    /** Built in memory, so that no Californium3.properties is read or written. */
    static Configuration configuration(CoapSettings settings) {
        return new Configuration(SystemConfig.DEFINITIONS, CoapConfig.DEFINITIONS, UdpConfig.DEFINITIONS)
                .set(UdpConfig.UDP_RECEIVER_THREAD_COUNT, 1)
                .set(UdpConfig.UDP_SENDER_THREAD_COUNT, 1)
                .set(UdpConfig.UDP_DATAGRAM_SIZE, LARGEST_DATAGRAM)
                .set(UdpConfig.UDP_RECEIVE_BUFFER_SIZE, SOCKET_BUFFER_BYTES)
                .set(UdpConfig.UDP_SEND_BUFFER_SIZE, SOCKET_BUFFER_BYTES)
                // Turns Californium's block-wise layer off; Uploads and Downloads stand in for it.
                .set(CoapConfig.MAX_RESOURCE_BODY_SIZE, 0)
                // Otherwise acknowledgments are ignored for the message IDs from 65,000 up, which MessageIds uses too.
                .set(CoapConfig.MULTICAST_BASE_MID, 0)
                .set(CoapConfig.LEISURE, 1, TimeUnit.SECONDS)
                .set(CoapConfig.MAX_SERVER_OBSERVES, settings.maxObservers())
                .set(CoapConfig.ACK_TIMEOUT, settings.ackTimeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    CoapEndpoint open(
            InetSocketAddress address,
            Optional<NetworkInterface> multicastLink,
            Function<InetSocketAddress, Site> siteAt)
            throws IOException {
        GuardedSocket socket = new GuardedSocket(address, configuration, dispatcher);
        CoapEndpoint endpoint = start(
                socket,
                plainRequests,
                bound -> new Entrance(
                        siteAt.apply(bound), Optional.of(socket), source -> Optional.empty(), plainRequests));
        multicastLink.ifPresent(link -> MulticastGroups.join(socket, link, configuration));
        return endpoint;
    }

    CoapEndpoint openSecure(SecurePort port, InetSocketAddress address, Function<InetSocketAddress, Site> siteAt)
            throws IOException {
        return start(
                new DirectConnector(port.open(address), dispatcher.protocol()),
                secureRequests,
                bound -> new Entrance(siteAt.apply(bound), Optional.empty(), port::channelOf, secureRequests));
    }

    CoapEndpoint attach(Connector connector, Function<InetSocketAddress, Site> siteAt) throws IOException {
        BoundedDeduplicator requests = new BoundedDeduplicator(dispatcher::mustRemember);
        return start(
                new DirectConnector(connector, dispatcher.protocol()),
                requests,
                bound -> new Entrance(siteAt.apply(bound), Optional.empty(), source -> Optional.empty(), requests));
    }

    private CoapEndpoint start(
            Connector connector, BoundedDeduplicator deduplicator, Function<InetSocketAddress, Entrance> entranceAt)
            throws IOException {
        InMemoryMessageExchangeStore exchanges = new InMemoryMessageExchangeStore(configuration);
        exchanges.setDeduplicator(deduplicator);
        exchanges.setMessageIdProvider(messageIds);
        CoapEndpoint endpoint = new CoapEndpoint.Builder()
                .setConfiguration(configuration)
                .setConnector(connector)
                .setMessageExchangeStore(exchanges)
                .setDataSerializerAndParser(new UdpDataSerializer(), new MessageParser(options))
                .build();
        endpoint.setExecutors(dispatcher.protocol(), dispatcher.protocol());
        // A site needs the port that its socket got.
        endpoint.setMessageDeliverer(
                dispatcher.delivererAt(Suppliers.memoize(() -> entranceAt.apply(connector.getAddress()))));
        try {
            endpoint.start();
        } catch (IOException e) {
            endpoint.destroy();
            throw e;
        }
        return endpoint;
    }
}
