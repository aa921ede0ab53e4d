package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.FORMAT;
import static dev.roost.app.standards.Plain.INITIALIZE;
import static dev.roost.app.standards.Plain.MAX_SUBSCRIBERS;
import static dev.roost.app.standards.Plain.TYPE;
import static dev.roost.app.standards.Plain.created;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.map;
import static dev.roost.app.standards.Plain.publish;
import static dev.roost.app.standards.Plain.register;
import static dev.roost.app.standards.Plain.registered;
import static dev.roost.app.standards.Plain.send;
import static dev.roost.app.standards.Plain.topic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    @Test
    void registrationsLocationsTopicsAndLastValuesSurviveSigkill(@TempDir Path folder) {
        try (TestGateway gateway = TestGateway.asProcess(folder, "--allow-unsigned")) {
            RawClient client = gateway.coap();
            String kept = registered(
                    client, "ep=kept&d=é&et=a\"b&flag", "</a,b>;title=\"north, \\\"B\\\"\";obs,</c>;anchor=\"\"");
            client.request(Code.POST, registered(client, "ep=moved", "</t>") + "?base=coap://new");
            String removed = registered(client, "ep=removed", "");
            client.request(Code.DELETE, removed);
            String full = created(client, topic("full").Add(TYPE, "t").Add(MAX_SUBSCRIBERS, 0));
            publish(client, "full", "1");
            publish(client, "full", "2");
            created(client, topic("bare"));
            client.request(Code.PUT, "/ps/data/bare");
            created(client, topic("half").Add(FORMAT, 0).Add(INITIALIZE, new byte[0]));
            client.request(Code.DELETE, "/ps/data/half");
            String deleted = created(client, topic("deleted"));
            client.request(Code.DELETE, deleted);
            List<String> views = List.of(
                    "/rd-lookup/ep", "/rd-lookup/res", "/ps", full, "/ps/data/full", "/ps/data/bare", "/ps/data/half");
            List<String> before = snapshot(client, views);

            gateway.kill();
            gateway.start();

            client = gateway.coap();
            assertThat(snapshot(client, views)).isEqualTo(before);
            assertThat(client.observe("/ps/data/full").options().hasObserve()).isFalse();
            assertThat(client.get("/ps/data/full").text()).isEqualTo("2");
            assertThat(publish(client, "half", "1").code()).isEqualTo("2.01");
            assertThat(registered(client, "ep=newcomer", "")).isNotIn(kept, removed);
            assertThat(created(client, topic("newcomer"))).isNotEqualTo(deleted);
            assertThat(client.request(Code.POST, removed).code()).isEqualTo("4.04");
            assertThat(client.request(Code.POST, kept + "?mark=1").code()).isEqualTo("2.04");
            assertThat(found(client, "/rd-lookup/res?mark=1&ep=kept"))
                    .startsWith("coap://127.0.0.1:" + client.localPort() + "/a,b");
        }
    }

    private static List<String> snapshot(RawClient client, List<String> targets) {
        return targets.stream()
                .map(client::get)
                .map(reply -> reply.code() + " " + reply.options().getContentFormat() + " " + reply.text())
                .toList();
    }

    @Test
    void withoutTheFlagUnsignedDataIsHiddenAndClosedButKeptAndGoesOnAgeing(@TempDir Path folder) {
        try (TestGateway gateway = TestGateway.in(folder, "--allow-unsigned")) {
            String registration = registered(gateway.coap(), "ep=kept", "</t>");
            registered(gateway.coap(), "ep=brief&lt=60", "</t>");
            String topic = created(gateway.coap(), topic("kept"));
            publish(gateway.coap(), "kept", "1");

            gateway.restartWith();
            RawClient client = gateway.coap();
            assertThat(List.of(
                            register(client, "ep=new", "</t>"),
                            client.request(Code.POST, registration),
                            client.request(Code.DELETE, registration),
                            client.request(Code.POST, "/.well-known/rd?ep=new"),
                            send(client, Code.POST, "/ps", topic("new")),
                            send(client, Code.IPATCH, topic, map()),
                            client.request(Code.DELETE, topic),
                            publish(client, "kept", "2"),
                            client.request(Code.DELETE, "/ps/data/kept")))
                    .extracting(Reply::outcome)
                    .containsOnly("4.01 signature-required");
            assertThat(found(client, "/rd-lookup/ep")).isEmpty();
            assertThat(found(client, "/ps")).isEmpty();
            assertThat(client.get("/ps/data/kept").code()).isEqualTo("4.04");

            gateway.clock.advance(Duration.ofSeconds(60));
            gateway.restartWith("--allow-unsigned");
            assertThat(found(gateway.coap(), "/rd-lookup/ep")).containsExactly(registration);
            assertThat(gateway.coap().get("/ps/data/kept").text()).isEqualTo("1");
        }
    }
}
