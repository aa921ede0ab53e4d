package dev.roost.bench;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.broker.sql.Progress;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Response;

/** A large fleet against a small one: CPU, memory, and the time from a crash until readings are taken again. */
final class FleetBench implements AutoCloseable {
    /** So that as many checkpoints fall into the measurement. */
    private static final int READINGS_A_DEVICE = 3;

    /** The fleets take turns, so that a change in the machine's speed meets both. */
    private static final int LARGE_ROUNDS_A_TURN = 2;

    private static final Duration LONGEST_INDEXING = Duration.ofMinutes(5);

    private final Sensors sensors;
    private final String heap;
    private final int readingsARound;
    private final Server gateway;
    private final Load load;
    private long sent;
    private long sentBefore;
    private Duration cpuBefore = Duration.ZERO;

    private record Result(double micros, long live, long resident) {}

    private FleetBench(int devices, String heap, int readingsARound) throws IOException {
        this.heap = heap;
        this.readingsARound = readingsARound;
        sensors = new Sensors(Algorithm.ED25519, devices);
        gateway = Server.roost("-Xmx" + heap);
        load = new Load(gateway.address());
    }

    static void run(Sizes sizes) throws IOException, Refusal, SQLException {
        System.out.printf("%nFleet: Ed25519, two topics a device%n");
        try (FleetBench small = new FleetBench(sizes.devices, sizes.heap, sizes.readings);
                FleetBench large = new FleetBench(sizes.fleet, sizes.fleetHeap, sizes.readings)) {
            large.warmUp();
            small.warmUp();
            while (large.sent - large.sentBefore < (long) READINGS_A_DEVICE * sizes.fleet) {
                large.send(LARGE_ROUNDS_A_TURN);
                small.send(1);
            }
            System.out.println("  devices   heap  CPU/reading  live heap   resident");
            Result many = large.report();
            Result few = small.report();
            double added = sizes.fleet - sizes.devices;
            System.out.printf(
                    "CPU per reading: %.2f times; each further device: %.0f bytes of live heap, %.0f resident%n",
                    many.micros / few.micros, (many.live - few.live) / added, (many.resident - few.resident) / added);
            small.crash();
            large.crash();
        }
    }

    private void warmUp() throws IOException, Refusal {
        gateway.kill();
        Seeding.seed(gateway.data(), sensors);
        gateway.start();
        send(ReadingsBench.WARM_UP_ROUNDS);
        awaitLookup();
        sentBefore = sent;
        cpuBefore = gateway.cpu();
    }

    private void send(int rounds) throws IOException {
        for (int round = 0; round < rounds; round++) {
            load.run(sensors.readings(readingsARound));
            sent += readingsARound;
        }
    }

    /** The CPU is the mean since the warm-up, so that checkpoints and collections count, also between rounds. */
    private Result report() throws IOException {
        double micros = gateway.cpu().minus(cpuBefore).toNanos() / 1000.0 / (sent - sentBefore);
        long resident = gateway.residentBytes();
        long live = gateway.liveHeapBytes();
        System.out.printf(
                "%,9d %6s %9.1f us %6.0f MiB %6.0f MiB%n",
                sensors.size(), heap, micros, live / 1048576.0, resident / 1048576.0);
        return new Result(micros, live, resident);
    }

    /** At a bad moment: a checkpoint is due, and has not been finished. */
    private void crash() throws IOException, SQLException {
        while (sent - checkpoint() < sensors.size()) {
            send(1);
        }
        List<byte[]> afterCrash = sensors.readings(1);
        Stopwatch sinceCrash = Stopwatch.createStarted();
        gateway.kill();
        long replayed = sent - checkpoint();
        gateway.start();
        load.run(afterCrash);
        double reading = sinceCrash.elapsed().toMillis() / 1000.0;
        awaitLookup();
        System.out.printf(
                "%,9d devices, %,d readings to replay: %.1f s from a crash to a reading, %.1f s to a lookup%n",
                sensors.size(), replayed, reading, sinceCrash.elapsed().toMillis() / 1000.0);
    }

    private long checkpoint() throws SQLException {
        String readOnly = "jdbc:sqlite:" + gateway.data().resolve("roost.db").toUri() + "?mode=ro";
        try (Connection connection = DriverManager.getConnection(readOnly);
                PreparedStatement query = connection.prepareStatement("SELECT reached FROM progress WHERE name = ?")) {
            query.setString(1, Progress.CHECKPOINT.name());
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? row.getLong(1) : 0;
            }
        }
    }

    /** Asks for the device that is indexed last. Until the answer is right, it must be a 5.03 with Max-Age. */
    private void awaitLookup() throws IOException {
        Identity last = sensors.all().get(sensors.size() - 1).identity();
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            Response answer =
                    load.ask(Load.request(0, Code.GET, "/rd-lookup/ep", "ep=" + last, ContentFormat.NONE, new byte[0]));
            if (answer.isSuccess() && answer.getPayloadString().contains(last.toString())) {
                return;
            }
            if (answer.getCode() != ResponseCode.SERVICE_UNAVAILABLE
                    || !answer.getOptions().hasMaxAge()
                    || waited.elapsed().compareTo(LONGEST_INDEXING) > 0) {
                throw new IllegalStateException("the lookup for " + last + " gave " + answer);
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
        }
    }

    @Override
    public void close() throws IOException {
        load.close();
        gateway.close();
    }
}
