package dev.roost.radio.link;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Reassembly;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.handshake.Responder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway's radio. One thread reads frames; handshakes run on a second, so that they never hold up a link. */
public final class RadioListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RadioListener.class);
    private static final int WAITING_FLIGHTS = 64;
    /** More than a flight's frames, so that consecutive flights share no sequence number. */
    private static final int NUMBERS_PER_FLIGHT = 16;

    private final Tally tally = new Tally();
    private final ThreadPoolExecutor negotiator = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(WAITING_FLIGHTS),
            new ThreadFactoryBuilder()
                    .setNameFormat("roost-radio-handshakes")
                    .setDaemon(true)
                    .build());
    private final AtomicBoolean closed = new AtomicBoolean();
    private final int pan;
    private final Air air;
    private final InetSocketAddress address;
    private final LinkTraffic traffic;
    private final Handshakes handshakes;
    private final Reassembly flights;
    private volatile Receiver receiver = (datagram, node) -> {};
    private int flightNumber;

    /** Takes CoAP datagrams, on one thread and in the order in which each node sent them. */
    public interface Receiver {
        void receive(byte[] datagram, InetSocketAddress node);
    }

    /** Binds the socket. Frames wait there until {@link #start}. */
    public RadioListener(RadioSettings settings, Responder.Keys keys, Links links, Clock clock) throws IOException {
        links.removeStale();
        pan = settings.pan();
        air = new Air(settings.address());
        address = air.address();
        traffic = new LinkTraffic(
                settings, links, air, tally, clock, (datagram, node) -> receiver.receive(datagram, node));
        handshakes = new Handshakes(new Responder(keys, settings.minimum(), pan), links, tally, clock);
        flights = new Reassembly(clock, () -> tally.count(Drop.BAD_FRAGMENT));
    }

    public void start(Receiver coap) {
        receiver = coap;
        Thread thread = new Thread(this::listen, "roost-radio");
        thread.setDaemon(true);
        thread.start();
    }

    public InetSocketAddress address() {
        return address;
    }

    public Tally tally() {
        return tally;
    }

    /** Sends a datagram to an address that the receiver was given. Like UDP, it reports no loss. */
    public void send(byte[] datagram, InetSocketAddress node) {
        try {
            traffic.send(datagram, node);
        } catch (Dropped e) {
            tally.count(e);
        }
    }

    private void listen() {
        while (air.isOpen()) {
            try {
                take(air.hear());
            } catch (Dropped | RuntimeException e) {
                tally.count(e);
            } catch (IOException e) {
                LOG.debug("The radio's socket gave no frame", e);
            }
        }
    }

    private void take(Air.Heard heard) throws Dropped {
        MacFrame frame = heard.frame();
        if (frame.pan() != pan || !frame.destination().equals(MacAddress.GATEWAY)) {
            throw new Dropped(Drop.WRONG_ADDRESS, "the frame is not for this gateway");
        }
        if (!frame.source().isExtended()) {
            traffic.receive(frame, heard.way());
            return;
        }
        if (frame.level() != SecurityLevel.NONE) {
            throw new Dropped(Drop.UNSUPPORTED, "a secured frame comes from a short address");
        }
        Udp datagram = flights.take(frame.hop(), frame.body()).orElse(null);
        if (datagram == null) {
            return;
        }
        if (datagram.sourcePort() != Udp.HANDSHAKE_PORT || datagram.destinationPort() != Udp.HANDSHAKE_PORT) {
            throw new Dropped(Drop.UNDER_PROTECTED, "only a handshake needs no link");
        }
        negotiator.execute(() -> negotiate(frame.hop(), datagram.payload(), heard.way()));
    }

    private void negotiate(Hop hop, byte[] flight, Air.Way way) {
        Optional<byte[]> answer = handshakes.answer(hop.source().value(), flight);
        if (answer.isPresent()) {
            flightNumber += NUMBERS_PER_FLIGHT;
            try {
                air.send(Fragments.ofFlight(answer.get(), hop.back(), flightNumber), way);
            } catch (Dropped e) {
                tally.count(e);
            }
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            negotiator.getQueue().clear();
            MoreExecutors.shutdownAndAwaitTermination(negotiator, Duration.ofSeconds(10));
            traffic.close();
            air.close();
        }
    }
}
