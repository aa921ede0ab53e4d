package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class TriageTest {
    private final MovableTicker ticker = new MovableTicker();
    private final Triage triage = new Triage(ticker);

    private static InetSocketAddress peer(int host, int port) {
        return new InetSocketAddress(InetAddresses.fromInteger(0x7f000000 + host), port);
    }

    /** Admits writes that never end, and returns how many got in. */
    private int crowdIn(int tries, IntFunction<InetSocketAddress> sender) {
        int admitted = 0;
        for (int i = 0; i < tries; i++) {
            try {
                triage.admit(sender.apply(i), 100);
                admitted++;
            } catch (Refusal refusal) {
                assertThat(refusal.reason()).isEqualTo(Reason.OVERLOADED);
            }
        }
        return admitted;
    }

    private void fail(int times, IntFunction<InetSocketAddress> sender) throws Refusal {
        for (int i = 0; i < times; i++) {
            triage.admit(sender.apply(i), 100).settle(Triage.Outcome.REFUSED);
        }
    }

    @Test
    void portsThatKeepFailingShareLittleRoomAndTheirNeighboursAreNotPunished() throws Refusal {
        fail(4000, i -> peer(1, 1 + i % 100));

        assertThat(crowdIn(1000, i -> peer(1, 1 + i % 100))).isEqualTo(128);
        assertThat(crowdIn(1000, i -> peer(1, 1000 + i))).isGreaterThan(985);
    }

    @Test
    void aHostThatFailsFromEverNewPortsBecomesASuspectButForItsProvenSensors() throws Refusal {
        triage.admit(peer(1, 60_000), 100).settle(Triage.Outcome.DEVICE_ACCEPTED);
        fail(9000, i -> peer(1, 1 + i));

        assertThat(crowdIn(1000, i -> peer(1, 20_000 + i))).isLessThanOrEqualTo(128);
        assertThat(crowdIn(1000, i -> peer(1, 60_000))).isEqualTo(1000);
        assertThat(crowdIn(100, i -> peer(2, 1 + i))).isGreaterThan(95);
    }

    @Test
    void aFloodOfStrangersLeavesAHostOfDevicesItsTolerance() throws Refusal {
        triage.admit(peer(1, 60_000), 100).settle(Triage.Outcome.DEVICE_ACCEPTED);
        fail(10_000, i -> peer(2 + i, 1));

        fail(1600, i -> peer(1, 1 + i % 100));

        assertThat(crowdIn(1000, i -> peer(1, 1000 + i))).isGreaterThan(985);
    }

    @Test
    void endlessNewAddressesLeaveRoomForProvenSensors() throws Refusal {
        triage.admit(peer(1, 1), 100).settle(Triage.Outcome.DEVICE_ACCEPTED);

        assertThat(crowdIn(10_000, i -> peer(2 + i, 1))).isEqualTo(2048);
        assertThat(crowdIn(1, i -> peer(1, 1))).isOne();
        assertThat(crowdIn(10_000, i -> peer(1, 2 + i))).isEqualTo(4096);
    }

    @Test
    void aSuspectThatWaitsForItsAnswersGetsALongBurst() throws Refusal {
        fail(10_000, i -> peer(1, 1));

        assertThat(crowdIn(100, i -> peer(1, 1))).isBetween(1, 99);
    }

    @Test
    void suspectsThatCrowdInLoseTheBurstAndKeepTheRate() throws Refusal {
        fail(17, i -> peer(1, 1));
        List<Triage.Ticket> waiting = new ArrayList<>();
        for (int i = 0; i < 128; i++) {
            waiting.add(triage.admit(peer(1, 1), 100));
        }
        assertThat(crowdIn(5000, i -> peer(1, 1))).isZero();
        waiting.forEach(ticket -> ticket.settle(Triage.Outcome.REFUSED));

        assertThat(crowdIn(1000, i -> peer(1, 1))).isZero();
        ticker.advance(Duration.ofMillis(20));
        assertThat(crowdIn(1000, i -> peer(1, 1))).isBetween(40, 50);
    }

    @Test
    void aSuspectIsNeverLockedOutAndOneAcceptedMessageClearsIt() throws Refusal {
        fail(100, i -> peer(1, 1));
        triage.admit(peer(1, 1), 100).settle(Triage.Outcome.DEVICE_ACCEPTED);

        assertThat(crowdIn(1000, i -> peer(1, 1))).isEqualTo(1000);
    }
}
