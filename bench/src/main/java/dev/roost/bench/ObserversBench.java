package dev.roost.bench;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The time from sending a reading until every observer of its topic has it. */
final class ObserversBench {
    private static final int OBSERVERS = 10_000;
    private static final int READINGS = 15;
    private static final int SIGNATURE_BYTES = 64;

    /** The load never retransmits, so a reading must not meet a socket buffer that is full of acknowledgments. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private ObserversBench() {}

    static void run(Sizes sizes) throws IOException {
        System.out.printf("%nObservers: the time until all %,d have a reading%n", OBSERVERS);
        System.out.println("notifications            median     worst  live heap");
        measure("by default", "", sizes);
        measure("all confirmable", "c.con=1", sizes);
    }

    private static void measure(String name, String query, Sizes sizes) throws IOException {
        Sensors sensor = new Sensors(Algorithm.ED25519, 1);
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load device = new Load(gateway.address());
                Load observers = new Load(
                        gateway.address(), OBSERVERS, i -> gateway.address().getAddress())) {
            sensor.register(device);
            device.run(List.of(sensor.reading(0, 0, 2)));
            String topic = TopicPaths.target(sensor.all().get(0).identity(), Sensors.TOPICS.get(0));
            observers.run(IntStream.range(0, OBSERVERS)
                    .mapToObj(i -> Load.observe(i, topic, query))
                    .toList());
            double[] millis = new double[READINGS];
            for (int round = 0; round < READINGS; round++) {
                Uninterruptibles.sleepUninterruptibly(PAUSE);
                millis[round] = spread(sensor.reading(0, 0, 4 + 2L * round), device, observers);
            }
            System.out.printf(
                    "%-21s %6.0f ms %6.0f ms %6.0f MiB%n",
                    name, Quantiles.median().compute(millis), Doubles.max(millis), gateway.liveHeapBytes() / 1048576.0);
        }
    }

    private static double spread(byte[] reading, Load device, Load observers) throws IOException {
        BitSet served = new BitSet();
        long start = System.nanoTime();
        device.run(List.of(reading));
        while (served.cardinality() < OBSERVERS) {
            observers.expect((notification, observer) -> {
                if (Arrays.equals(signature(notification.getPayload()), signature(reading))) {
                    served.set(observer);
                }
            });
        }
        return (System.nanoTime() - start) / 1e6;
    }

    private static byte[] signature(byte[] message) {
        return Arrays.copyOfRange(message, message.length - SIGNATURE_BYTES, message.length);
    }
}
