package dev.roost.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefusalLogTest {
    private static final InetSocketAddress PEER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 5683);

    private final Set<Identity> known = new HashSet<>(Set.of(identity(1), identity(2)));
    private final RefusalLog log = new RefusalLog(known::contains, Clock.systemUTC());

    private static Identity identity(int number) {
        return Identity.fromBytes(ByteBuffer.allocate(16).putInt(number).array());
    }

    private void refuse(int number, Reason reason) {
        log.note(identity(number), PEER, new Refusal(reason, "x".repeat(1000)));
    }

    @Test
    void aFloodInOneNameIsOneEntryAndHidesNoOtherReason() {
        refuse(1, Reason.REPLAY);
        refuse(2, Reason.STALE);
        IntStream.range(0, 100_000).forEach(i -> refuse(1, Reason.BAD_SIGNATURE));

        assertThat(log.newest(10))
                .extracting(entry -> entry.reason() + " " + entry.count())
                .containsExactly("bad-signature 100000", "stale 1", "replay 1");
        assertThat(log.last(identity(1)).orElseThrow().explanation()).hasSize(300);
    }

    @Test
    void inventedNamesPushOutNeitherDevicesNorPendingOnes() {
        refuse(1, Reason.REPLAY);
        refuse(3, Reason.NOT_AUTHORIZED);
        IntStream.range(10, 100_000).forEach(i -> refuse(i, Reason.UNKNOWN_TOPIC));

        assertThat(log.of(identity(1))).hasSize(1);
        assertThat(log.of(identity(3))).hasSize(1);
        assertThat(log.newest(100_000).size()).isEqualTo(2 + RefusalLog.STRANGER_ENTRIES);
    }

    @Test
    void aWholeFleetOfRefusalsIsBoundedToo() {
        for (int i = 0; i < RefusalLog.DEVICE_ENTRIES; i++) {
            known.add(identity(i));
            refuse(i, Reason.OUT_OF_WINDOW);
            refuse(i, Reason.CHALLENGE);
        }

        assertThat(log.newest(200_000).size()).isEqualTo(RefusalLog.DEVICE_ENTRIES);
        assertThat(log.of(identity(0))).isEmpty();
    }
}
