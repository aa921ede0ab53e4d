package dev.roost.coap;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.config.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The gateway's UDP sockets. There is one for each address, because on a wildcard socket Java neither learns which
 * address a request reached nor answers from it, and a sensor drops an answer that comes from another.
 */
public final class CoapListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CoapListener.class);
    private static final int RESCAN_SECONDS = 5;
    private static final Duration LAST_ANSWERS = Duration.ofMillis(100);

    private final CoapSettings settings;
    private final Dispatcher dispatcher;
    private final Endpoints factory;

    /** By address with its zone, since two links may have the same link-local address. */
    private final Map<String, CoapEndpoint> endpoints = new LinkedHashMap<>();

    private final Map<String, CoapEndpoint> secureEndpoints = new LinkedHashMap<>();
    private final List<CoapEndpoint> attached = new ArrayList<>();
    private final Optional<SecurePort> secure;

    private final ScheduledExecutorService chores =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("roost-coap-chores")
                    .setDaemon(true)
                    .build());
    private int port;
    private int securePort;
    private boolean closed;

    private CoapListener(CoapSettings settings, Service service, Clock clock) {
        this.settings = settings;
        Configuration configuration = Endpoints.configuration(settings);
        dispatcher = new Dispatcher(service, settings.exempt(), configuration, clock, Ticker.systemTicker());
        factory = new Endpoints(configuration, dispatcher, service.tunnel());
        secure = service.securePort();
        securePort = settings.securePort();
        port = settings.port();
    }

    /** It is the secure port that cannot be opened. */
    public static final class SecurePortFailure extends IOException {
        private static final long serialVersionUID = 1;

        private SecurePortFailure(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    public static CoapListener start(CoapSettings settings, Service service, Clock clock) throws IOException {
        CoapListener listener = new CoapListener(settings, service, clock);
        try {
            listener.bind();
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        listener.repeat(listener.dispatcher.observations()::checkSilent, 1);
        return listener;
    }

    private synchronized void bind() throws IOException {
        Optional<InetAddress> single = settings.bind().filter(address -> !address.isAnyLocalAddress());
        if (single.isPresent()) {
            listenOn(single.get());
            return;
        }
        // A wildcard probe fails if the port is taken on any address, and finds one that is free on all.
        try (DatagramSocket probe = new DatagramSocket(port)) {
            port = probe.getLocalPort();
            if (secure.isPresent()) {
                try (DatagramSocket second = new DatagramSocket(securePort)) {
                    securePort = second.getLocalPort();
                } catch (IOException e) {
                    throw new SecurePortFailure(e);
                }
            }
        }
        followAddresses();
        if (endpoints.isEmpty()) {
            throw new BindException("no network interface is up");
        }
        repeat(this::followAddresses, RESCAN_SECONDS);
    }

    private synchronized void followAddresses() {
        if (closed) {
            return;
        }
        Map<String, InetAddress> present = new LinkedHashMap<>();
        boolean onlyIpv4 =
                settings.bind().filter(Inet4Address.class::isInstance).isPresent();
        try {
            NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !onlyIpv4 || address instanceof Inet4Address)
                    .forEach(address -> present.put(address.getHostAddress(), address));
        } catch (SocketException e) {
            LOG.debug("Cannot list the network interfaces", e);
            return;
        }
        for (String gone : List.copyOf(Sets.difference(endpoints.keySet(), present.keySet()))) {
            requireNonNull(endpoints.remove(gone)).destroy();
            Optional.ofNullable(secureEndpoints.remove(gone)).ifPresent(CoapEndpoint::destroy);
        }
        present.forEach((name, address) -> {
            try {
                listenOn(address);
            } catch (IOException e) {
                LOG.debug("{} is not ready; the next scan tries again", name, e);
            }
        });
    }

    private void listenOn(InetAddress address) throws IOException {
        String name = address.getHostAddress();
        Optional<NetworkInterface> link = Optional.ofNullable(NetworkInterface.getByInetAddress(address));
        String linkName = link.map(NetworkInterface::getName).orElse("");
        if (!endpoints.containsKey(name)) {
            CoapEndpoint endpoint = factory.open(
                    new InetSocketAddress(address, port),
                    link.filter(found -> settings.multicast()),
                    bound -> new Site(settings.publicOrigin().orElseGet(() -> Site.originOf(bound)), linkName));
            port = endpoint.getAddress().getPort();
            endpoints.put(name, endpoint);
        }
        if (secure.isPresent() && !secureEndpoints.containsKey(name)) {
            try {
                CoapEndpoint endpoint = factory.openSecure(
                        secure.get(),
                        new InetSocketAddress(address, securePort),
                        bound -> new Site(secureOrigin(bound), linkName));
                securePort = endpoint.getAddress().getPort();
                secureEndpoints.put(name, endpoint);
            } catch (IOException e) {
                throw new SecurePortFailure(e);
            }
        }
    }

    private String secureOrigin(InetSocketAddress bound) {
        return settings.publicOrigin()
                .map(origin -> Site.originOf(
                        CoAP.COAP_SECURE_URI_SCHEME, URI.create(origin).getHost(), bound.getPort()))
                .orElseGet(() -> Site.originOf(CoAP.COAP_SECURE_URI_SCHEME, bound));
    }

    private void repeat(Runnable chore, int seconds) {
        var unused = chores.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (RuntimeException e) {
                        LOG.error("A background task failed", e);
                    }
                },
                seconds,
                seconds,
                TimeUnit.SECONDS);
    }

    public synchronized int port() {
        return port;
    }

    public synchronized List<InetSocketAddress> addresses() {
        return endpoints.values().stream().map(CoapEndpoint::getAddress).toList();
    }

    /** Empty if DTLS is off. */
    public synchronized List<InetSocketAddress> secureAddresses() {
        return secureEndpoints.values().stream().map(CoapEndpoint::getAddress).toList();
    }

    /** Starts a connector, and serves every resource over it until the listener closes. It must know that its peers receive. */
    public synchronized void attach(Connector connector, String scheme) throws IOException {
        attached.add(factory.attach(
                connector,
                bound -> new Site(
                        settings.publicOrigin()
                                .orElseGet(
                                        () -> Site.originOf(scheme, new InetSocketAddress(bound.getAddress(), port))),
                        "")));
    }

    /** Ends the observations of a channel's peer that the gate no longer allows. */
    public void review(Identity peer) {
        dispatcher.observations().review(peer, dispatcher.gate());
    }

    public int waitingReads() {
        return dispatcher.background().waiting();
    }

    public int observerCount() {
        return dispatcher.observations().size();
    }

    @Override
    public synchronized void close() {
        closed = true;
        chores.shutdownNow();
        dispatcher.background().close();
        // Californium drops the notifications that it has not yet sent, and has no way to wait for them.
        Uninterruptibles.sleepUninterruptibly(LAST_ANSWERS);
        Iterables.concat(endpoints.values(), secureEndpoints.values(), attached).forEach(CoapEndpoint::destroy);
        endpoints.clear();
        secureEndpoints.clear();
        attached.clear();
        dispatcher.protocol().shutdownNow();
    }
}
