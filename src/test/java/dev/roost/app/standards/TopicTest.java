package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.DATA;
import static dev.roost.app.standards.Plain.EXPIRATION;
import static dev.roost.app.standards.Plain.FORMAT;
import static dev.roost.app.standards.Plain.INITIALIZE;
import static dev.roost.app.standards.Plain.MAX_SUBSCRIBERS;
import static dev.roost.app.standards.Plain.NAME;
import static dev.roost.app.standards.Plain.OBSERVER_CHECK;
import static dev.roost.app.standards.Plain.RESOURCE_TYPE;
import static dev.roost.app.standards.Plain.TYPE;
import static dev.roost.app.standards.Plain.created;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.map;
import static dev.roost.app.standards.Plain.publish;
import static dev.roost.app.standards.Plain.send;
import static dev.roost.app.standards.Plain.topic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import java.time.Duration;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Token;
import org.junit.jupiter.api.Test;

class TopicTest extends WithUnsignedClient {
    private String createdWithData(CBORObject properties) {
        return created(client, properties.Add(FORMAT, 0).Add(INITIALIZE, "0".getBytes(UTF_8)));
    }

    private CBORObject inSeconds(long seconds) {
        return CBORObject.FromObjectAndTag(gateway.clock.instant().getEpochSecond() + seconds, 1);
    }

    @Test
    void aTopicGoesFromHalfCreatedToPublishedAndBackAndIsDeleted() {
        Reply creation = send(client, Code.POST, "/ps", map().Add(NAME, "life").Add(RESOURCE_TYPE, "core.ps.data"));
        assertThat(creation.code()).isEqualTo("2.01");
        assertThat(creation.options().getContentFormat()).isEqualTo(606);
        String data = creation.cbor().get(DATA).AsString();
        String name = data.substring("/ps/data/".length());
        assertThat(client.get(creation.location()).cbor()).isEqualTo(creation.cbor());
        assertThat(client.observe(data).code()).isEqualTo("4.04");

        assertThat(publish(client, name, "1").code()).isEqualTo("2.01");
        RawClient observer = observer(data);
        assertThat(publish(client, name, "2").code()).isEqualTo("2.04");
        assertThat(observer.next().text()).isEqualTo("2");
        assertThat(client.get(data, 60).code()).isEqualTo("4.06");

        assertThat(client.request(Code.DELETE, data).code()).isEqualTo("2.02");
        assertThat(observer.next().code()).isEqualTo("4.04");
        assertThat(client.get(data).code()).isEqualTo("4.04");
        assertThat(publish(client, name, "3").code()).isEqualTo("2.01");

        observer = observer(data);
        assertThat(client.request(Code.DELETE, creation.location()).code()).isEqualTo("2.02");
        assertThat(observer.next().code()).isEqualTo("4.04");
        assertThat(List.of(
                        client.get(creation.location()),
                        client.get(data),
                        publish(client, name, "4"),
                        client.request(Code.DELETE, creation.location())))
                .extracting(Reply::code)
                .containsOnly("4.04");
        assertThat(created(client, topic("life"))).isNotEqualTo(creation.location());
    }

    @Test
    void theCollectionIsListedAndFilteredByQueryAndByProperties() {
        String warm = created(client, topic("warm").Add(TYPE, "heat").Add(FORMAT, 0));
        String hot = created(client, topic("hot").Add(TYPE, "heat").Add(FORMAT, 60));
        assertThat(found(client, "/ps")).containsSubsequence(warm, hot).doesNotContain("/ps/data/warm");
        assertThat(found(client, "/ps?rt=core.ps.data"))
                .contains("/ps/data/warm")
                .doesNotContain(warm);
        assertThat(send(client, Code.FETCH, "/ps", map().Add(TYPE, "heat")).targets())
                .containsExactly(warm, hot);
        assertThat(send(client, Code.FETCH, "/ps", map().Add(TYPE, "heat").Add(FORMAT, 60))
                        .targets())
                .containsExactly(hot);
        assertThat(client.request(Code.FETCH, hot, 60, new byte[] {(byte) 0x83, DATA, FORMAT, EXPIRATION})
                        .cbor())
                .isEqualTo(map().Add(DATA, "/ps/data/hot").Add(FORMAT, 60));
    }

    @Test
    void aPatchKeepsWhatItLeavesOutAndAReplacementResetsIt() {
        CBORObject given =
                topic("edit").Set(DATA, gateway.coapUri() + "/ps/data/edit").Add(TYPE, "a");
        String location = created(client, given);
        assertThat(send(client, Code.IPATCH, location, map().Add(MAX_SUBSCRIBERS, 5))
                        .cbor())
                .isEqualTo(topic("edit").Add(TYPE, "a").Add(MAX_SUBSCRIBERS, 5));
        Reply replaced = send(client, Code.POST, location, given.Set(TYPE, "b"));
        assertThat(replaced.outcome()).isEqualTo("2.04");
        assertThat(replaced.cbor()).isEqualTo(topic("edit").Add(TYPE, "b"));
        for (int immutable : new int[] {NAME, DATA, RESOURCE_TYPE}) {
            for (Code method : List.of(Code.POST, Code.PUT, Code.IPATCH)) {
                assertThat(send(
                                        client,
                                        method,
                                        location,
                                        map().Add(immutable, "/other").Add(TYPE, "c"))
                                .outcome())
                        .isEqualTo("4.00 malformed");
            }
        }
        assertThat(client.get(location).cbor()).isEqualTo(replaced.cbor());
    }

    @Test
    void aBadTopicIsNotCreated() {
        created(client, topic("taken"));
        List<String> before = found(client, "/ps");
        for (CBORObject bad : List.of(
                map().Add(NAME, "bad"),
                map().Add(RESOURCE_TYPE, "core.ps.data"),
                CBORObject.NewArray(),
                topic("bad").Set(NAME, "taken"),
                topic("taken").Set(NAME, "bad"),
                topic("bad").Set(NAME, 1),
                topic("bad").Add(9, 1),
                topic("bad").Set(DATA, "relative"),
                topic("bad").Set(DATA, "coap:opaque"),
                topic("bad").Set(DATA, "/a/../b"),
                topic("bad").Add(FORMAT, 65_536),
                topic("bad").Add(EXPIRATION, 4_000_000_000L),
                topic("bad").Add(EXPIRATION, inSeconds(-1)),
                topic("bad").Add(MAX_SUBSCRIBERS, -1),
                topic("bad").Add(OBSERVER_CHECK, 0),
                topic("bad").Add(INITIALIZE, new byte[1]),
                topic("bad").Add(FORMAT, 50).Add(INITIALIZE, "{".getBytes(UTF_8)))) {
            assertThat(send(client, Code.POST, "/ps", bad).outcome())
                    .as("%s", bad)
                    .isEqualTo("4.00 malformed");
        }
        assertThat(client.request(Code.POST, "/ps", 50, "{}".getBytes(UTF_8)).code())
                .isEqualTo("4.15");
        assertThat(found(client, "/ps")).isEqualTo(before);
    }

    @Test
    void twoCreationsOfOneNameAtOnceMakeOneTopic() {
        for (int i = 0; i < 2; i++) {
            client.send(client.message(
                    Code.POST, "/ps", 606, topic("race" + i).Set(NAME, "race").EncodeToBytes()));
        }
        assertThat(List.of(client.next().code(), client.next().code())).containsExactly("2.01", "4.00");
    }

    @Test
    void initializeIsAFirstPublicationThatIsNotRepeated() {
        createdWithData(topic("seeded"));
        assertThat(client.get("/ps/data/seeded").text()).isEqualTo("0");
        assertThat(client.request(Code.PUT, "/ps/data/seeded", 60, new byte[1]).code())
                .isEqualTo("4.15");
        assertThat(publish(client, "seeded", "1").code()).isEqualTo("2.04");
        client.request(Code.DELETE, "/ps/data/seeded");
        assertThat(client.get("/ps/data/seeded").code()).isEqualTo("4.04");
    }

    @Test
    void dataMayBeAtAnyFreePathOrOnAnotherServer() {
        created(client, topic("free").Set(DATA, "/garden/soil"));
        assertThat(client.request(Code.PUT, "/garden/soil", 0, new byte[0]).code())
                .isEqualTo("2.01");
        assertThat(client.get("/garden/soil").code()).isEqualTo("2.05");
        created(client, topic("far").Set(DATA, "coap://example.com/far"));
        assertThat(found(client, "/ps?rt=core.ps.data")).contains("coap://example.com/far");
        assertThat(client.request(Code.PUT, "/far", 0, new byte[0]).code()).isEqualTo("4.04");
    }

    @Test
    void anExpiredTopicIsDeletedAndItsSubscribersAreTold() {
        String location = createdWithData(topic("brief").Add(EXPIRATION, inSeconds(60)));
        RawClient observer = observer("/ps/data/brief");
        pass(60);
        assertThat(client.get(location).code()).isEqualTo("4.04");
        assertThat(found(client, "/ps")).doesNotContain(location);
        assertThat(observer.next().code()).isEqualTo("4.04");
        await().until(() ->
                send(client, Code.POST, "/ps", topic("brief")).code().equals("2.01"));
    }

    @Test
    void maxSubscribersTurnsAwayTheNextAndLoweringItEndsTheNewest() {
        String location = createdWithData(topic("few").Add(MAX_SUBSCRIBERS, 2));
        RawClient oldest = observer("/ps/data/few");
        RawClient newest = observer("/ps/data/few");
        Reply third = client.observe("/ps/data/few");
        assertThat(third.code()).isEqualTo("2.05");
        assertThat(third.options().hasObserve()).isFalse();
        send(client, Code.IPATCH, location, map().Add(MAX_SUBSCRIBERS, 1));
        assertThat(newest.next().code()).isEqualTo("4.04");
        publish(client, "few", "1");
        assertThat(oldest.next().text()).isEqualTo("1");
        assertThat(newest.drain()).isEmpty();
    }

    @Test
    void renewingTakesNoSecondPlaceAndDeregisteringFreesThePlace() {
        createdWithData(topic("single").Add(MAX_SUBSCRIBERS, 1));
        Token token = client.observe("/ps/data/single").message().getToken();
        Request renewal = client.message(Code.GET, "/ps/data/single").setObserve();
        renewal.setToken(token);
        assertThat(client.exchange(renewal).options().hasObserve()).isTrue();
        Request goodbye = client.message(Code.GET, "/ps/data/single").setObserveCancel();
        goodbye.setToken(token);
        assertThat(client.exchange(goodbye).options().hasObserve()).isFalse();
        observer("/ps/data/single");
    }

    @Test
    void observerCheckAsksASilentSubscriberToConfirm() {
        createdWithData(topic("checked").Add(OBSERVER_CHECK, 30));
        RawClient observer = observer("/ps/data/checked");
        pass(30);
        Reply check = observer.next();
        assertThat(check.message().isConfirmable()).isTrue();
        assertThat(check.text()).isEqualTo("0");
    }

    @Test
    void subscribersThatResetOrVanishAreDroppedWhileTheThirdHearsEverything() {
        createdWithData(topic("three").Add(MAX_SUBSCRIBERS, 3));
        RawClient resetting = observer("/ps/data/three");
        RawClient vanishing = observer("/ps/data/three");
        RawClient staying = observer("/ps/data/three");
        resetting.stopAcknowledging();
        vanishing.close();
        pass(10);
        for (String value : List.of("1", "2", "3")) {
            publish(client, "three", value);
            Reply notification = staying.next();
            assertThat(notification.text()).isEqualTo(value);
            assertThat(notification.options().getMaxAge()).isEqualTo(60);
            if (value.equals("1")) {
                resetting.reset(resetting.next());
            }
        }
        for (int place = 0; place < 2; place++) {
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> client.observe("/ps/data/three").options().hasObserve());
        }
    }

    @Test
    void aSubscriberThatIsSlowToAcknowledgeStillGetsTheLatestValueAndTheEnd() {
        String location = createdWithData(topic("slow"));
        RawClient slow = observer("/ps/data/slow?c.con=1");
        List.of("1", "2", "3").forEach(value -> publish(client, "slow", value));
        await().until(() -> slow.next().text().equals("3"));
        publish(client, "slow", "4");
        client.request(Code.DELETE, location);
        await().until(() -> slow.next().code().equals("4.04"));
    }

    @Test
    void aPublicationInAnotherFormatEndsTheSubscription() {
        created(client, topic("mixed"));
        publish(client, "mixed", "1");
        RawClient observer = observer("/ps/data/mixed");
        client.request(Code.PUT, "/ps/data/mixed", 60, new byte[1]);
        assertThat(observer.next().code()).isEqualTo("4.06");
    }

    @Test
    void aReadingBetweenTwoBlocksNeverMixesVersionsUnderOneEtag() {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, "/temp", ("[{\"vs\":\"" + "A".repeat(3000) + "\"}]").getBytes(UTF_8));
        Reply start = client.exchange(client.message(Code.GET, sensor.topic()));
        gateway.publish(sensor, "/temp", ("[{\"vs\":\"" + "B".repeat(3000) + "\"}]").getBytes(UTF_8));
        Request next = client.message(Code.GET, sensor.topic());
        next.getOptions().setBlock2(6, false, 1);
        Reply second = client.exchange(next);
        assertThat(second.text()).isEqualTo("A".repeat(1024));
        assertThat(second.options().getETags().get(0))
                .isEqualTo(start.options().getETags().get(0))
                .isNotEqualTo(client.get(sensor.topic()).options().getETags().get(0));
    }
}
