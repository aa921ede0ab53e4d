package dev.roost.bench;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Full load without a pause, to see that nothing grows but the history. */
final class SoakBench {
    private static final int BATCH = 20_000;

    private SoakBench() {}

    static void run(Sizes sizes) throws IOException {
        System.out.printf(
                "%nSoak: %,d devices, Ed25519, heap %s; the readings are signed meanwhile%n",
                sizes.devices, sizes.heap);
        Sensors sensors = new Sensors(Algorithm.ED25519, sizes.devices);
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load load = new Load(gateway.address())) {
            sensors.register(load);
            System.out.println("minute  readings/s  live heap   resident  largest log   database");
            List<byte[]> batch = sensors.readings(BATCH);
            for (int minute = 1; minute <= sizes.soakMinutes; minute++) {
                Stopwatch time = Stopwatch.createStarted();
                long stored = 0;
                long largestLog = 0;
                while (time.elapsed().toMinutes() < 1) {
                    CompletableFuture<List<byte[]>> next = CompletableFuture.supplyAsync(() -> sensors.readings(BATCH));
                    load.run(batch);
                    batch = next.join();
                    stored += BATCH;
                    largestLog = Math.max(largestLog, Files.size(gateway.data().resolve("roost.db-wal")));
                }
                System.out.printf(
                        "%6d %,11.0f %6.1f MiB %6.0f MiB %8.1f MiB %6.0f MiB%n",
                        minute,
                        1000.0 * stored / time.elapsed().toMillis(),
                        gateway.liveHeapBytes() / 1048576.0,
                        gateway.residentBytes() / 1048576.0,
                        largestLog / 1048576.0,
                        Files.size(gateway.data().resolve("roost.db")) / 1048576.0);
            }
        }
    }
}
