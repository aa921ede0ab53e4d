package dev.roost.coap;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.network.CoapEndpoint;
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

    private final ScheduledExecutorService chores =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("roost-coap-chores")
                    .setDaemon(true)
                    .build());
    private int port;
    private boolean closed;

    private CoapListener(CoapSettings settings, List<Resource> resources, RefusalListener refusals, Clock clock) {
        this.settings = settings;
        Configuration configuration = Endpoints.configuration(settings);
        dispatcher = new Dispatcher(resources, refusals, settings.exempt(), configuration, clock);
        factory = new Endpoints(configuration, dispatcher);
        port = settings.port();
    }

    /** Starts serving. The first resource that serves a path gets its requests. */
    public static CoapListener start(
            CoapSettings settings, List<Resource> resources, RefusalListener refusals, Clock clock) throws IOException {
        CoapListener listener = new CoapListener(settings, resources, refusals, clock);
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
        }
        present.forEach((name, address) -> {
            try {
                if (!endpoints.containsKey(name)) {
                    listenOn(address);
                }
            } catch (IOException e) {
                LOG.debug("{} is not ready; the next scan tries again", name, e);
            }
        });
    }

    private void listenOn(InetAddress address) throws IOException {
        NetworkInterface link = NetworkInterface.getByInetAddress(address);
        CoapEndpoint endpoint = factory.open(
                new InetSocketAddress(address, port),
                Optional.ofNullable(link).filter(found -> settings.multicast()),
                bound -> new Site(
                        settings.publicOrigin().orElseGet(() -> Site.originOf(bound)),
                        link == null ? "" : link.getName()));
        port = endpoint.getAddress().getPort();
        endpoints.put(address.getHostAddress(), endpoint);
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

    public int waitingReads() {
        return dispatcher.background().getQueue().size();
    }

    public int observerCount() {
        return dispatcher.observations().size();
    }

    @Override
    public synchronized void close() {
        closed = true;
        chores.shutdownNow();
        MoreExecutors.shutdownAndAwaitTermination(dispatcher.background(), Duration.ofSeconds(5));
        // Californium drops the notifications that it has not yet sent, and has no way to wait for them.
        Uninterruptibles.sleepUninterruptibly(LAST_ANSWERS);
        endpoints.values().forEach(CoapEndpoint::destroy);
        endpoints.clear();
        dispatcher.protocol().shutdownNow();
    }
}
