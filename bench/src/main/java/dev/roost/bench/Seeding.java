package dev.roost.bench;

import com.google.common.collect.Lists;
import dev.roost.directory.Lease;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.directory.sql.SignedTable;
import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.registry.sql.DeviceTables;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Refusal;
import java.nio.file.Path;
import java.util.List;

/** Writes a fleet into a stopped gateway's database as its registrations would have, in a fraction of their time. */
final class Seeding {
    private static final int BATCH = 50_000;

    private Seeding() {}

    static void seed(Path data, Sensors sensors) throws Refusal {
        List<Link> links = LinkParser.parse(Sensors.LINKS);
        long now = System.currentTimeMillis();
        try (Database database = Database.sqlite(data.resolve("roost.db"), true)) {
            for (List<Sensors.Sensor> batch : Lists.partition(sensors.all(), BATCH)) {
                Database.await(database.write(sql -> {
                    batch.forEach(sensor -> register(sql, sensor, links, now));
                    return true;
                }));
            }
        }
    }

    private static void register(Sql sql, Sensors.Sensor sensor, List<Link> links, long now) {
        DeviceKey key = DeviceKey.restore(sensor.point().encode(), new byte[0]);
        Device device = new Device(
                key.identity(),
                Device.Revocation.NONE,
                Details.NONE,
                key,
                null,
                0,
                Counter.of(1, new byte[16]),
                now,
                false);
        DeviceTables.claimKey(sql, key);
        DeviceTables.save(sql, List.of(device));
        DeviceTables.advance(sql, device);
        Lease lease = new Lease(RegistrationQuery.DEFAULT_LIFETIME, now);
        SignedTable.save(
                sql,
                key.identity(),
                handle -> new SignedRegistration(handle, key, Details.NONE, lease, List.of(), links));
    }
}
