package dev.roost.bench;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The time from sending a reading until every observer of its topic has it. */
final class ObserversBench {
    private static final int OBSERVERS = 10_000;
    private static final int READINGS = 10;

    private ObserversBench() {}

    static void run(Sizes sizes) throws IOException {
        Sensors sensor = new Sensors(Algorithm.ED25519, 1);
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load device = new Load(gateway.address());
                Load observers = new Load(
                        gateway.address(), OBSERVERS, i -> gateway.address().getAddress())) {
            sensor.register(device);
            device.run(List.of(sensor.reading(0, 0, 2)));
            String topic = TopicPaths.target(sensor.all().get(0).identity(), Sensors.TOPICS.get(0));
            observers.run(IntStream.range(0, OBSERVERS)
                    .mapToObj(i -> Load.observe(i, topic))
                    .toList());
            double[] millis = new double[READINGS];
            for (int round = 0; round < READINGS; round++) {
                List<byte[]> reading = List.of(sensor.reading(0, 0, 4 + 2L * round));
                BitSet served = new BitSet();
                long start = System.nanoTime();
                device.run(reading);
                while (served.cardinality() < OBSERVERS) {
                    observers.expect((notification, observer) -> served.set(observer));
                }
                millis[round] = (System.nanoTime() - start) / 1e6;
            }
            System.out.printf(
                    "%nObservers: all %,d have a reading after %.0f ms at the median, and %.0f ms at worst; live heap %.0f MiB%n",
                    OBSERVERS,
                    Quantiles.median().compute(millis),
                    Doubles.max(millis),
                    gateway.liveHeapBytes() / 1048576.0);
        }
    }
}
