package dev.roost.radio.node;

import com.google.common.primitives.Longs;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Reassembly;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.handshake.Initiator;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a node's handshakes over a radio, with retransmissions. For one thread. */
public final class Negotiation {
    private static final List<Duration> WAITS =
            Stream.of(2, 4, 8, 16, 16).map(Duration::ofSeconds).toList();
    private static final Set<Drop> REFUSALS =
            EnumSet.of(Drop.NO_COMMON_SUITE, Drop.NOT_AUTHORIZED, Drop.REVOKED, Drop.OVERLOADED);
    private static final int NUMBERS_PER_FLIGHT = 16;

    private final Reassembly reassembly = new Reassembly(Clock.systemUTC(), () -> {});
    private final SimulatedRadio radio;
    private final NodeCredentials node;
    private final Hop hop;
    private byte session = (byte) new SecureRandom().nextInt();
    private int flightNumber;

    private interface Reader<T> {
        T read(byte[] flight) throws Dropped;
    }

    public Negotiation(SimulatedRadio radio, NodeCredentials node, int pan) {
        this.radio = radio;
        this.node = node;
        hop = new Hop(pan, MacAddress.ofExtended(extendedAddress(node.identity())), MacAddress.GATEWAY);
    }

    /** A locally administered unicast address, for a node that has none from its factory. */
    public static long extendedAddress(Identity identity) {
        return (Longs.fromByteArray(identity.toBytes()) & ~(3L << 56)) | (2L << 56);
    }

    /** One attempt. It ends at a refusal, at a flight that stays unanswered, or with a link. */
    public NodeLink run(Consumer<Dropped> ignored) throws IOException, Dropped, InterruptedException {
        Initiator initiator = new Initiator(node, hop.pan(), hop.source().value(), ++session);
        Initiator.Waiting waiting = exchange(initiator.hello(), initiator::answer, ignored);
        return new NodeLink(
                exchange(waiting.flight(), waiting::finish, ignored),
                hop.pan(),
                hop.source().value());
    }

    private <T> T exchange(byte[] flight, Reader<T> reader, Consumer<Dropped> ignored)
            throws IOException, Dropped, InterruptedException {
        for (Duration wait : WAITS) {
            flightNumber += NUMBERS_PER_FLIGHT;
            radio.send(Fragments.ofFlight(flight, hop, flightNumber));
            for (long end = System.nanoTime() + wait.toNanos(); end - System.nanoTime() > 0; ) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                MacFrame frame = radio.receive(Duration.ofMillis(100))
                        .filter(heard -> heard.hop().equals(hop.back()))
                        .orElse(null);
                try {
                    Optional<Udp> answer =
                            frame == null ? Optional.empty() : reassembly.take(frame.hop(), frame.body());
                    if (answer.isPresent()) {
                        return reader.read(answer.get().payload());
                    }
                } catch (Dropped e) {
                    if (REFUSALS.contains(e.reason())) {
                        throw e;
                    }
                    ignored.accept(e);
                }
            }
        }
        throw new Dropped(Drop.UNKNOWN_HANDSHAKE, "the gateway gave no valid answer");
    }
}
