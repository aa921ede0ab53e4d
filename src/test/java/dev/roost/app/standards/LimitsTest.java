package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.FORMAT;
import static dev.roost.app.standards.Plain.INITIALIZE;
import static dev.roost.app.standards.Plain.beginSimple;
import static dev.roost.app.standards.Plain.created;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.publish;
import static dev.roost.app.standards.Plain.register;
import static dev.roost.app.standards.Plain.registered;
import static dev.roost.app.standards.Plain.send;
import static dev.roost.app.standards.Plain.serveLinks;
import static dev.roost.app.standards.Plain.topic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LimitsTest extends WithUnsignedClient {
    @Override
    protected String[] flags() {
        return new String[] {
            "--allow-unsigned",
            "--max-unsigned-registrations=3",
            "--max-unsigned-registration-size=8000",
            "--max-unsigned-topics=2",
            "--max-unsigned-topic-size=2000",
            "--max-unsigned-rate=1",
            "--max-observers=2"
        };
    }

    @AfterEach
    void removeEverything() {
        Stream.concat(found(client, "/rd-lookup/ep").stream(), found(client, "/ps").stream())
                .forEach(location -> client.request(Code.DELETE, location));
    }

    private static void assertFull(Reply reply, String limit) {
        assertThat(reply.outcome()).isEqualTo("5.03 overloaded");
        assertThat(reply.text()).contains(limit);
        assertThat(reply.options().hasMaxAge()).isTrue();
    }

    private static void assertTooLarge(Reply reply, int limit) {
        assertThat(reply.outcome()).isEqualTo("4.13 too-large");
        assertThat(reply.options().getSize1()).isEqualTo(limit);
    }

    private static String linkOf(int bytes) {
        return "</" + "x".repeat(bytes - 3) + ">";
    }

    @Test
    void aFullDirectoryStillTakesSensorsAndReplacementsAndGivesUpWhatHasExpired() {
        registered(client, "ep=a&lt=60", "");
        registered(client, "ep=b", "");
        String third = registered(client, "ep=c", "");
        assertFull(register(client, "ep=d", ""), "3 unsigned registrations");
        registered(client, "ep=b", "</more>");
        gateway.revoke(gateway.enroll().identity);
        client.request(Code.DELETE, third);
        registered(client, "ep=d", "");
        pass(60);
        await().until(() -> register(client, "ep=e", "").code().equals("2.01"));
    }

    @Test
    void aRegistrationIsBoundedInBytesLinksAndParameters() {
        String location = registered(client, "ep=big", linkOf(8000));
        assertTooLarge(register(client, "ep=big", linkOf(8001)), 8000);
        registered(client, "ep=big", "</a>,".repeat(999) + "</a>");
        assertThat(register(client, "ep=big", "</a>,".repeat(1000) + "</a>").outcome())
                .isEqualTo("4.13 too-large");
        assertThat(register(client, "ep=big" + "&a".repeat(64), "").outcome()).isEqualTo("4.13 too-large");
        assertThat(client.request(Code.POST, location + "?" + "&a".repeat(64)).code())
                .isEqualTo("2.04");
        assertThat(client.request(Code.POST, location + "?b").outcome()).isEqualTo("4.13 too-large");
        assertThat(found(client, "/rd-lookup/res?ep=big")).hasSize(1000);
    }

    @Test
    void aFetchStopsAtTheLimitOnSize() {
        beginSimple(client, "/.well-known/rd?ep=endless");
        for (int block = 0; block <= 8000 / 256; block++) {
            serveLinks(client, linkOf(20_000));
        }
        assertTooLarge(client.next(), 8000);
    }

    @Test
    void topicsAreBoundedInNumberAndSize() {
        String first = created(client, topic("a"));
        created(client, topic("b"));
        assertFull(send(client, Code.POST, "/ps", topic("c")), "2 topics");
        client.request(Code.DELETE, first);
        assertTooLarge(
                send(client, Code.POST, "/ps", topic("c").Add(FORMAT, 42).Add(INITIALIZE, new byte[2000])), 2000);
        created(client, topic("c"));
        assertThat(publish(client, "c", "x".repeat(2000)).code()).isEqualTo("2.01");
        assertTooLarge(publish(client, "c", "y".repeat(2001)), 2000);
        assertThat(client.get("/ps/data/c").text()).isEqualTo("x".repeat(2000));
    }

    @Test
    void aPublisherThatIsTooFastIsToldWhenToComeBack() {
        created(client, topic("fast"));
        created(client, topic("calm"));
        int sent = 0;
        Reply reply;
        do {
            reply = publish(client, "fast", "" + ++sent);
        } while (reply.code().startsWith("2.") && sent < 100);
        assertThat(reply.outcome()).isEqualTo("4.29 too-fast");
        assertThat(sent).isGreaterThan(2);
        assertThat(client.get("/ps/data/fast").text()).isEqualTo("" + (sent - 1));
        assertThat(publish(client, "calm", "1").code()).isEqualTo("2.01");
        assertThat(reply.options().getMaxAge()).isEqualTo(1);
        pass(1);
        assertThat(publish(client, "fast", "later").code()).isEqualTo("2.04");
    }

    @Test
    void aRefusedPublicationUsesNoneOfTheAllowance() {
        created(client, topic("strict").Add(FORMAT, 0));
        for (int i = 0; i < 10; i++) {
            assertThat(client.request(Code.PUT, "/ps/data/strict", 60, new byte[1])
                            .code())
                    .isEqualTo("4.15");
        }
        assertThat(publish(client, "strict", "1").code()).isEqualTo("2.01");
    }

    @Test
    void pastTheLimitOnObserversAReadIsAnsweredOnce() {
        String location = created(client, topic("watched"));
        publish(client, "watched", "1");
        observer("/rd-lookup/ep?ep=nobody");
        observer("/ps/data/watched");
        for (String target : List.of("/rd-lookup/res", "/ps/data/watched")) {
            Reply reply = client.observe(target);
            assertThat(reply.code()).isEqualTo("2.05");
            assertThat(reply.options().hasObserve()).isFalse();
        }
        client.request(Code.DELETE, location);
        await().until(() -> client.observe("/rd-lookup/ep?ep=nobody").options().hasObserve());
    }
}
