package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReachTest {
    private final List<Runnable> timeouts = new ArrayList<>();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1) {
        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            timeouts.add(task);
            return super.schedule(() -> {}, 0, unit);
        }
    };
    private final Reach reach = new Reach(List.of(), timer, new MovableTicker());

    private final class Peer implements Reach.Wire {
        final InetSocketAddress address;
        final ArrayDeque<byte[]> pings = new ArrayDeque<>();
        int served;
        int challenged;

        Peer(int port) {
            address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        }

        @Override
        public void write(byte[] datagram, InetSocketAddress peer) {
            pings.add(datagram);
        }

        Peer ask(int times) {
            for (int i = 0; i < times; i++) {
                reach.received(new byte[10], address, this);
                reach.afterProof(address, this, () -> served++, echo -> challenged++);
            }
            return this;
        }

        Peer answerPings() {
            for (byte[] ping = pings.poll(); ping != null; ping = pings.poll()) {
                reach.received(new byte[] {0x70, 0, ping[2], ping[3]}, address, this);
            }
            return this;
        }
    }

    @AfterEach
    void stop() {
        timer.shutdownNow();
    }

    /** Has 3,000 silent peers ask, and returns how many were held. */
    private long crowdIn(int firstPort) {
        return IntStream.range(firstPort, firstPort + 3000)
                .filter(port -> new Peer(port).ask(1).challenged == 0)
                .count();
    }

    @Test
    void onePeerCannotTakeAllTheRoom() {
        assertThat(new Peer(1).ask(3000).challenged).isEqualTo(3000 - 64);
        assertThat(crowdIn(2)).isEqualTo(2048 - 64);
    }

    @Test
    void aProofGivesItsRoomBackAtOnceAndOnlyOnce() {
        for (int port = 1; port <= 3000; port++) {
            assertThat(new Peer(port).ask(1).answerPings().served).isOne();
        }
        assertThat(crowdIn(10_000)).isEqualTo(2048);

        timeouts.forEach(Runnable::run);
        assertThat(crowdIn(20_000)).isEqualTo(2048);
    }

    @Test
    void withoutRoomAClientIsStillPingedButOnlyOnCredit() {
        crowdIn(10_000);

        Peer client = new Peer(1).ask(1).answerPings();
        assertThat(client.challenged).isOne();
        assertThat(reach.isKnownToReceive(client.address)).isTrue();

        Peer victim = new Peer(2);
        reach.afterProof(victim.address, victim, () -> {}, echo -> {});
        assertThat(victim.pings).isEmpty();
    }
}
