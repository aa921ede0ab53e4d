package dev.roost.bench;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Honest sensors while others send forgeries and junk in their names, and while one of their own floods. */
final class FloodBench {
    private static final int SOURCES = 100;
    private static final int FLOOD_RATE = 20_000;
    private static final int HONEST_RATE = 500;

    /** Every honest reading comes from a port that the gateway has not seen, as after a long sleep behind a NAT. */
    private static final int HONEST_READINGS = 7500;

    private static final Duration TIME = Duration.ofSeconds(HONEST_READINGS / HONEST_RATE);

    private final Server gateway;
    private final Sensors sensors;
    private final Random random = new Random(1);

    private FloodBench(Server gateway, Sensors sensors) {
        this.gateway = gateway;
        this.sensors = sensors;
    }

    static void run(Sizes sizes) throws IOException {
        System.out.printf(
                "%nFloods: %,d datagrams/s for %d s, beside %d honest readings/s from one address%n",
                FLOOD_RATE, TIME.toSeconds(), HONEST_RATE);
        Sensors sensors = new Sensors(Algorithm.ED25519, sizes.devices);
        Sensors rogue = new Sensors(Algorithm.ED25519, 1);
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load load = new Load(gateway.address())) {
            sensors.register(load);
            rogue.register(load);
            load.run(sensors.readings(ReadingsBench.WARM_UP_ROUNDS * sizes.readings));
            FloodBench bench = new FloodBench(gateway, sensors);
            InetAddress nat = gateway.address().getAddress();
            System.out.println(
                    "flood                                first try   5.03        p99  CPU  live heap  log grew");
            bench.round(
                    "100 other addresses",
                    bench.forgeries(),
                    SOURCES,
                    i -> InetAddresses.forString("127.0.1." + (i + 1)));
            bench.round(
                    "the same, from 40 ports each",
                    bench.forgeries(),
                    40 * SOURCES,
                    i -> InetAddresses.forString("127.0.2." + (i % SOURCES + 1)));
            bench.round(
                    "8,000 other addresses",
                    bench.forgeries(),
                    80 * SOURCES,
                    i -> InetAddresses.forString("127.1.%d.%d".formatted(i / SOURCES, i % SOURCES + 1)));
            bench.round("100 ports of the sensors' address", bench.forgeries(), SOURCES, i -> nat);
            bench.round(
                    "one authorized device, well signed",
                    rogue.readings(FLOOD_RATE * (int) TIME.toSeconds()),
                    1,
                    i -> nat);
        }
    }

    /** Three in four are well formed and in the window, so that only the signature check can refuse them. */
    private List<byte[]> forgeries() {
        List<byte[]> datagrams = new ArrayList<>();
        for (int i = 0; i <= 2 * FLOOD_RATE; i++) {
            byte[] datagram = sensors.reading(i, random.nextInt(sensors.size()), 100);
            // The lowest bit of S: the signature is then still in range, and costs a whole verification.
            datagram[datagram.length - 32] ^= 1;
            if (random.nextInt(4) == 0) {
                random.nextBytes(datagram);
            }
            datagrams.add(datagram);
        }
        return datagrams;
    }

    private void round(String name, List<byte[]> datagrams, int sources, IntFunction<InetAddress> source)
            throws IOException {
        List<byte[]> readings = sensors.readings(HONEST_READINGS);
        long logBefore = gateway.logBytes();
        try (Load flooders = new Load(gateway.address(), sources, source);
                Load honest = new Load(
                        gateway.address(),
                        HONEST_READINGS,
                        i -> gateway.address().getAddress())) {
            Duration cpuBefore = gateway.cpu();
            CompletableFuture<Void> flood = CompletableFuture.runAsync(() -> {
                try {
                    flooders.flood(datagrams, FLOOD_RATE, TIME);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            Load.Tally tally = honest.pace(readings, HONEST_RATE);
            flood.join();
            System.out.printf(
                    "%-36s %8.2f%% %5.2f%% %7.1f ms %3.0f%% %6.1f MiB %7d B%n",
                    name,
                    100 * tally.acceptedShare(),
                    100.0 * tally.overloaded() / tally.offered(),
                    tally.percentile(99),
                    100.0 * gateway.cpu().minus(cpuBefore).toMillis() / TIME.toMillis(),
                    gateway.liveHeapBytes() / 1048576.0,
                    gateway.logBytes() - logBefore);
        }
    }
}
