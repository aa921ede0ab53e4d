package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.answerTo;
import static dev.roost.app.standards.Plain.beginSimple;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.register;
import static dev.roost.app.standards.Plain.registered;
import static dev.roost.app.standards.Plain.serveLinks;
import static dev.roost.app.standards.Plain.withEcho;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistrationTest extends WithUnsignedClient {
    private List<String> resourcesOf(String name) {
        return found(client, "/rd-lookup/res?ep=" + name);
    }

    private String update(String target) {
        return client.request(Code.POST, target).outcome();
    }

    @Test
    void anUnquotedValueKeepsItsDotsAndTheLinksAfterIt() {
        registered(client, "ep=farm&base=coap://h", "</soil>;rt=farm.soil-moisture;if=core.s,</bat>");
        assertThat(resourcesOf("farm")).containsExactly("coap://h/soil", "coap://h/bat");
        assertThat(found(client, "/rd-lookup/res?rt=farm")).isEmpty();
        assertThat(found(client, "/rd-lookup/res?rt=farm.soil-moisture")).hasSize(1);
    }

    @Test
    void separatorsInsideATitleAndABareFlagComeBackIntact() {
        registered(client, "ep=wall&base=coap://h", "</a,b>;title=\"north, wall; \\\"B\\\"\";obs,</c>");
        assertThat(client.get("/rd-lookup/res?ep=wall").text())
                .isEqualTo("<coap://h/a,b>;title=\"north, wall; \\\"B\\\"\";obs,<coap://h/c>");
    }

    @Test
    void brokenLinkFormatIsRefusedWithItsPositionAndRegistersNothing() {
        Reply reply = register(client, "ep=broken", "</x>;</y>;");
        assertThat(reply.outcome()).isEqualTo("4.00 malformed");
        assertThat(reply.text()).contains("position 5");
        assertThat(found(client, "/rd-lookup/ep?ep=broken")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lt=abc|</b>",
                "lt=0|</b>",
                "lt=4294967296|</b>",
                "lt=1&lt=2|</b>",
                "base=/path|</b>",
                "base=coap://h?q|</b>",
                "base=coap://[fe80::1%25eth0]|</b>",
                "count=1|</b>",
                "a;b=1|</b>",
                "roost-x=1|</b>",
                "lt=9|<b>",
                "lt=9|<//h/b>",
                "lt=9|</b>;anchor=c",
                "lt=9|</%zz>"
            })
    void aRefusedRegistrationOrUpdateLeavesTheFirstAsItWas(String query, String links) {
        String location = registered(client, "ep=kept&base=coap://h", "</a>");
        assertThat(register(client, "ep=kept&" + query, links).outcome()).isEqualTo("4.00 malformed");
        if (links.equals("</b>")) {
            assertThat(update(location + "?et=new&" + query)).isEqualTo("4.00 malformed");
        }
        pass(10);
        assertThat(resourcesOf("kept")).containsExactly("coap://h/a");
        assertThat(found(client, "/rd-lookup/ep?ep=kept&et=*")).isEmpty();
    }

    @Test
    void aNameHasOneTo63Bytes() {
        assertThat(register(client, "ep=" + "é".repeat(31) + "x", "").code()).isEqualTo("2.01");
        for (String query :
                List.of("ep=" + "é".repeat(32), "ep=", "d=only", "ep=a\u0085", "ep=a&d=" + "x".repeat(64))) {
            assertThat(register(client, query, "").outcome()).isEqualTo("4.00 malformed");
        }
    }

    @Test
    void theSameNameAndSectorKeepTheirLocationAndReplaceEverything() {
        String location = registered(client, "ep=twice&et=old&base=coap://h", "</old>");
        assertThat(registered(client, "ep=twice&base=coap://h", "</new>")).isEqualTo(location);
        assertThat(registered(client, "ep=twice&d=other&base=coap://g", "</new>"))
                .isNotEqualTo(location);
        assertThat(resourcesOf("twice")).containsExactly("coap://h/new", "coap://g/new");
        assertThat(found(client, "/rd-lookup/ep?et=old")).isEmpty();
    }

    @Test
    void manyRegistrationsOfOneNameAtOnceMakeOne() {
        for (int i = 0; i < 20; i++) {
            client.send(client.message(Code.POST, "/rd?ep=burst&base=coap://h", 40, ("</" + i + ">").getBytes(UTF_8)));
        }
        assertThat(Stream.generate(client::next).limit(20).map(Reply::location).distinct())
                .hasSize(1);
        assertThat(resourcesOf("burst")).containsExactly("coap://h/19");
    }

    @Test
    void anEmptyUpdateRestartsTheLifetime() {
        String location = registered(client, "ep=short&lt=4", "</t>");
        pass(3);
        assertThat(update(location)).isEqualTo("2.04");
        pass(2);
        assertThat(resourcesOf("short")).hasSize(1);
        pass(3);
        assertThat(resourcesOf("short")).isEmpty();
    }

    @Test
    void theLifetimeIs25HoursUnlessGivenAndMayBeTheLargest() {
        registered(client, "ep=default", "</t>");
        registered(client, "ep=longest&lt=4294967295", "</t>");
        pass(89_900);
        assertThat(resourcesOf("default")).hasSize(1);
        pass(100);
        assertThat(resourcesOf("default")).isEmpty();
        assertThat(resourcesOf("longest")).hasSize(1);
    }

    @Test
    void anExpiredRegistrationCanBeRefreshedForTwoDaysAndIsThenCollected() {
        String late = registered(client, "ep=late&lt=60", "</t>");
        String forgotten = registered(client, "ep=forgotten&lt=60", "</t>");
        pass(172_400);
        assertThat(resourcesOf("late")).isEmpty();
        assertThat(update(late + "?lt=9000")).isEqualTo("2.04");
        pass(500);
        // This update is refused either way, so it cannot revive what it looks for.
        await().until(() -> update(forgotten + "?ep=another").equals("4.04 unknown-topic"));
        assertThat(resourcesOf("late")).hasSize(1);
        assertThat(registered(client, "ep=forgotten", "</t>")).isNotEqualTo(forgotten);
    }

    @Test
    void anImplicitBaseFollowsTheSenderUntilOneIsGiven() {
        String location = registered(client, "ep=moving", "</t>;anchor=\"\"");
        assertThat(resourcesOf("moving")).containsExactly("coap://127.0.0.1:" + client.localPort() + "/t");
        client = gateway.newClient();
        update(location);
        assertThat(resourcesOf("moving")).containsExactly("coap://127.0.0.1:" + client.localPort() + "/t");
        update(location + "?base=coaps://given");
        update(location);
        assertThat(client.get("/rd-lookup/res?ep=moving").text())
                .isEqualTo("<coaps://given/t>;anchor=\"coaps://given\"");
        assertThat(found(client, "/rd-lookup/res?href=coaps://given/t")).hasSize(1);
    }

    @Test
    void anUpdateReplacesOnlyTheParametersThatItGives() {
        String location = registered(client, "ep=extra&base=coap://h&et=a&et=b&room=1", "");
        assertThat(update(location + "?et=c&flag")).isEqualTo("2.04");
        assertThat(update(location + "?d=other")).isEqualTo("4.00 malformed");
        assertThat(client.request(Code.POST, location, 40, "</x>".getBytes(UTF_8))
                        .outcome())
                .isEqualTo("4.00 malformed");
        assertThat(client.get("/rd-lookup/ep?ep=extra").text())
                .isEqualTo(
                        "<" + location + ">;ep=\"extra\";base=\"coap://h\";room=\"1\";et=\"c\";flag;rt=\"core.rd-ep\"");
    }

    @Test
    void aRemovedRegistrationIsGoneForGood() {
        String location = registered(client, "ep=removed", "</t>");
        assertThat(client.request(Code.DELETE, location).outcome()).isEqualTo("2.02");
        assertThat(client.request(Code.DELETE, location).code()).isEqualTo("4.04");
        assertThat(update(location)).isEqualTo("4.04 unknown-topic");
        assertThat(resourcesOf("removed")).isEmpty();
    }

    @Test
    void anUploadThatSkipsABlockUsesUpNoNumberAndSucceedsWhenStartedAgain() {
        TestSensor sensor = new TestSensor();
        gateway.authorize(sensor.identity);
        byte[] body = sensor.cose("/rd", sensor.links("</temp>;title=\"" + "x".repeat(1500) + "\""));
        Request whole = client.message(Code.POST, "/rd", 18, body);
        assertThat(client.exchange(client.block(whole, body, 0)).code()).isEqualTo("2.31");
        assertThat(client.exchange(client.block(whole, body, 2)).code()).isEqualTo("4.08");
        assertThat(resourcesOf(sensor.identity.toString())).isEmpty();
        assertThat(client.request(whole).outcome()).isEqualTo("2.01");
    }

    @Test
    void nothingIsFetchedUntilTheAddressThatAskedHasReturnedItsOwnFreshEcho() {
        String target = "/.well-known/rd?ep=unproven";
        byte[] echo = client.request(Code.POST, target).echo();
        RawClient other = gateway.newClient();
        assertThat(other.request(withEcho(other, target, echo)).outcome()).isEqualTo("4.01 challenge");
        assertThat(client.request(withEcho(client, target, new byte[12])).outcome())
                .isEqualTo("4.01 challenge");
        assertThat(client.request(withEcho(client, target + "&base=" + "coap://127.0.0.1:" + other.localPort(), echo))
                        .outcome())
                .isEqualTo("4.00 malformed");
        pass(122);
        assertThat(client.request(withEcho(client, target, echo)).outcome()).isEqualTo("4.01 challenge");
        assertThat(client.drain()).isEmpty();
        assertThat(other.drain()).isEmpty();
    }

    @Test
    void aSimpleRegistrationIsFetchedInBlocksTakesNoOperationsAndEndsWithItsLifetime() {
        String links = "</a>;title=\"" + "x".repeat(600) + "\",</b>";
        beginSimple(client, "/.well-known/rd?ep=simple&lt=60");
        for (int block = 0; block < 3; block++) {
            serveLinks(client, links);
        }
        assertThat(client.next().outcome()).isEqualTo("2.04");
        assertThat(resourcesOf("simple")).hasSize(2);
        String location = found(client, "/rd-lookup/ep?ep=simple").get(0);
        assertThat(update(location)).isEqualTo("4.04 unknown-topic");
        assertThat(client.request(Code.DELETE, location).code()).isEqualTo("4.04");
        pass(60);
        assertThat(resourcesOf("simple")).isEmpty();
    }

    @Test
    void aFetchThatFailsOrBringsForbiddenLinksRegistersNothing() {
        String target = "/.well-known/rd?ep=failing";
        beginSimple(client, target);
        client.send(answerTo((Request) client.next().message(), ResponseCode.NOT_FOUND));
        assertThat(client.next().outcome()).isEqualTo("5.02 fetch-failed");
        beginSimple(client, target);
        client.reset(client.next());
        assertThat(client.next().outcome()).isEqualTo("5.04 fetch-failed");
        beginSimple(client, target);
        serveLinks(client, "</t>;pk=x");
        assertThat(client.next().outcome()).isEqualTo("4.03 not-authorized");
        assertThat(found(client, "/rd-lookup/ep?ep=failing")).isEmpty();
    }
}
