package dev.roost.app.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.upokecenter.cbor.CBORObject;
import dev.roost.app.command.CommandApi;
import dev.roost.app.testing.PostgresServer;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.EdhocClient;
import dev.roost.channel.coap.OscoreClient;
import dev.roost.channel.coap.Transport;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Peers;
import dev.roost.channel.edhoc.Session;
import dev.roost.channel.oscore.SenderNumbers;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Two gateways in this process, on one PostgreSQL. */
@Tag("peers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterTest {
    private static final String[] FLAGS = {"--allow-unsigned"};
    private String database;
    private TestGateway one;
    private TestGateway two;

    @BeforeAll
    void start(@TempDir Path folder) {
        database = PostgresServer.shared().newDatabase();
        one = TestGateway.sharing(database, false, Map.of(), folder.resolve("one"), FLAGS);
        two = TestGateway.sharing(database, false, Map.of(), folder.resolve("two"), FLAGS);
    }

    @AfterAll
    void stop() {
        one.close();
        two.close();
    }

    @Test
    void anyGatewayTakesTheNextMessageAtOnceAndNoneTakesAnOldOne() {
        for (int i = 0; i < 20; i++) {
            TestSensor sensor = new TestSensor();
            one.authorize(sensor.identity);
            assertThat(two.register(sensor).outcome()).isEqualTo("2.01");
            byte[] first = sensor.cose(sensor.topic(), TestSensor.senml(1));
            assertThat(one.put("/s/" + sensor.handle + "/0", first).outcome()).isEqualTo("2.01");
            assertThat(two.put(sensor.topic(), first).outcome()).as("a repeat").isEqualTo("2.04");
            assertThat(two.publish(sensor, 2).outcome()).isEqualTo("2.04");
            assertThat(one.put(sensor.topic(), first).outcome()).isEqualTo("4.01 replay");
            assertThat(one.sequences(sensor.identity)).containsExactly(2L, 3L);
        }
    }

    @Test
    void aMessageSentToBothAtOnceIsStoredOnceAndAnsweredAlike() {
        TestSensor sensor = new TestSensor();
        one.authorize(sensor.identity);
        List<Reply> registered =
                atBoth(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links(TestGateway.TEMPERATURE)));
        assertThat(registered).extracting(Reply::outcome).containsOnly("2.01");
        assertThat(registered.get(0).location()).isEqualTo(registered.get(1).location());
        for (int i = 0; i < 40; i++) {
            assertThat(atBoth(Code.PUT, sensor.topic(), 18, sensor.cose(sensor.topic(), TestSensor.senml(i))))
                    .extracting(Reply::outcome)
                    .isSubsetOf("2.01", "2.04");
        }
        assertThat(two.sequences(sensor.identity)).hasSize(40).doesNotHaveDuplicates();
    }

    @Test
    void anObserverAndALookupSeeWhatTheOtherGatewayTookUntilARevocationThere() {
        TestSensor sensor = one.enroll();
        one.publish(sensor, 1);
        await().until(() -> two.coap().get(sensor.topic()).code().equals("2.05"));
        assertThat(two.coap().get("/rd-lookup/res?ep=" + sensor.identity).links())
                .hasSize(1);
        RawClient observer = two.newClient();
        assertThat(observer.observe(sensor.topic()).value()).isEqualTo(1);
        one.publish(sensor, 2);
        assertThat(observer.next().value()).isEqualTo(2);

        one.revoke(sensor.identity);
        assertThat(two.publish(sensor, 3).outcome()).isEqualTo("4.03 revoked");
        assertThat(observer.next().code()).isEqualTo("4.04");
        assertThat(two.coap().get("/rd-lookup/res?ep=" + sensor.identity).links())
                .isEmpty();
    }

    @Test
    void aRegistrationThatRacesARevocationNeverLiftsIt() {
        for (int i = 0; i < 20; i++) {
            TestSensor sensor = new TestSensor();
            one.authorize(sensor.identity);
            CompletableFuture<Integer> revocation = CompletableFuture.supplyAsync(() -> one.revoke(sensor.identity));
            assertThat(two.register(sensor).outcome()).isIn("2.01", "4.03 revoked");
            assertThat(revocation.join()).isEqualTo(200);
            assertThat(List.of(one, two))
                    .extracting(gateway ->
                            gateway.device(sensor.identity).get("state").asText())
                    .containsOnly("revoked");
        }
    }

    @Test
    void aDeviceDeletedAtOneGatewayKeepsItsFloorAtTheOther() {
        TestSensor sensor = one.enroll();
        byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(1));
        two.put(sensor.topic(), reading);
        assertThat(one.http("DELETE", "/api/v1/devices/" + sensor.identity, null)
                        .statusCode())
                .isEqualTo(200);
        one.authorize(sensor.identity);
        assertThat(two.history(sensor.identity)).isEmpty();
        sensor.sequence = 0;
        assertThat(two.register(sensor).outcome()).isEqualTo("4.01 replay");
    }

    @Test
    void aCommandQueuedAtOneGatewayIsAnnouncedByTheOther() {
        TestSensor sensor = one.enroll();
        new CommandApi(one, sensor.identity).send("open");
        assertThat(two.publish(sensor, 1).options().getMaxAge()).isZero();
    }

    @Test
    void tokensAndKeysAreShared() {
        String token = TestGateway.parseJson(
                        one.http("POST", "/api/v1/tokens", "{\"name\":\"wall\",\"role\":\"read-only\"}")
                                .body())
                .get("token")
                .asText();
        IntSupplier status = () -> two.http("GET", "/api/v1/fleet", null, "Authorization", "Bearer " + token)
                .statusCode();
        assertThat(status.getAsInt()).isEqualTo(200);
        one.http("DELETE", "/api/v1/tokens/wall", null);
        assertThat(status.getAsInt()).isEqualTo(401);
        assertThat(two.http("GET", "/api/v1/gateway", null).body())
                .isEqualTo(one.http("GET", "/api/v1/gateway", null).body());
    }

    @Test
    void plainRegistrationsAndTopicsAreOneAtBoth() {
        List<Reply> registered =
                atBoth(Code.POST, "/rd?ep=lamp&base=coap://lamp.example", 40, "</light>".getBytes(UTF_8));
        assertThat(registered.get(0).location()).isEqualTo(registered.get(1).location());
        assertThat(two.coap().request(Code.DELETE, registered.get(0).location()).outcome())
                .isEqualTo("2.02");
        assertThat(one.coap().request(Code.POST, registered.get(0).location()).code())
                .isEqualTo("4.04");

        byte[] properties = CBORObject.NewMap()
                .Add(0, "porch")
                .Add(1, "/ps/data/porch")
                .Add(2, "core.ps.data")
                .EncodeToBytes();
        assertThat(atBoth(Code.POST, "/ps", 606, properties))
                .extracting(Reply::code)
                .containsExactlyInAnyOrder("2.01", "4.00");
        assertThat(atBoth(Code.PUT, "/ps/data/porch", 0, "off".getBytes(UTF_8)))
                .extracting(Reply::code)
                .containsExactlyInAnyOrder("2.01", "2.04");
        RawClient observer = two.newClient();
        observer.observe("/ps/data/porch");
        one.coap().request(Code.PUT, "/ps/data/porch", 0, "on".getBytes(UTF_8));
        await().until(() -> observer.next().text().equals("on"));
    }

    @Test
    void anOscoreContextMovesBetweenGatewaysWithNoNonceUsedTwiceAndNoReplayTaken() throws Exception {
        SigningKey key = SigningKey.generate(Curve.P256);
        TestSensor sensor = one.enroll(new TestSensor(key, new byte[0]), "/rd", TestGateway.TEMPERATURE);
        List<Request> sent = new ArrayList<>();
        List<String> numbers = new ArrayList<>();
        Function<TestGateway, Transport> via = gateway -> request -> {
            Request numbered = gateway.coap().message(request.getCode(), "/");
            numbered.setOptions(request.getOptions()).setPayload(request.getPayload());
            sent.add(numbered);
            Response response = (Response) gateway.coap().exchange(numbered).message();
            if (response.getOptions().hasOscore()) {
                numbers.add(HexFormat.of().formatHex(response.getOptions().getOscore()));
            }
            return response;
        };
        Session session = new EdhocClient(
                        new Initiator.Settings(
                                Method.STATIC_DH,
                                List.of(Party.of(IdentityKey.of(key))),
                                Peers.only(one.gateway().p256Identity()),
                                new ConnectionId(new byte[] {1}),
                                true),
                        via.apply(one))
                .connect();
        OscoreClient client =
                new OscoreClient(session.oscore(), new SenderNumbers(0, 1000, count -> new CompletableFuture<>()));
        for (TestGateway gateway : List.of(one, two, one, one, two)) {
            Request reading = gateway.coap().message(Code.PUT, sensor.topic(), 110, TestSensor.senml(1));
            assertThat(client.send(reading, via.apply(gateway)).response().isSuccess())
                    .isTrue();
            Request last = Iterables.getLast(sent);
            via.apply(gateway.equals(one) ? two : one).exchange(last);
        }
        assertThat(two.history(sensor.identity))
                .hasSize(5)
                .extracting(item -> item.get("protection").asText())
                .containsOnly("oscore");
        assertThat(numbers).hasSizeGreaterThan(5).doesNotContain("").doesNotHaveDuplicates();
    }

    @Test
    void aChallengeFromOneGatewayIsMetAtAnotherAndOnlyOneLeads(@TempDir Path folder) {
        try (TestGateway three =
                        TestGateway.sharing(database, false, Map.of(), folder.resolve("three"), "--challenge");
                TestGateway four =
                        TestGateway.sharing(database, false, Map.of(), folder.resolve("four"), "--challenge")) {
            TestSensor sensor = new TestSensor();
            one.authorize(sensor.identity);
            byte[] echo = three.register(sensor).echo();
            assertThat(four.register(sensor, "/rd?roost-echo=" + Base64Url.encode(echo), TestGateway.TEMPERATURE)
                            .outcome())
                    .isEqualTo("2.01");
            assertThat(List.of(one, two, three, four))
                    .filteredOn(gateway ->
                            gateway.http("GET", "/metrics", null).body().contains("\nroost_leader 1"))
                    .hasSize(1);
        }
    }

    private List<Reply> atBoth(Code method, String target, int format, byte[] payload) {
        List<RawClient> clients = List.of(one.coap(), two.coap());
        clients.forEach(client -> client.send(client.message(method, target, format, payload)));
        return clients.stream().map(RawClient::next).toList();
    }
}
