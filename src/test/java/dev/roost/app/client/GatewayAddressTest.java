package dev.roost.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayAddressTest {
    @ParameterizedTest
    @CsvSource({
        "localhost,coap://localhost:5683",
        "coaps://localhost,coaps://localhost:5684",
        "127.0.0.1:99,coap://127.0.0.1:99",
        "COAP://[::1]:5/,coap://[::1]:5"
    })
    void schemeAndPortMayBeLeftOut(String typed, String meant) {
        assertThat(GatewayAddress.parse(typed)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "http://localhost:8080", "coap://localhost:99999", "coap://localhost/rd", "a b"})
    void anythingElseIsRefusedWithAnExample(String typed) {
        assertThatThrownBy(() -> GatewayAddress.parse(typed)).hasMessageContaining("such as coap://localhost:5683");
    }
}
