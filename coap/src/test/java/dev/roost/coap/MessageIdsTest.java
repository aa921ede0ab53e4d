package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessageIdsTest {
    @Test
    void addressesChosenForTheirHashCodeDoNotShareACounter() {
        MessageIds ids = new MessageIds();
        List<InetSocketAddress> peers = IntStream.range(0, 100)
                .mapToObj(i -> new InetSocketAddress(InetAddresses.fromInteger(0x7f000001 + i), 5683 - i))
                .toList();
        assertThat(peers.stream().map(InetSocketAddress::hashCode).distinct()).hasSize(1);

        assertThat(peers.stream().map(peer -> ids.getNextMessageId(peer) >> 8).distinct())
                .hasSizeGreaterThan(10);
    }
}
