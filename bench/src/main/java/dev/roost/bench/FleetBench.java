package dev.roost.bench;

import com.google.common.base.Stopwatch;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A large fleet against a small one: CPU, memory, and the time from a crash until readings are taken again. */
final class FleetBench {
    /** The mean, so that checkpoints count. */
    private record Result(double micros, long heap, long resident, double restartSeconds) {}

    private FleetBench() {}

    static void run(Sizes sizes) throws IOException, Refusal {
        System.out.printf("%nFleet: Ed25519, two topics a device%n");
        System.out.println("  devices   heap  CPU/reading  live heap   resident  crash to first reading");
        Result small = measure(sizes.devices, sizes.heap, sizes.rounds * sizes.readings, sizes);
        // Each topic gets a reading, a checkpoint falls inside, and the crash comes when the next is nearly due.
        Result large = measure(sizes.fleet, sizes.fleetHeap, 3 * sizes.fleet + sizes.fleet / 2, sizes);
        double added = sizes.fleet - sizes.devices;
        System.out.printf(
                "CPU per reading: %.2f times; each further device: %.0f bytes of live heap, %.0f resident%n",
                large.micros / small.micros,
                (large.heap - small.heap) / added,
                (large.resident - small.resident) / added);
    }

    private static Result measure(int devices, String heap, int readings, Sizes sizes) throws IOException, Refusal {
        Sensors sensors = new Sensors(Algorithm.ED25519, devices);
        try (Server gateway = Server.roost("-Xmx" + heap);
                Load load = new Load(gateway.address())) {
            gateway.kill();
            Seeding.seed(gateway.data(), sensors);
            gateway.start();
            load.run(sensors.readings(ReadingsBench.WARM_UP_ROUNDS * sizes.readings));
            Duration before = gateway.cpu();
            int rounds = readings / sizes.readings;
            for (int round = 0; round < rounds; round++) {
                load.run(sensors.readings(sizes.readings));
            }
            double micros = gateway.cpu().minus(before).toNanos() / 1000.0 / rounds / sizes.readings;
            long resident = gateway.residentBytes();
            long live = gateway.liveHeapBytes();

            List<byte[]> afterCrash = sensors.readings(1);
            Stopwatch restart = Stopwatch.createStarted();
            gateway.kill();
            gateway.start();
            load.run(afterCrash);
            Result result = new Result(micros, live, resident, restart.elapsed().toMillis() / 1000.0);
            System.out.printf(
                    "%,9d %6s %9.1f us %6.0f MiB %6.0f MiB %8.1f s%n",
                    devices, heap, micros, live / 1048576.0, resident / 1048576.0, result.restartSeconds);
            return result;
        }
    }
}
