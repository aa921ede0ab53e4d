package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.DATA;
import static dev.roost.app.standards.Plain.FORMAT;
import static dev.roost.app.standards.Plain.MAX_SUBSCRIBERS;
import static dev.roost.app.standards.Plain.NAME;
import static dev.roost.app.standards.Plain.TYPE;
import static dev.roost.app.standards.Plain.created;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.map;
import static dev.roost.app.standards.Plain.register;
import static dev.roost.app.standards.Plain.registered;
import static dev.roost.app.standards.Plain.send;
import static dev.roost.app.standards.Plain.topic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.TestSensor;
import java.util.List;
import java.util.Locale;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FenceTest extends WithUnsignedClient {
    private TestSensor sensor;
    private String verified;

    @BeforeAll
    void enrollSensor() {
        sensor = gateway.enroll();
        gateway.publish(sensor, 21);
        verified = gateway.coap().get("/rd-lookup/res?pk=*").text();
        assertThat(verified).contains(sensor.topic());
    }

    @AfterEach
    void theVerifiedDataIsUntouched() {
        assertThat(client.get("/rd-lookup/res?pk=*").text()).isEqualTo(verified);
        assertThat(client.get("/rd-lookup/res?ep=" + sensor.identity).text()).isEqualTo(verified);
        assertThat(client.get(sensor.topic()).value()).isEqualTo(21);
        assertThat(gateway.history(sensor.identity)).hasSize(1);
    }

    private String withIdentity(String text) {
        String identity = sensor.identity.toString();
        return text.replace("{id}", identity)
                .replace("{ID}", identity.toUpperCase(Locale.ROOT))
                .replace("{gateway}", gateway.coapUri());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ep={id}",
                "EP={ID}",
                "pk=x",
                "PK",
                "pk-other=x",
                "kit=x",
                "Name=x",
                "location=x",
                "base={gateway}/ps/data/{id}/temp"
            })
    void noQueryCanClaimWhatOnlyVerifiedDevicesHave(String parameter) {
        String claim = withIdentity(parameter);
        String query = parameter.toLowerCase(Locale.ROOT).startsWith("ep=") ? claim : "ep=poser&" + claim;
        assertThat(register(client, query, "</t>").outcome()).isEqualTo("4.03 not-authorized");
        assertThat(client.request(Code.POST, registered(client, "ep=honest", "</t>") + "?" + claim)
                        .outcome())
                .isEqualTo("4.03 not-authorized");
        assertThat(client.request(Code.POST, "/.well-known/rd?" + query).outcome())
                .isEqualTo(parameter.startsWith("base") ? "4.00 malformed" : "4.03 not-authorized");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "</t>;ep={id}",
                "</t>;pk=x",
                "</t>;Pk",
                "</t>;pk*=x",
                "</t>;pk-other=x",
                "</t>;kit=x",
                "</t>;name=x",
                "</t>;location=x",
                "</ps/data/{id}/temp>",
                "<{gateway}/ps/data/{id}/temp>;rt=freezer",
                "</t>;anchor=\"/ps/data/{id}/temp\"",
                "</../ps/./data/{ID}>"
            })
    void noLinkCanClaimWhatOnlyVerifiedDevicesHave(String link) {
        assertThat(register(client, "ep=poser", "</fine>," + withIdentity(link)).outcome())
                .isEqualTo("4.03 not-authorized");
        assertThat(found(client, "/rd-lookup/ep?ep=poser")).isEmpty();
    }

    @Test
    void aClientMayListItsOwnResourcesUnderS() {
        registered(client, "ep=interfaces&base=coap://h", "</s/temp>");
        assertThat(found(client, "/rd-lookup/res?ep=interfaces")).containsExactly("coap://h/s/temp");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/ps/data/{id}/temp",
                "/ps/data/{ID}/new",
                "/ps/data/{id}",
                "/s",
                "/s/1/0",
                "{gateway}/ps/data/{id}/temp",
                "coap://alias/ps/data/{id}/temp",
                "coap://alias/../ps/data/{id}/temp",
                "coap://alias/x/%2e%2e/ps/data/{id}/temp",
                "coap://alias/a%2Fb/../ps/data/{id}/temp",
                "coap://alias/%70s/data/{id}/temp",
                "coap://alias/../s/1/0",
                "/rd",
                "/rd/1",
                "/rd-lookup/res",
                "/.well-known/core",
                "/ps",
                "/ps/t1",
                "/ps/data"
            })
    void noTopicCanHaveASensorsPathOrTheGateways(String data) {
        assertThat(send(client, Code.POST, "/ps", topic("poser").Set(DATA, withIdentity(data)))
                        .outcome())
                .isEqualTo("4.03 not-authorized");
    }

    @Test
    void aSensorsTopicIsInTheCollectionAndNobodyCanChangeItOrTakeItsName() {
        String location = "/ps/" + sensor.identity + "/temp";
        String name = sensor.identity + "/temp";
        assertThat(found(client, "/ps")).startsWith(location);
        assertThat(send(client, Code.FETCH, "/ps", map().Add(TYPE, "temperature"))
                        .targets())
                .containsExactly(location);
        assertThat(client.get(location).cbor())
                .isEqualTo(topic(name).Add(FORMAT, 110).Add(TYPE, "temperature"));
        for (Code method : List.of(Code.POST, Code.PUT, Code.IPATCH)) {
            assertThat(send(client, method, location, map().Add(MAX_SUBSCRIBERS, 0))
                            .outcome())
                    .isEqualTo("4.03 not-authorized");
        }
        assertThat(send(client, Code.POST, "/ps", topic("poser").Set(NAME, name))
                        .outcome())
                .isEqualTo("4.03 not-authorized");
        assertThat(client.request(Code.DELETE, location).outcome()).isEqualTo("4.03 not-authorized");
        assertThat(client.request(Code.DELETE, sensor.topic()).code()).isEqualTo("4.05");
        for (String target : List.of(sensor.topic(), "/s/" + sensor.handle + "/0")) {
            assertThat(client.request(Code.PUT, target, 110, TestSensor.senml(99))
                            .outcome())
                    .isEqualTo("4.01 signature-required");
        }
    }

    @Test
    void aSensorsRegistrationTakesNoUnsignedChange() {
        for (Code method : List.of(Code.POST, Code.PUT, Code.DELETE, Code.IPATCH)) {
            assertThat(client.request(method, "/rd/" + sensor.handle + "?lt=1").outcome())
                    .isEqualTo("4.01 signature-required");
        }
    }

    @Test
    void aSignedReadingPutToAPlainTopicStaysOutOfTheHistory() {
        created(client, topic("copy"));
        assertThat(gateway.put("/ps/data/copy", sensor.cose(sensor.topic(), TestSensor.senml(99)))
                        .code())
                .isEqualTo("2.01");
    }

    @Test
    void anUnsignedHandleIsNoShortPath() {
        String handle = registered(client, "ep=handle", "</temp>").substring("/rd/".length());
        assertThat(gateway.put("/s/" + handle + "/0", sensor.cose(sensor.topic(), TestSensor.senml(99)))
                        .outcome())
                .isEqualTo("4.04 unknown-topic");
    }
}
