package dev.roost.bench;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One gateway on PostgreSQL beside one on SQLite, round by round, and what a second gateway spends on following it. */
final class PostgresBench {
    private PostgresBench() {}

    static void run(Sizes sizes) throws IOException {
        System.out.printf("%nPostgreSQL on the same cores: %,d devices, Ed25519%n", sizes.devices);
        Sensors alone = new Sensors(Algorithm.ED25519, sizes.devices);
        Sensors shared = new Sensors(Algorithm.ED25519, sizes.devices);
        String heap = "-Xmx" + sizes.heap;
        try (LocalPostgres postgres = new LocalPostgres();
                Server onSqlite = Server.roost(heap, "--enrollment", "open");
                Server onPostgres = Server.roost(heap, "--enrollment", "open", "--database", postgres.url());
                Load toSqlite = new Load(onSqlite.address());
                Load toPostgres = new Load(onPostgres.address())) {
            alone.register(toSqlite);
            Stopwatch registering = Stopwatch.createStarted();
            shared.register(toPostgres);
            System.out.printf(
                    "First registrations on PostgreSQL: %,.0f a second%n",
                    1000.0 * sizes.devices / registering.elapsed().toMillis());
            toSqlite.run(alone.readings(ReadingsBench.WARM_UP_ROUNDS * sizes.readings));
            toPostgres.run(shared.readings(ReadingsBench.WARM_UP_ROUNDS * sizes.readings));
            List<Cost> sqlite = new ArrayList<>();
            List<Cost> gateway = new ArrayList<>();
            double before = postgres.cpuSeconds();
            for (int round = 0; round < sizes.rounds; round++) {
                sqlite.add(Cost.of(onSqlite, toSqlite, alone.readings(sizes.readings)));
                gateway.add(Cost.of(onPostgres, toPostgres, shared.readings(sizes.readings)));
            }
            System.out.printf(
                    "SQLite:     %,.0f readings/s, %.1f us each%n",
                    Cost.median(sqlite, Cost::rate), Cost.median(sqlite, Cost::micros));
            System.out.printf(
                    "PostgreSQL: %,.0f readings/s (%.2f of that), %.1f us each in the gateway and %.1f us in the database; %d bytes each%n",
                    Cost.median(gateway, Cost::rate),
                    Cost.median(gateway, Cost::rate) / Cost.median(sqlite, Cost::rate),
                    Cost.median(gateway, Cost::micros),
                    (postgres.cpuSeconds() - before) * 1e6 / sizes.rounds / sizes.readings,
                    postgres.readingsBytes() / ((long) (ReadingsBench.WARM_UP_ROUNDS + sizes.rounds) * sizes.readings));
            try (Server follower = Server.roost(heap, "--database", postgres.url())) {
                toPostgres.run(shared.readings(2 * sizes.readings));
                List<byte[]> readings = shared.readings(sizes.readings);
                before = postgres.cpuSeconds();
                double micros = Cost.of(follower, toPostgres, readings).micros();
                System.out.printf(
                        "A second gateway follows at %.1f us a reading; the database then takes %.1f us%n",
                        micros, (postgres.cpuSeconds() - before) * 1e6 / sizes.readings);
            }
        }
    }
}
