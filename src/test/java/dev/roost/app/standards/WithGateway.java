package dev.roost.app.standards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.TestGateway;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One gateway for all the tests of a class, which keep apart by the names that they use. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithGateway {
    TestGateway gateway;
    RawClient client;

    @BeforeAll
    void startGateway(@TempDir Path folder) {
        gateway = TestGateway.in(folder, flags());
    }

    String[] flags() {
        return new String[] {"--allow-unsigned"};
    }

    @BeforeEach
    void connect() {
        client = gateway.newClient();
    }

    @AfterAll
    void stopGateway() {
        gateway.close();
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
