package dev.roost.app.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.client.Run;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OperatorCommandsTest extends WithGateway {
    private Run roost(String token, Object... arguments) {
        return Run.withEnvironment(Map.of("ROOST_URL", gateway.httpUri(), "ROOST_ADMIN_TOKEN", token), arguments);
    }

    private String admin(Object... arguments) {
        return roost(TestGateway.TOKEN, arguments).exits(0).out();
    }

    @Test
    void aTokenIsReadOnlyUnlessAskedAndItsLifeIsInTheAuditLog() {
        String name = "Zoë's phone";
        String token = admin("token", "create", name).strip();
        String second = admin("token", "create", "deputy", "--role", "admin").strip();
        assertThat(roost(second, "token", "list").exits(0).out()).contains("read-only  " + name, "admin      deputy");
        roost(token, "device", "list").exits(0);
        assertThat(roost(token, "token", "revoke", "deputy").exits(1).err()).contains("needs an admin token");

        admin("token", "revoke", name);

        roost(token, "device", "list").exits(1);
        assertThat(admin("log", "audit", "--limit", 2))
                .hasLineCount(2)
                .containsSubsequence("200  admin", "Revoke a token: " + name, "403  " + name)
                .doesNotContain(token);
    }

    @Test
    void refusalsArePrintedForAllDevicesOrOne() {
        TestSensor one = new TestSensor();
        TestSensor other = new TestSensor();
        gateway.register(one);
        gateway.register(other);
        assertThat(admin("log", "refusals")).contains(one.identity.toString(), other.identity.toString());
        assertThat(admin("log", "refusals", one.identity)).hasLineCount(1).contains("not-authorized: ");
        assertThat(roost(TestGateway.TOKEN, "log", "refusals", "--limit", 0)
                        .exits(1)
                        .err())
                .contains("from 1");
    }
}
