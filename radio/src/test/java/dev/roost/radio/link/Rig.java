package dev.roost.radio.link;

import static dev.roost.radio.Samples.newKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.channel.Sealer;
import dev.roost.radio.Drop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.FixedRsa;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.radio.handshake.Responder;
import dev.roost.radio.handshake.TrustedAuthority;
import dev.roost.radio.node.Negotiation;
import dev.roost.radio.node.NodeLink;
import dev.roost.radio.node.SimulatedRadio;
import dev.roost.registry.Details;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Radios on one real database and registry. Each answers a datagram with itself. */
final class Rig implements AutoCloseable {
    static final int PAN = MacAddress.DEFAULT_PAN;
    static final TrustedAuthority AUTHORITY = TrustedAuthority.generate();

    final Database database;
    final DeviceRegistry registry;
    final BlockingQueue<byte[]> delivered = new LinkedBlockingQueue<>();
    private final Turns<Identity> turns = new Turns<>("test", 1);
    private final Responder.Keys keys = new Responder.Keys(
            newKey(Curve.ED25519),
            newKey(Curve.P256),
            () -> FixedRsa.KEY,
            Optional.of(AUTHORITY.issueToGateway(newKey(Curve.P256).identity())));
    private final Deque<Runnable> closers = new ArrayDeque<>();

    /** A gateway's radio, and a node's radio that reaches it. */
    record Station(RadioListener listener, SimulatedRadio air) {
        NodeLink link(NodeCredentials node) throws Exception {
            return new Negotiation(air, node, PAN).run(ignored -> {});
        }

        MacFrame hear() {
            return await().pollDelay(Duration.ZERO)
                    .until(() -> air.receive(Duration.ofSeconds(5)), Optional::isPresent)
                    .orElseThrow();
        }

        byte[] echo(NodeLink link, byte[] datagram) throws Exception {
            air.send(link.protect(datagram));
            Optional<byte[]> answer = Optional.empty();
            while (answer.isEmpty()) {
                answer = link.open(hear());
            }
            return answer.get();
        }

        void expectDrop(Drop reason, List<byte[]> frames) throws IOException {
            long before = listener.tally().drops(reason);
            air.send(frames);
            await().pollInterval(Duration.ofMillis(5))
                    .untilAsserted(() -> assertThat(listener.tally().drops(reason))
                            .as("%s", reason)
                            .isEqualTo(before + 1));
        }
    }

    Rig(Path folder) {
        database = Database.sqlite(folder.resolve("roost.db"), false);
        registry = new DeviceRegistry(database, turns, Enrollment.ALLOWLIST, Clock.systemUTC());
        Links.endWithDevices(database, registry);
    }

    Station start(SecurityLevel minimum) throws IOException {
        RadioListener listener = new RadioListener(
                new RadioSettings(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), PAN, minimum),
                keys,
                links(),
                Clock.systemUTC());
        listener.start((datagram, node) -> {
            delivered.add(datagram);
            listener.send(datagram, node);
        });
        SimulatedRadio air = new SimulatedRadio(listener.address(), datagram -> {});
        closers.push(listener::close);
        closers.push(air::close);
        return new Station(listener, air);
    }

    Links links() {
        return new Links(database, registry, Enrollment.ALLOWLIST, Sealer.derivedFrom(new byte[1]));
    }

    NodeCredentials authorize(NodeCredentials node) {
        registry.fleet().authorize(node.identity(), Details.NONE).join();
        return node;
    }

    void update(String statement) {
        Database.await(database.write(sql -> sql.update(statement)));
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
        turns.close();
        database.close();
    }
}
