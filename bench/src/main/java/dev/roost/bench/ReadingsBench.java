package dev.roost.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;

/** Confirmable readings, each on disk before its answer, beside one bare verification and beside the stock way. */
final class ReadingsBench {
    static final int WARM_UP_ROUNDS = 5;

    /** More overflow the socket buffer that Californium has by default. */
    private static final int STOCK_IN_FLIGHT = 64;

    private ReadingsBench() {}

    /** Returns the median CPU time for a reading, in microseconds. */
    static double run(Algorithm algorithm, Sizes sizes) throws IOException, GeneralSecurityException {
        System.out.printf("%nReadings: %,d devices, %s, heap %s%n", sizes.devices, algorithm, sizes.heap);
        Sensors sensors = new Sensors(algorithm, sizes.devices);
        BareVerification bare = new BareVerification(algorithm);
        List<Cost> costs = new ArrayList<>();
        List<Double> ratios = new ArrayList<>();
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load load = new Load(gateway.address())) {
            sensors.register(load);
            System.out.println("round  readings/s  CPU/reading  bare verify  ratio");
            for (int round = 1 - WARM_UP_ROUNDS; round <= sizes.rounds; round++) {
                List<byte[]> datagrams = sensors.readings(sizes.readings);
                double before = bare.measure();
                Cost cost = Cost.of(gateway, load, datagrams);
                double verification = (before + bare.measure()) / 2;
                if (round > 0) {
                    costs.add(cost);
                    ratios.add(cost.micros() / verification);
                }
                System.out.printf(
                        "%-5s %,11.0f %9.1f us %9.1f us %6.2f%n",
                        round > 0 ? Integer.toString(round) : "warm",
                        cost.rate(),
                        cost.micros(),
                        verification,
                        cost.micros() / verification);
            }
            // Not between rounds: it forces a collection, after which the heap must grow again.
            System.out.printf("Live heap: %.1f MiB%n", gateway.liveHeapBytes() / 1048576.0);
        }
        System.out.printf(
                "Median CPU per reading: %.2f times one bare verification%n",
                Quantiles.median().compute(ratios));
        return Cost.median(costs, Cost::micros);
    }

    /** The stock way is many times slower, so it gets fewer readings. */
    static void compareWithStock(Algorithm algorithm, Sizes sizes, double roostMicros) throws IOException {
        Sensors sensors = new Sensors(algorithm, sizes.devices);
        int count = algorithm == Algorithm.ED25519 ? sizes.readings / 2 : sizes.readings / 10;
        try (Server stock = Server.stock(sensors);
                Load load = new Load(stock.address())) {
            load.limitInFlight(STOCK_IN_FLIGHT);
            load.run(sensors.readings(2 * count));
            Cost cost = Cost.of(stock, load, sensors.readings(count));
            System.out.printf(
                    "Californium with cose-java, storing nothing: %,.0f readings/s, %.1f us each, %.1f times Roost%n",
                    cost.rate(), cost.micros(), cost.micros() / roostMicros);
        }
    }
}
