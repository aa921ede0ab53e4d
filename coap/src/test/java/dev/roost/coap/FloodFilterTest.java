package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.option.OptionDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloodFilterTest {
    private static final InetSocketAddress FLOODER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    private static final InetSocketAddress NEIGHBOUR = new InetSocketAddress(InetAddress.getLoopbackAddress(), 2);
    private static final byte[] PUT = HexFormat.of().parseHex("40030001");

    private final Triage triage = new Triage(new MovableTicker());
    private final List<Reason> counted = new ArrayList<>();
    private final FloodFilter filter =
            new FloodFilter(triage, new PathTunnel(), (identity, peer, refusal) -> counted.add(refusal.reason()));

    private record PathTunnel() implements Tunnel {
        @Override
        public List<OptionDefinition> options() {
            return List.of();
        }

        @Override
        public boolean carries(Request outer) {
            return outer.getOptions().getUriPathString().equals("t");
        }

        @Override
        public CompletableFuture<Result> open(Request outer) {
            return new CompletableFuture<>();
        }
    }

    /** Makes a suspect whose writes fill the room, and has so many more turned away. */
    private void flood(int turnedAway) throws Refusal {
        for (int i = 0; i < 100; i++) {
            triage.admit(FLOODER, 100).settle(Triage.Outcome.REFUSED);
        }
        int refused = 0;
        while (refused < turnedAway) {
            try {
                triage.admit(FLOODER, 100);
            } catch (Refusal overloaded) {
                refused++;
            }
        }
    }

    @Test
    void aSmallFloodIsStillAnswered() throws Refusal {
        flood(1000);

        assertThat(filter.drops(PUT, FLOODER)).isFalse();
    }

    @Test
    void aLargeOneIsDroppedAndCountedButNotItsNeighbour() throws Refusal {
        flood(10_000);

        assertThat(filter.drops(PUT, FLOODER)).isTrue();
        assertThat(filter.drops(PUT, NEIGHBOUR)).isFalse();
        assertThat(counted).containsExactly(Reason.OVERLOADED);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a POST, 40020001, true",
        "junk, ff, true",
        "a GET, 40010001, false",
        "an acknowledgment, 60000001, false",
        "a POST in a tunnel, 40020001b174, false"
    })
    void forgeriesFromAnAddressCostItOnlyItsPlainWrites(String what, String datagram, boolean dropped) throws Refusal {
        flood(10_000);

        assertThat(filter.drops(HexFormat.of().parseHex(datagram), FLOODER))
                .as(what)
                .isEqualTo(dropped);
    }
}
