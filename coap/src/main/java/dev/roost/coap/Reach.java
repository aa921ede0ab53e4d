package dev.roost.coap;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.californium.core.coap.Token;

/** Keeps the gateway from being an amplifier: a peer gets more than it has paid for only once it is known to receive. */
final class Reach {
    /** An answer this short has no payload, and is no longer than the request that it answers. */
    private static final int FREE_BYTES = 16;

    private static final int PROVEN_PEERS = 100_000;
    private static final int PROBES = 32_768;
    private static final int HELD = 2048;
    private static final int ENDING = 32_768;
    private static final Duration RETRANSMISSION_TIME = Duration.ofMinutes(1);
    private static final Duration PROOF_LIFETIME = Duration.ofMinutes(10);
    private static final Duration PROBE_LIFETIME = Duration.ofMinutes(2);

    /** Within a client's ACK_TIMEOUT. */
    private static final int PATIENCE_MILLIS = 1000;

    /** libcoap answers at most four pings a second. */
    private static final int PING_PAUSE_MILLIS = 300;

    private final Cache<InetSocketAddress, Boolean> proven;
    private final Cache<InetSocketAddress, Probe> probes = CacheBuilder.newBuilder()
            .maximumSize(PROBES)
            .expireAfterWrite(PROBE_LIFETIME)
            .build();
    private final Multiset<Subscription> subscriptions = ConcurrentHashMultiset.create();
    private final Cache<Subscription, Boolean> ending = CacheBuilder.newBuilder()
            .maximumSize(ENDING)
            .expireAfterWrite(RETRANSMISSION_TIME)
            .build();
    private final Credits credits = new Credits();
    private final Semaphore room = new Semaphore(HELD);
    private final List<Network> exempt;
    private final ScheduledExecutorService timer;

    /** A socket, with no questions asked. */
    interface Wire {
        void write(byte[] datagram, InetSocketAddress peer);
    }

    private record Subscription(InetSocketAddress peer, Token token) {}

    Reach(List<Network> exempt, ScheduledExecutorService timer, Ticker ticker) {
        proven = CacheBuilder.newBuilder()
                .maximumSize(PROVEN_PEERS)
                .expireAfterWrite(PROOF_LIFETIME)
                .ticker(ticker)
                .build();
        this.exempt = exempt;
        this.timer = timer;
    }

    void received(byte[] datagram, InetSocketAddress peer, Wire wire) {
        if (isExempt(peer)) {
            return;
        }
        credits.earn(peer, datagram.length);
        Probe probe = Datagrams.isReset(datagram) ? probes.getIfPresent(peer) : null;
        if (probe == null) {
            return;
        }
        switch (probe.reset(Datagrams.messageId(datagram))) {
            case PROVEN -> prove(peer, probe);
            case PING_AGAIN -> pingTwice(probe, peer, wire);
            case NOTHING -> {}
        }
    }

    void echoed(InetSocketAddress peer, byte[] echo) {
        Probe probe = probes.getIfPresent(peer);
        if (probe != null && MessageDigest.isEqual(echo, probe.echo)) {
            prove(peer, probe);
        }
    }

    boolean isKnownToReceive(InetSocketAddress peer) {
        return isExempt(peer) || proven.getIfPresent(peer) != null;
    }

    /**
     * Lets one observation's notifications outlast the proof that it began with, since a silent observer is dropped.
     * Nothing else passes with them, or forged renewals could keep a silent address proven.
     */
    void passNotifications(InetSocketAddress peer, Token token) {
        subscriptions.add(new Subscription(peer, token));
    }

    void stopPassingNotifications(InetSocketAddress peer, Token token) {
        subscriptions.remove(new Subscription(peer, token));
    }

    /** The error that ends an observation is sent, and sent again, after the end. */
    void passLastNotification(InetSocketAddress peer, Token token) {
        ending.put(new Subscription(peer, token), true);
    }

    /** For a peer that has stopped acknowledging. */
    void endProof(InetSocketAddress peer) {
        proven.invalidate(peer);
    }

    /** Sends a datagram now, or a refusal with less of its text, or holds it back until the peer is proven. */
    void send(byte[] datagram, InetSocketAddress peer, Wire wire) {
        if (isKnownToReceive(peer) || isAwaitedNotification(datagram, peer)) {
            wire.write(datagram, peer);
        } else if (datagram.length <= FREE_BYTES) {
            credits.spend(peer, 0, datagram.length);
            wire.write(datagram, peer);
        } else if (!sendOnCredit(datagram, peer, wire)) {
            afterProof(
                    peer,
                    wire,
                    () -> wire.write(datagram, peer),
                    echo -> Datagrams.challengeInPlaceOf(datagram, echo)
                            .ifPresent(challenge -> sendOnCredit(challenge, peer, wire)));
        }
    }

    private boolean isAwaitedNotification(byte[] datagram, InetSocketAddress peer) {
        Subscription subscription = new Subscription(peer, Datagrams.token(datagram));
        return (subscriptions.contains(subscription) || ending.getIfPresent(subscription) != null)
                && Datagrams.isNotification(datagram);
    }

    private boolean sendOnCredit(byte[] datagram, InetSocketAddress peer, Wire wire) {
        if (credits.spend(peer, datagram.length, datagram.length) > 0) {
            wire.write(datagram, peer);
            return true;
        }
        OptionalInt head = Datagrams.lengthOfRefusalWithoutText(datagram);
        head.ifPresent(least -> {
            int length = credits.spend(peer, least, datagram.length);
            if (length > 0) {
                wire.write(Datagrams.cutText(datagram, least, length), peer);
            }
        });
        return head.isPresent();
    }

    /** Runs one of two actions: the second, with an Echo value, if the peer answers no ping in time or too many wait. */
    void afterProof(InetSocketAddress peer, Wire wire, Runnable onProof, Consumer<byte[]> onSilence) {
        Probe probe = probes.asMap().computeIfAbsent(peer, first -> new Probe());
        boolean held = hold(probe, onProof);
        if (held) {
            later(PATIENCE_MILLIS, () -> {
                if (probe.withdraw(onProof)) {
                    room.release();
                    onSilence.accept(probe.echo);
                }
            });
        }
        if (isKnownToReceive(peer)) {
            prove(peer, probe);
        } else {
            // Also if nothing is held, so that a client without Echo is proven by its next try.
            sendOnCredit(probe.ping(), peer, wire);
        }
        if (!held) {
            onSilence.accept(probe.echo);
        }
    }

    /** Whoever takes the action out of the probe gives its room back. */
    private boolean hold(Probe probe, Runnable action) {
        if (!room.tryAcquire()) {
            return false;
        }
        boolean held = probe.hold(action);
        if (!held) {
            room.release();
        }
        return held;
    }

    private void pingTwice(Probe probe, InetSocketAddress peer, Wire wire) {
        sendOnCredit(probe.ping(), peer, wire);
        if (probe.isHalfway()) {
            later(PING_PAUSE_MILLIS, () -> {
                if (probe.isHalfway()) {
                    sendOnCredit(probe.ping(), peer, wire);
                }
            });
        }
    }

    private void prove(InetSocketAddress peer, Probe probe) {
        proven.put(peer, true);
        probes.invalidate(peer);
        List<Runnable> released = probe.release();
        room.release(released.size());
        released.forEach(Runnable::run);
    }

    private void later(int millis, Runnable task) {
        if (!timer.isShutdown()) {
            var unused = timer.schedule(task, millis, TimeUnit.MILLISECONDS);
        }
    }

    private boolean isExempt(InetSocketAddress peer) {
        for (Network network : exempt) {
            if (network.contains(peer.getAddress())) {
                return true;
            }
        }
        return false;
    }
}
