package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.registered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupTest extends WithUnsignedClient {
    private String first;

    @BeforeAll
    void fill() {
        first = registered(
                gateway.coap(),
                "ep=one&d=floor1&et=wall&et=mains&set=fixed&base=coap://one&lt=999999",
                "</a>;rt=\"temp light\";if=sensor;title=\"north wall\",</b>;rt=temperature;obs,</c>;anchor=\"/a\";rel=\"alternate next\"");
        registered(gateway.coap(), "ep=two&d=floor2&set=fixed&base=coap://two&lt=999999", "</a>;rt=temp;ct=\"0 60\"");
        registered(
                gateway.coap(), "ep=three&d=floor1&set=fixed&base=coap://three&lt=999999", "</a>;rt=temp;if=actuator");
    }

    @ParameterizedTest
    @CsvSource({
        "rt=temp, one/a two/a three/a",
        "rt=temp*, one/a one/b two/a three/a",
        "rt=light, one/a",
        "RT=light, one/a",
        "rt=Light, ''",
        "rt=*, one/a one/b two/a three/a",
        "rt=temp&rt=light, one/a",
        "rt=temp&if=actuator, three/a",
        "rt=temperature&if=sensor, ''",
        "rel=next, one/c",
        "ct=60, two/a",
        "title=north, ''",
        "title=north wall, one/a",
        "obs, one/b",
        "et=mains&rt=temp, one/a",
        "d=floor1&rt=temp, one/a three/a",
        "rt=temp&d=floor1&count=1, one/a",
        "rt=temp&d=floor1&count=1&page=1, three/a",
        "href=coap://two/a, two/a",
        "href=coap://t*, two/a three/a",
        "href=/a, ''",
        "anchor=coap://one/a, one/c",
        "base=coap://two, two/a",
        "count=2&page=1, one/c two/a",
        "count=2&page=2, three/a",
        "count=2&page=3, ''",
        "count=0, ''",
        "count=999999999999999999&page=999999999999999999, ''",
        "unknown=1, ''"
    })
    void aResourceMatchesEachFilterItselfOrThroughItsEndpoint(String query, String expected) {
        assertThat(String.join(" ", found(client, "/rd-lookup/res?set=fixed&" + query))
                        .replace("coap://", ""))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "ep=t*, two three", "d=floor1, one three", "rt=core.rd-ep, one two three", "rt=light, one",
                "rt=temperature&if=sensor, one",
        "d=floor1&if=actuator, three", "d=floor2&if=actuator, ''", "href=coap://two/a, two", "anchor=coap://one/a, one",
                "count=1&page=1, two"
    })
    void anEndpointMatchesEachFilterItselfOrThroughAnyOfItsResources(String query, String expected) {
        assertThat(client.get("/rd-lookup/ep?set=fixed&" + query).links().stream()
                        .map(link -> link.attribute("ep").orElseThrow())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void hrefNamesARegistrationByItsPathOrItsUri() {
        for (String href : List.of(first, gateway.coapUri() + first)) {
            assertThat(found(client, "/rd-lookup/ep?href=" + href)).containsExactly(first);
            assertThat(found(client, "/rd-lookup/res?href=" + href)).hasSize(3);
        }
    }

    @Test
    void aLookupThatCannotBeServedSaysWhy() {
        for (String query : List.of("page=1", "count=-1", "count=1&count=2", "roost-x=1", "a=1&".repeat(17))) {
            assertThat(client.get("/rd-lookup/res?" + query).outcome()).isEqualTo("4.00 malformed");
        }
        assertThat(client.get("/rd-lookup/res", 60).code()).isEqualTo("4.06");
        assertThat(client.request(Code.POST, "/rd-lookup/ep").code()).isEqualTo("4.05");
    }

    @ParameterizedTest
    @CsvSource({
        "'', /rd /rd-lookup/ep /rd-lookup/res /ps",
        "rt=core.rd, /rd",
        "rt=core.rd-lookup*, /rd-lookup/ep /rd-lookup/res",
        "rt=core.ps, /ps",
        "rt=core.ps.coll, /ps",
        "href=/rd, /rd",
        "rt=none, ''"
    })
    void discoveryIsFiltered(String query, String expected) {
        assertThat(String.join(" ", found(client, "/.well-known/core?" + query)))
                .isEqualTo(expected);
    }

    @Test
    void registeringAgainDoesNotMoveAnEndpointToAnotherPage() {
        List<String> locations = IntStream.range(0, 4)
                .mapToObj(n -> registered(client, "ep=paged" + n, ""))
                .toList();
        registered(client, "ep=paged0", "</new>");
        assertThat(found(client, "/rd-lookup/ep?ep=paged*&count=2")).isEqualTo(locations.subList(0, 2));
        assertThat(found(client, "/rd-lookup/ep?ep=paged*&count=2&page=1")).isEqualTo(locations.subList(2, 4));
    }

    private static String manyLinks(String prefix) {
        return IntStream.range(0, 150).mapToObj(n -> "</" + prefix + n + ">").collect(Collectors.joining(","));
    }

    @Test
    void aLookupInBlocksGoesOnWithTheVersionThatItBeganWith() {
        registered(client, "ep=large&base=coap://h", manyLinks("old"));
        Reply start = client.exchange(client.message(Code.GET, "/rd-lookup/res?ep=large"));
        registered(client, "ep=large&base=coap://h", manyLinks("new"));
        Request next = client.message(Code.GET, "/rd-lookup/res?ep=large");
        next.getOptions().setBlock2(6, false, 1);
        Reply second = client.exchange(next);
        assertThat(second.options().getETags().get(0))
                .isEqualTo(start.options().getETags().get(0));
        assertThat(second.text()).contains("old").doesNotContain("new");
        Reply again = client.get("/rd-lookup/res?ep=large");
        assertThat(again.options().getETags().get(0))
                .isNotEqualTo(start.options().getETags().get(0));
        assertThat(again.targets()).hasSize(150).allMatch(target -> target.contains("new"));
    }

    @Test
    void anObservedLookupNotifiesOnlyWhenItsResultChanges() {
        RawClient observer = observer("/rd-lookup/res?rt=watched");
        String location = registered(client, "ep=watched&lt=60&base=coap://h", "</w>;rt=watched");
        assertThat(observer.next().targets()).containsExactly("coap://h/w");
        registered(client, "ep=unrelated", "</u>;rt=other");
        registered(client, "ep=watched&lt=60&base=coap://h", "</w>;rt=watched,</u>");
        client.request(Code.POST, location);
        assertThat(observer.drain()).isEmpty();
        pass(60);
        assertThat(observer.next().targets()).isEmpty();
        client.request(Code.POST, location + "?base=coap://g");
        assertThat(observer.next().targets()).containsExactly("coap://g/w");
        client.request(Code.DELETE, location);
        assertThat(observer.next().targets()).isEmpty();
    }

    @Test
    void anObservedLookupFollowsASensorThroughExpiryRevivalAndRevocation() {
        TestSensor sensor = gateway.enroll(new TestSensor(), "/rd?lt=60", TestGateway.TEMPERATURE);
        RawClient observer = observer("/rd-lookup/res?ep=" + sensor.identity);
        pass(60);
        assertThat(observer.next().targets()).isEmpty();
        gateway.publish(sensor, 1);
        assertThat(observer.next().targets()).containsExactly(gateway.coapUri() + sensor.topic());
        gateway.revoke(sensor.identity);
        assertThat(observer.next().targets()).isEmpty();
    }

    @Test
    void aLargeNotificationBringsItsFirstBlockAndTheRestIsFetched() {
        RawClient observer = observer("/rd-lookup/res?ep=growing");
        registered(client, "ep=growing&base=coap://h", manyLinks("n"));
        Reply part = observer.next();
        StringBuilder whole = new StringBuilder(part.text());
        for (int number = 1; part.options().getBlock2().isM(); number++) {
            Request next = observer.message(Code.GET, "/rd-lookup/res?ep=growing");
            next.getOptions().setBlock2(6, false, number);
            part = observer.exchange(next);
            whole.append(part.text());
        }
        assertThat(whole.toString()).isEqualTo(manyLinks("n").replace("</", "<coap://h/"));
    }
}
