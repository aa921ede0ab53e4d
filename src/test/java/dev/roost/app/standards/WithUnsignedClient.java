package dev.roost.app.standards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.WithGateway;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;

/** Tests that share a gateway which takes unsigned clients. They keep apart by the names that they use. */
abstract class WithUnsignedClient extends WithGateway {
    RawClient client;

    @Override
    protected String[] flags() {
        return new String[] {"--allow-unsigned"};
    }

    @BeforeEach
    void connect() {
        client = gateway.newClient();
    }

    void pass(long seconds) {
        gateway.clock.advance(Duration.ofSeconds(seconds));
    }

    /** A new client that observes the target, and has had its first answer. */
    RawClient observer(String target) {
        RawClient observer = gateway.newClient();
        assertThat(observer.observe(target).options().hasObserve())
                .as("Observe in the answer")
                .isTrue();
        return observer;
    }
}
