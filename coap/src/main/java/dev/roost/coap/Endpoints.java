package dev.roost.coap;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.eclipse.californium.core.coap.option.MapBasedOptionRegistry;
import org.eclipse.californium.core.coap.option.OptionRegistry;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.core.network.InMemoryMessageExchangeStore;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.SystemConfig;
import org.eclipse.californium.elements.config.UdpConfig;

/** Makes Californium endpoints that share one dispatcher, each with a single receiving thread. */
final class Endpoints {
    private static final int LARGEST_DATAGRAM = 65_535;
    private static final int SOCKET_BUFFER_BYTES = 4 << 20;

    /** A critical option outside this list gets 4.02, rather than being silently ignored. */
    private static final OptionRegistry OPTIONS = new MapBasedOptionRegistry(
            StandardOptionRegistry.URI_HOST,
            StandardOptionRegistry.ETAG,
            StandardOptionRegistry.OBSERVE,
            StandardOptionRegistry.URI_PORT,
            StandardOptionRegistry.URI_PATH,
            StandardOptionRegistry.CONTENT_FORMAT,
            StandardOptionRegistry.URI_QUERY,
            StandardOptionRegistry.ACCEPT,
            StandardOptionRegistry.BLOCK2,
            StandardOptionRegistry.BLOCK1,
            StandardOptionRegistry.PROXY_URI,
            StandardOptionRegistry.PROXY_SCHEME,
            StandardOptionRegistry.SIZE1,
            StandardOptionRegistry.ECHO,
            StandardOptionRegistry.NO_RESPONSE,
            StandardOptionRegistry.REQUEST_TAG);

    private final Configuration configuration;
    private final Dispatcher dispatcher;
    private final BoundedDeduplicator deduplicator;
    private final MessageIds messageIds = new MessageIds();

    Endpoints(Configuration configuration, Dispatcher dispatcher) {
        this.configuration = configuration;
        this.dispatcher = dispatcher;
        deduplicator = new BoundedDeduplicator(dispatcher::mustRemember);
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
                .set(CoapConfig.LEISURE, 1, TimeUnit.SECONDS)
                .set(CoapConfig.MAX_SERVER_OBSERVES, settings.maxObservers())
                .set(CoapConfig.ACK_TIMEOUT, settings.ackTimeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    CoapEndpoint open(
            InetSocketAddress address,
            Optional<NetworkInterface> multicastLink,
            Function<InetSocketAddress, Site> siteAt)
            throws IOException {
        GuardedSocket connector = new GuardedSocket(address, configuration, dispatcher.reach(), dispatcher.protocol());
        InMemoryMessageExchangeStore exchanges = new InMemoryMessageExchangeStore(configuration);
        exchanges.setDeduplicator(deduplicator);
        exchanges.setMessageIdProvider(messageIds);
        CoapEndpoint endpoint = new CoapEndpoint.Builder()
                .setConfiguration(configuration)
                .setConnector(connector)
                .setMessageExchangeStore(exchanges)
                .setOptionRegistry(OPTIONS)
                .build();
        endpoint.setExecutors(dispatcher.protocol(), dispatcher.protocol());
        // The socket comes first, since the site needs the port that it got.
        connector.start();
        endpoint.setMessageDeliverer(dispatcher.delivererAt(siteAt.apply(connector.getAddress()), connector));
        endpoint.start();
        multicastLink.ifPresent(link -> MulticastGroups.join(connector, link, configuration));
        return endpoint;
    }
}
