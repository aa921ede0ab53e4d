package dev.roost.radio.link;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Reassembly;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Udp;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Turns protected frames into CoAP datagrams and back. Nothing passes either way before its counter is on disk. */
final class LinkTraffic implements AutoCloseable {
    private static final int IN_PROGRESS = 2048;
    private static final Duration CLOSING_TIME = Duration.ofSeconds(5);

    /** By short address, which bounds it. */
    private final Map<MacAddress, Route> routes = new ConcurrentHashMap<>();
    /** Bounds the queue of the thread below. */
    private final Semaphore room = new Semaphore(IN_PROGRESS);
    /** One thread, so that frames keep the order of their counters. */
    private final ExecutorService afterDisk = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("roost-radio-links")
            .setDaemon(true)
            .build());

    private final AtomicInteger tags = new AtomicInteger(new SecureRandom().nextInt());
    private final RadioSettings settings;
    private final Links links;
    private final Air air;
    private final Tally tally;
    private final Reassembly reassembly;
    private final RadioListener.Receiver receiver;

    private record Route(Link link, Air.Way way, int gatewayPort) {}

    private interface Step {
        void run(long counter) throws Dropped;
    }

    LinkTraffic(
            RadioSettings settings, Links links, Air air, Tally tally, Clock clock, RadioListener.Receiver receiver) {
        this.settings = settings;
        this.links = links;
        this.air = air;
        this.tally = tally;
        this.receiver = receiver;
        reassembly = new Reassembly(clock, () -> tally.count(Drop.BAD_FRAGMENT));
    }

    void receive(MacFrame frame, Air.Way way) throws Dropped {
        if (!frame.level().satisfies(settings.minimum())) {
            throw belowMinimum();
        }
        Link link = links.find((int) frame.source().value());
        if (!link.level().satisfies(settings.minimum())) {
            throw belowMinimum();
        }
        byte[] payload = frame.open(links.key(link), link.extendedAddress(), link.level());
        afterStoring(
                () -> frame.level() == SecurityLevel.NONE
                        ? CompletableFuture.completedFuture(0L)
                        : links.accept(link, frame.counter()),
                stored -> deliver(link, frame.hop(), payload, way));
    }

    private Dropped belowMinimum() {
        return new Dropped(Drop.UNDER_PROTECTED, "the least level is " + settings.minimum());
    }

    private void deliver(Link link, Hop hop, byte[] payload, Air.Way way) throws Dropped {
        tally.frames.increment();
        Udp datagram = reassembly.take(hop, payload).orElse(null);
        if (datagram == null) {
            return;
        }
        int port = datagram.destinationPort();
        if ((port != Udp.COAP_PORT && port != Udp.SHORT_COAP_PORT) || datagram.sourcePort() == 0) {
            throw new Dropped(Drop.WRONG_ADDRESS, "the ports are not CoAP's");
        }
        routes.put(hop.source(), new Route(link, way, port));
        receiver.receive(datagram.payload(), new InetSocketAddress(hop.source().linkLocal(), datagram.sourcePort()));
    }

    void send(byte[] payload, InetSocketAddress node) throws Dropped {
        Route route = MacAddress.shortOf(node.getAddress())
                .map(routes::get)
                .orElseThrow(() -> new Dropped(Drop.UNKNOWN_LINK, "no such node has been heard"));
        Link link = route.link;
        links.requireAdmitted(link);
        Hop hop = new Hop(settings.pan(), MacAddress.GATEWAY, MacAddress.ofShort(link.shortAddress()));
        Fragments fragments = Fragments.of(
                new Udp(route.gatewayPort, node.getPort(), payload), hop, link.level(), tags.incrementAndGet());
        afterStoring(
                () -> links.reserve(link, fragments.count()),
                first -> air.send(fragments.frames(links.key(link), MacAddress.GATEWAY_EXTENDED, first), route.way));
    }

    /** Synchronized, so that the steps run in the order of the writes even if one is done before its step is attached. */
    private synchronized void afterStoring(Supplier<CompletableFuture<Long>> write, Step step) throws Dropped {
        if (!room.tryAcquire()) {
            throw new Dropped(Drop.OVERLOADED, "too many frames wait for the disk");
        }
        var unused = write.get()
                .thenAcceptAsync(
                        stored -> {
                            try {
                                step.run(stored);
                            } catch (Dropped e) {
                                tally.count(e);
                            }
                        },
                        afterDisk)
                .whenComplete((done, failure) -> {
                    room.release();
                    if (failure != null) {
                        tally.count(failure);
                    }
                });
    }

    /** Sends the answers that are on their way, and takes no more. */
    @Override
    public void close() {
        boolean unused = Uninterruptibles.tryAcquireUninterruptibly(room, IN_PROGRESS, CLOSING_TIME);
        afterDisk.shutdown();
    }
}
