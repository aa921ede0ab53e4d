package dev.roost.app.radio;

import com.google.common.collect.Comparators;
import dev.roost.app.cli.CommandFailure;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.handshake.Agreement;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.radio.node.Negotiation;
import dev.roost.radio.node.NodeLink;
import dev.roost.radio.node.SimulatedRadio;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries one sensor's CoAP between a local socket and a link, and negotiates whenever docs/radio.md says to. */
final class Bridge {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final int UNANSWERED_LIMIT = 5;
    private static final int COAP_TYPE = 0x30;

    private final DatagramSocket local;
    private final SimulatedRadio radio;
    private final int pan;
    private final Consumer<String> notices;
    private NodeCredentials node;
    private @Nullable SocketAddress sensor;
    private int unanswered;

    Bridge(DatagramSocket local, SimulatedRadio radio, NodeCredentials node, int pan, Consumer<String> notices) {
        this.local = local;
        this.radio = radio;
        this.node = node;
        this.pan = pan;
        this.notices = notices;
    }

    /** Runs until it is interrupted. */
    void run(Consumer<Agreement> onLink) throws IOException, InterruptedException {
        local.setSoTimeout((int) POLL.toMillis());
        while (true) {
            NodeLink link = negotiate();
            node = node.trusting(link.agreement().peer());
            onLink.accept(link.agreement());
            unanswered = 0;
            while (carryUp(link)) {
                carryDown(link);
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
            notices.accept("The link seems to have ended; negotiating again.");
        }
    }

    private NodeLink negotiate() throws IOException, InterruptedException {
        Negotiation negotiation = new Negotiation(radio, node, pan);
        notices.accept("Negotiating a link key.");
        for (Duration pause = Duration.ofSeconds(1); ; pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE)) {
            try {
                return negotiation.run(ignored -> notices.accept(String.valueOf(ignored.getMessage())));
            } catch (Dropped e) {
                if (e.reason() == Drop.NO_COMMON_SUITE) {
                    throw new CommandFailure(
                            e.getMessage() + " (see its --radio-min-level and --radio-pairing-key)", e);
                }
                notices.accept(e.getMessage()
                        + (e.reason() == Drop.NOT_AUTHORIZED
                                ? "; run 'roost device add " + node.identity() + "'"
                                : ""));
            }
            Thread.sleep(pause.toMillis());
        }
    }

    /** False if the link needs a new key. */
    private boolean carryUp(NodeLink link) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[Udp.MAX_PAYLOAD + 1], Udp.MAX_PAYLOAD + 1);
        try {
            local.receive(packet);
            sensor = packet.getSocketAddress();
            boolean confirmable = packet.getLength() > 0 && (packet.getData()[0] & COAP_TYPE) == 0;
            if (confirmable && unanswered == UNANSWERED_LIMIT) {
                return false;
            }
            radio.send(link.protect(Arrays.copyOf(packet.getData(), packet.getLength())));
            unanswered += confirmable ? 1 : 0;
        } catch (SocketTimeoutException e) {
            return true;
        } catch (Dropped e) {
            notices.accept(String.valueOf(e.getMessage()));
            return e.reason() != Drop.COUNTER_EXHAUSTED;
        }
        return true;
    }

    private void carryDown(NodeLink link) throws IOException {
        for (Optional<MacFrame> frame = radio.receive(POLL); frame.isPresent(); frame = radio.receive(POLL)) {
            try {
                Optional<byte[]> datagram = link.open(frame.get());
                unanswered = 0;
                if (datagram.isPresent() && sensor != null) {
                    local.send(new DatagramPacket(datagram.get(), datagram.get().length, sensor));
                }
            } catch (Dropped e) {
                notices.accept(String.valueOf(e.getMessage()));
            }
        }
    }
}
