package dev.roost.app.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.roost.app.client.MockGateway;
import dev.roost.app.client.Run;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.OpaqueOptionDefinition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code roost watch} against a gateway that serves whatever the test gives it. */
class LyingGatewayTest {
    private final SigningKey device = SigningKey.generate(Curve.ED25519);
    private final SigningKey impostor = SigningKey.generate(Curve.ED25519);
    private final Map<String, byte[]> latest = new ConcurrentHashMap<>();
    private final AtomicInteger observeNumbers = new AtomicInteger(10);
    private volatile SigningKey listedKey = device;
    private volatile List<String> listedPaths = List.of("/temp", "/door");
    private volatile boolean wantsEcho;

    private MockGateway gateway;
    private Run watch;

    @BeforeEach
    void startGateway() throws IOException {
        gateway = new MockGateway(this::answer);
    }

    @AfterEach
    void stop() {
        watch.close();
        gateway.close();
    }

    private void watch(Object... options) {
        watch = Run.roost(
                Stream.concat(Stream.of("watch", device.identity(), "--gateway", gateway.address()), Stream.of(options))
                        .toArray());
    }

    private Message answer(Request request) {
        if (wantsEcho && !request.getOptions().hasOption(252)) {
            Response challenge = new Response(ResponseCode.UNAUTHORIZED);
            challenge.getOptions().addOption(new OpaqueOptionDefinition(252, "Echo").create(new byte[] {1, 2}));
            return challenge;
        }
        String path = "/" + request.getOptions().getUriPathString();
        if (path.equals("/rd-lookup/res")) {
            return MockGateway.response(
                    ResponseCode.CONTENT,
                    listedPaths.stream()
                            .map(topic -> "<coap://gateway.invalid" + target(topic) + ">;pk=\""
                                    + Base64Url.encode(listedKey.publicPoint().encode()) + "\"")
                            .collect(Collectors.joining(",")));
        }
        byte[] reading = latest.get(path);
        return reading == null
                ? new Response(ResponseCode.NOT_FOUND)
                : content(reading, observeNumbers.incrementAndGet());
    }

    private static Response content(byte[] reading, int observe) {
        Response response = new Response(ResponseCode.CONTENT);
        response.setPayload(reading)
                .getOptions()
                .setContentFormat(ContentFormat.COSE_SIGN1)
                .setObserve(observe);
        return response;
    }

    private String target(String path) {
        return TopicPaths.target(device.identity(), path);
    }

    private byte[] signed(SigningKey key, String path, long sequence, String pack) {
        return CoseEnvelope.seal(
                key, new Binding(device.identity(), target(path), sequence), pack.getBytes(UTF_8), 8, true);
    }

    private byte[] reading(String path, long sequence, int value) {
        return signed(device, path, sequence, "[{\"v\":" + value + "}]");
    }

    private List<Request> subscriptions(String path) {
        return gateway.requests(target(path).substring(1));
    }

    private void push(String path, byte[] reading, int observe) throws IOException {
        gateway.sendNotification(Iterables.getLast(subscriptions(path)), content(reading, observe));
    }

    private void push(String path, byte[] reading) throws IOException {
        push(path, reading, observeNumbers.incrementAndGet());
    }

    private void watchBothTopics() {
        latest.put(target("/temp"), reading("/temp", 5, 20));
        latest.put(target("/door"), reading("/door", 4, 0));
        watch("--refresh", "1h");
        watch.awaitOut("temp = 20");
        watch.awaitOut("door = 0");
    }

    private void awaitTwoMoreRenewals() {
        int before = subscriptions("/temp").size();
        await().until(() -> subscriptions("/temp").size() >= before + 3);
    }

    @Test
    void aSwappedKeyIsReportedAndItsReadingsAreNeverFetched() {
        listedKey = impostor;
        latest.put(target("/temp"), signed(impostor, "/temp", 1, "[{\"v\":99}]"));
        watch("--refresh", "0.05s");
        await().until(() -> gateway.requests("rd-lookup").size() >= 3);

        assertThat(watch.err()).containsOnlyOnce("REFUSED").contains("the key belongs to " + impostor.identity());
        assertThat(subscriptions("/temp")).isEmpty();
        assertThat(watch.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "altered,bad-signature",
        "moved,bad-signature",
        "forged,bad-signature",
        "old,replay",
        "unsigned,malformed"
    })
    void aFalseReadingIsReportedAndNeverPrinted(String lie, String reason) throws IOException {
        watchBothTopics();
        push(
                "/temp",
                switch (lie) {
                    case "altered" ->
                        new String(reading("/temp", 900, 11), StandardCharsets.ISO_8859_1)
                                .replace(":11}", ":99}")
                                .getBytes(StandardCharsets.ISO_8859_1);
                    case "moved" -> reading("/door", 900, 99);
                    case "forged" -> signed(impostor, "/temp", 900, "[{\"v\":99}]");
                    case "old" -> reading("/temp", 3, 99);
                    default -> "[{\"v\":99}]".getBytes(UTF_8);
                });
        watch.awaitErr("REFUSED a reading of " + target("/temp") + ": " + reason);
        push("/temp", reading("/temp", 6, 21));
        watch.awaitOut("temp = 21");

        assertThat(watch.out()).hasLineCount(3).doesNotContain("= 99");
    }

    @Test
    void notificationsThatOvertakeEachOtherAreNoLie() throws IOException {
        watchBothTopics();
        push("/temp", reading("/temp", 9, 23), 102);
        push("/temp", reading("/temp", 8, 22), 101);
        push("/temp", reading("/temp", 9, 23), 102);
        push("/door", reading("/door", 7, 1), 100);
        watch.awaitOut("#7  door = 1");

        assertThat(watch.out()).hasLineCount(4).contains("#9  temp = 23");
        assertThat(watch.err()).doesNotContain("REFUSED");
    }

    @Test
    void droppingATopicFromTheDirectoryDoesNotResetItsNumber() {
        latest.put(target("/temp"), reading("/temp", 5, 20));
        watch("--refresh", "0.05s");
        watch.awaitOut("temp = 20");
        latest.clear();
        listedPaths = List.of();
        watch.awaitErr("Waiting for");
        latest.put(target("/temp"), reading("/temp", 3, 99));
        listedPaths = List.of("/temp");
        watch.awaitErr("replay");
        awaitTwoMoreRenewals();

        assertThat(watch.out()).hasLineCount(1);
        assertThat(watch.err()).containsOnlyOnce("REFUSED");
    }

    @Test
    void withAMaximumAgeEvenTheFirstReadingMustBeRecent() {
        latest.put(target("/temp"), signed(device, "/temp", 5, "[{\"t\":1500000000,\"v\":1}]"));
        watch("--max-age", "1h");
        watch.awaitErr("stale");

        assertThat(watch.out()).isEmpty();
    }

    @Test
    void conditionsArePassedOnAndAlsoHoldForTheAnswersToRenewals() {
        latest.put(target("/temp"), reading("/temp", 5, 20));
        watch("--refresh", "0.05s", "--gt", "30", "--pmax", "1h");
        watch.awaitOut("temp = 20");
        latest.put(target("/temp"), reading("/temp", 6, 25));
        awaitTwoMoreRenewals();
        latest.put(target("/temp"), reading("/temp", 7, 31));
        watch.awaitOut("temp = 31");

        assertThat(watch.out()).hasLineCount(2);
        assertThat(subscriptions("/temp").get(0).getOptions().getUriQuery()).containsExactly("c.gt=30", "c.pmax=3600");
        assertThat(subscriptions("/temp").stream().map(Request::getToken).distinct())
                .hasSize(1);
    }

    @Test
    void aGatewayThatWantsEchoGetsIt() throws IOException {
        wantsEcho = true;
        watchBothTopics();
        push("/temp", reading("/temp", 6, 21));
        watch.awaitOut("temp = 21");

        assertThat(subscriptions("/temp")).hasSize(2);
    }

    @Test
    void aDevicesTextCannotSteerTheTerminal() {
        latest.put(target("/temp"), signed(device, "/temp", 5, "[{\"vs\":\"a\\n\\u009b2J\",\"u\":\"\\u001b[2J\"}]"));
        watch("--count", 1);

        assertThat(watch.exits(0).out().strip())
                .doesNotContainPattern("\\p{Cc}")
                .contains("\\u001b[2J");
    }
}
