package dev.roost.coap;

import com.google.common.base.Ticker;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Decides whose writes are worth a signature check when there are too many. A sender is judged by how its own messages
 * have fared, never by the name in them, so forgeries in a device's name cost that device nothing. Nobody is banned,
 * since any address can be forged: senders in bad standing only share a small part of the gateway.
 */
final class Triage {
    private static final int DEBT_SLOTS = 1 << 16;

    /** An address and port may fail 16 times at once, and once a second after that. */
    private static final Duration SENDER_TOLERANCE = Duration.ofSeconds(16);

    private static final long SENDER_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A host, which may be a NAT, may fail 4,000 times at once and 400 times a second, not counting its suspects. */
    private static final Duration HOST_TOLERANCE = Duration.ofSeconds(10);

    private static final long HOST_FAILURE_NANOS = TimeUnit.MICROSECONDS.toNanos(2500);

    /** Suspects share 2,500 checks a second, or a quarter of the receiving thread if that is less. */
    private static final Duration SUSPECTS_TOLERANCE = Duration.ofSeconds(4);

    private static final long SUSPECT_NANOS = TimeUnit.MICROSECONDS.toNanos(400);

    /** Finding their room full 1,000 times uses up what they may do at once. */
    private static final long CROWDING_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

    /** Of their other writes, 2,000 at once and 500 a second are refused in words. */
    private static final long ANSWER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** While all strangers, or all neighbours, fail over 2,500 times a second, a host of theirs may fail only 10 times. */
    private static final Duration CROWD_TOLERANCE = Duration.ofSeconds(2);

    private static final int CROWD_FACTOR = 40;
    private static final int RECEIVER_SHARES = 4;
    private static final int BYTES_A_UNIT = 1024;

    private final PeerHash hash = new PeerHash();
    private final Fingerprints trusted = new Fingerprints();
    private final Fingerprints hostsOfDevices = new Fingerprints();
    private final Debts senders;
    private final Debts hosts;
    private final Debts allSuspects;
    private final Debts answersToSuspects;
    private final Debts allStrangers;
    private final Debts allNeighbours;
    private final Semaphore neighboursRoom = new Semaphore(4096);
    private final Semaphore strangersRoom = new Semaphore(2048);
    private final Semaphore suspectsRoom = new Semaphore(128);
    private final Ticker ticker;

    private enum Standing {
        /** Its last message was a device's, and was accepted. */
        TRUSTED,
        /** New, at a host that a device has used: a sensor's port often changes while it sleeps. */
        NEIGHBOUR,
        STRANGER,
        SUSPECT
    }

    Triage(Ticker ticker) {
        this.ticker = ticker;
        senders = new Debts(DEBT_SLOTS, SENDER_TOLERANCE, ticker);
        hosts = new Debts(DEBT_SLOTS, HOST_TOLERANCE, ticker);
        allSuspects = new Debts(1, SUSPECTS_TOLERANCE, ticker);
        answersToSuspects = new Debts(1, SUSPECTS_TOLERANCE, ticker);
        allStrangers = new Debts(1, CROWD_TOLERANCE, ticker);
        allNeighbours = new Debts(1, CROWD_TOLERANCE, ticker);
    }

    /** Lets a write in, or refuses it as {@code overloaded}. */
    Ticket admit(InetSocketAddress peer, int bytes) throws Refusal {
        long key = hash.of(peer);
        int units = 1 + bytes / BYTES_A_UNIT;
        Standing standing = standingOf(peer, key);
        if (standing == Standing.TRUSTED) {
            return new Ticket(Standing.TRUSTED, peer, key, 0);
        }
        if (standing != Standing.SUSPECT) {
            if (!roomFor(standing).tryAcquire(units)) {
                throw new Refusal(Reason.OVERLOADED, "too many messages are waiting");
            }
            return new Ticket(standing, peer, key, units);
        }
        if (allSuspects.isOverdrawn(0)) {
            throw turnAwaySuspect();
        }
        if (!suspectsRoom.tryAcquire(units)) {
            // The burst is for clients that wait for their answers. A flood would keep the cores from the socket with
            // it.
            allSuspects.charge(0, CROWDING_NANOS);
            throw turnAwaySuspect();
        }
        allSuspects.charge(0, SUSPECT_NANOS);
        return new Ticket(Standing.SUSPECT, peer, key, units);
    }

    private Refusal turnAwaySuspect() {
        answersToSuspects.charge(0, ANSWER_NANOS);
        return new Refusal(Reason.OVERLOADED, "too many messages from here were refused");
    }

    /** True if a write from there would be turned away, and so many were that it is not worth an answer. */
    boolean isPastAnswering(InetSocketAddress peer) {
        return answersToSuspects.isOverdrawn(0)
                && (allSuspects.isOverdrawn(0) || suspectsRoom.availablePermits() == 0)
                && standingOf(peer, hash.of(peer)) == Standing.SUSPECT;
    }

    private Standing standingOf(InetSocketAddress peer, long key) {
        if (trusted.contains(key)) {
            return Standing.TRUSTED;
        }
        long host = hash.ofHost(peer);
        if (senders.isOverdrawn(key) || hosts.isOverdrawn(host)) {
            return Standing.SUSPECT;
        }
        return hostsOfDevices.contains(host) ? Standing.NEIGHBOUR : Standing.STRANGER;
    }

    private Semaphore roomFor(Standing standing) {
        return switch (standing) {
            case TRUSTED, NEIGHBOUR -> neighboursRoom;
            case STRANGER -> strangersRoom;
            case SUSPECT -> suspectsRoom;
        };
    }

    /** How a write ended. */
    enum Outcome {
        DEVICE_ACCEPTED,
        REFUSED,
        OTHER
    }

    /** One admitted write. */
    final class Ticket {
        private final Standing standing;
        private final InetSocketAddress peer;
        private final long key;
        private final int units;
        private final long admittedAt;

        private Ticket(Standing standing, InetSocketAddress peer, long key, int units) {
            this.standing = standing;
            this.peer = peer;
            this.key = key;
            this.units = units;
            admittedAt = standing == Standing.SUSPECT ? ticker.read() : 0;
        }

        boolean isTrusted() {
            return standing == Standing.TRUSTED;
        }

        /** Says that the receiving thread is done with it. */
        void handedOn() {
            if (standing == Standing.SUSPECT) {
                allSuspects.charge(0, Math.max(0, RECEIVER_SHARES * (ticker.read() - admittedAt) - SUSPECT_NANOS));
            }
        }

        /** Call this exactly once. */
        void settle(Outcome outcome) {
            if (standing != Standing.TRUSTED) {
                roomFor(standing).release(units);
            }
            if (outcome == Outcome.DEVICE_ACCEPTED) {
                trusted.add(key);
                if (standing != Standing.TRUSTED) {
                    hostsOfDevices.add(hash.ofHost(peer));
                }
            } else if (outcome == Outcome.REFUSED) {
                trusted.remove(key);
                // Only what a sender does before it is a suspect counts against its neighbours.
                if (!senders.isOverdrawn(key)) {
                    long host = hash.ofHost(peer);
                    Debts crowd = hostsOfDevices.contains(host) ? allNeighbours : allStrangers;
                    hosts.charge(host, HOST_FAILURE_NANOS * (crowd.isOverdrawn(0) ? CROWD_FACTOR : 1));
                    crowd.charge(0, SUSPECT_NANOS);
                }
                senders.charge(key, SENDER_FAILURE_NANOS);
            }
        }
    }
}
