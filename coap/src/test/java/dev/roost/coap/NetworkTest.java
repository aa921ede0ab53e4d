package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/8, 10.255.1.2, true", "10.0.0.0/8, 11.0.0.0, false", "192.0.2.128/25, 192.0.2.200, true",
        "192.0.2.128/25, 192.0.2.127, false", "192.0.2.7, 192.0.2.7, true", "0.0.0.0/0, 203.0.113.1, true",
        "0.0.0.0/0, ::1, false", "fd00::/7, fc12::1, true", "fd00::/8, fc12::1, false"
    })
    void aNetworkHoldsTheAddressesWithItsPrefix(String network, String address, boolean inside) {
        assertThat(Network.parse(network).contains(InetAddresses.forString(address)))
                .isEqualTo(inside);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lan", "10.0.0.0/33", "10.0.0.0/", "10.0.0/8", "::/-1"})
    void anythingElseIsRefusedByName(String text) {
        assertThatThrownBy(() -> Network.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(text);
    }
}
