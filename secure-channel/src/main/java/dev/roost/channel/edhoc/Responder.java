package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The responder's end of all handshakes. Any thread may call it; each step costs a few curve operations. */
public final class Responder {
    /** Longer than CoAP goes on retransmitting a request. */
    public static final Duration LIFETIME = Duration.ofSeconds(60);

    /** Hard to guess, rarely in use, and short, since every OSCORE request carries it. */
    private static final int ID_BYTES = 4;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final List<Party> parties;
    private final Peers peers;
    private final HalfOpenTable table;
    private final Function<Suite, Ephemeral> ephemerals;
    private final Supplier<ConnectionId> identifiers;

    /**
     * @param parties one's own keys, which decide the suites of each method; see {@link Suite}
     * @param capacity how many handshakes may wait for message_3
     */
    public Responder(List<Party> parties, Peers peers, int capacity, Clock clock) {
        this(parties, peers, new HalfOpenTable(capacity, LIFETIME, clock), Ephemeral::generate, Responder::randomId);
    }

    Responder(
            List<Party> parties,
            Peers peers,
            HalfOpenTable table,
            Function<Suite, Ephemeral> ephemerals,
            Supplier<ConnectionId> identifiers) {
        this.parties = List.copyOf(parties);
        this.peers = peers;
        this.table = table;
        this.ephemerals = ephemerals;
        this.identifiers = identifiers;
    }

    /**
     * Answers message_1 with message_2.
     *
     * @param inUse whether an OSCORE context already has this Recipient ID
     */
    public byte[] begin(byte[] message1, InetAddress source, Predicate<ConnectionId> inUse) throws ChannelFailure {
        Message1 offer = Message1.parse(message1);
        Method method = Method.numbered(offer.method());
        Suite suite = negotiate(method, offer.suites());
        HalfOpenTable.Place place = takePlace(source, inUse.or(offer.initiatorId()::equals));
        try {
            byte[] initiatorKey = suite.peerKey(offer.ephemeralKey());
            Ephemeral ephemeral = ephemerals.apply(suite);
            Schedule start = Schedule.start(message1, ephemeral.x(), Schedule.agree(ephemeral.handle(), initiatorKey));
            Party self = Party.among(parties, method, suite).orElseThrow();
            Proof.Shown own = Proof.ofResponder(method, suite, place.id)
                    .make(start, offer.wantsValue() ? self.sendingValue() : self, initiatorKey, new byte[0]);
            place.handshake = new HalfOpen(method, suite, ephemeral, own.next(), offer.initiatorId());
            return Items.encode((Object) concatenate(ephemeral.x(), start.mask(own.plaintext())));
        } catch (ChannelFailure | RuntimeException e) {
            table.free(place);
            throw e;
        }
    }

    /**
     * Takes message_3 or an error. Anyone can send either, so the handshake ends only for a message that decrypts, or
     * for an error from the address at which it began (RFC 9528, section 9.7).
     */
    public Session finish(ConnectionId id, byte[] message3, InetAddress source) throws ChannelFailure {
        HalfOpenTable.Place place = table.find(id).orElseThrow(Responder::unknown);
        HalfOpen open = place.handshake;
        if (open == null) {
            throw unknown();
        }
        if (ErrorMessage.isError(message3)) {
            ChannelFailure error = ErrorMessage.read(message3);
            if (source.equals(place.source)) {
                table.free(place);
            }
            throw new ChannelFailure(Fault.PEER_ERROR, "the initiator gave up with " + error.getMessage());
        }
        byte[] plaintext = open.schedule().open3(message3);
        if (!table.free(place)) {
            throw unknown();
        }
        Proof.Shown initiator = Proof.ofInitiator(open.method(), open.suite())
                .check(open.schedule(), plaintext, new Items(plaintext, "PLAINTEXT_3"), open.ephemeral(), peers);
        return new Session(initiator.next(), initiator.credential(), id, open.initiatorId());
    }

    public boolean awaits(ConnectionId id) {
        return table.find(id).isPresent();
    }

    public int halfOpen() {
        return table.size();
    }

    /** Half of the places are taken: time to make newcomers prove their address, since forged ones have no share. */
    public boolean isBusy() {
        return table.isBusy();
    }

    /** The selected suite must be the first of those offered that this end has, or the offer was downgraded. */
    private Suite negotiate(Method method, List<Integer> offered) throws ChannelFailure {
        List<Suite> own = Arrays.stream(Suite.values())
                .filter(suite -> Party.among(parties, method, suite).isPresent())
                .toList();
        if (own.isEmpty()) {
            throw new ChannelFailure(Fault.UNSUPPORTED_METHOD, "there is no key for method " + method.number());
        }
        List<Integer> numbers = own.stream().map(Suite::number).toList();
        int selected = numbers.indexOf(offered.get(offered.size() - 1));
        if (selected < 0 || offered.subList(0, offered.size() - 1).stream().anyMatch(numbers::contains)) {
            throw new WrongSuite(numbers);
        }
        return own.get(selected);
    }

    private HalfOpenTable.Place takePlace(InetAddress source, Predicate<ConnectionId> inUse) throws ChannelFailure {
        while (true) {
            ConnectionId id = identifiers.get();
            Optional<HalfOpenTable.Place> place = inUse.test(id) ? Optional.empty() : table.take(id, source);
            if (place.isPresent()) {
                return place.get();
            }
        }
    }

    private static ConnectionId randomId() {
        byte[] id = new byte[ID_BYTES];
        RANDOM.nextBytes(id);
        return new ConnectionId(id);
    }

    private static ChannelFailure unknown() {
        return new ChannelFailure(Fault.UNKNOWN_HANDSHAKE, "no handshake waits under this C_R");
    }
}
