package dev.roost.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests that share one gateway with the default flags. Each makes its own sensors. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class WithGateway {
    protected TestGateway gateway;

    protected String[] flags() {
        return new String[0];
    }

    @BeforeAll
    void startGateway(@TempDir Path folder) {
        gateway = TestGateway.in(folder, flags());
    }

    @AfterAll
    void stopGateway() {
        gateway.close();
    }

    protected static void expect(Reply reply, String outcome) {
        assertThat(reply.outcome()).as(reply.text()).isEqualTo(outcome);
    }
}
