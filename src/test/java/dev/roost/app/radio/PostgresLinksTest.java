package dev.roost.app.radio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.PostgresServer;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.link.Link;
import dev.roost.radio.sql.LinkTable;
import dev.roost.registry.sql.DeviceTables;
import dev.roost.store.Database;
import dev.roost.store.Postgres;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class PostgresLinksTest {
    private static <T> T write(Database database, Function<Sql, T> work) {
        return Database.await(database.write(work));
    }

    @Test
    void twoGatewaysShareALinksCounters() {
        Postgres server = new Postgres(PostgresServer.shared().newDatabase(), Optional.of(PostgresServer.PASSWORD));
        Identity node = Identity.parse("11".repeat(16));
        Link link = new Link(1, node, Optional.empty(), -2, SecurityLevel.ENC_MIC_32, new byte[] {7});
        try (Database one = Database.postgres(server, false);
                Database two = Database.postgres(server, false)) {
            write(one, sql -> LinkTable.replace(sql, link));

            assertThat(two.<Optional<Link>>read(sql -> LinkTable.find(sql, 1)).orElseThrow())
                    .usingRecursiveComparison()
                    .isEqualTo(link);
            assertThat(List.of(one, two).stream()
                            .map(gateway -> write(gateway, sql -> LinkTable.advanceReceived(sql, link, 0xffff_fffeL))))
                    .containsExactly(true, false);
            assertThat(List.of(one, two).stream()
                            .map(gateway -> write(gateway, sql -> LinkTable.reserveSent(sql, link, 3))
                                    .orElseThrow()))
                    .containsExactly(0L, 3L);
            assertThat(Stream.of(Identity.parse("22".repeat(16)), node)
                            .map(identity -> write(two, sql -> LinkTable.addressFor(sql, identity))
                                    .orElseThrow()))
                    .containsExactly(2, 1);

            write(
                    one,
                    sql -> sql.update(
                            "INSERT INTO radio_links SELECT i, int8send(0) || int8send(i), NULL, 0, 5, int4send(i), 0, 0, 0 FROM generate_series(2, 65533) i"));
            assertThat(PostgresLinksTest.<Optional<Integer>>write(
                            two, sql -> LinkTable.addressFor(sql, Identity.parse("22".repeat(16)))))
                    .as("the next of those that are no devices")
                    .contains(3);

            write(one, DeviceTables::countRestore);
            write(one, LinkTable::removeStale);
            assertThat(two.<Boolean>read(sql -> LinkTable.exists(sql, link))).isFalse();
        }
    }
}
