package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.beginSimple;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.registered;
import static dev.roost.app.standards.Plain.serveLinks;
import static dev.roost.app.standards.Plain.withEcho;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The exchanges that RFC 9176 and RFC 6690 print, read from their texts. */
@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class RfcExamplesTest extends WithUnsignedClient {
    private static final Pattern REQUEST = Pattern.compile("Req: (\\w+) (?:coap://[^/]+)?(\\S+)");
    private static final Pattern LINKS = Pattern.compile("^<.*", Pattern.MULTILINE);

    private record Exchange(Code method, String target, String sent, String code, String received) {}

    private static String vector(String name) throws IOException {
        return Files.readString(Path.of(System.getProperty("roost.shared"), "vectors", name));
    }

    private static String printed(int number) throws IOException {
        for (JsonNode figure : TestGateway.parseJson(vector("rd-rfc9176/figures.json"))) {
            if (figure.get("figure").asInt() == number) {
                return figure.get("exchange").asText().replaceAll("\n +", "").replace(",\n", ",");
            }
        }
        throw new AssertionError("no figure " + number);
    }

    private static List<Exchange> exchanges(int number) throws IOException {
        List<Exchange> exchanges = new ArrayList<>();
        for (String text : Splitter.onPattern("(?=Req: )").omitEmptyStrings().split(printed(number))) {
            Matcher request = REQUEST.matcher(text);
            assertThat(request.find()).isTrue();
            List<String> halves = Splitter.on("Res: ").limit(2).splitToList(text);
            String answer = halves.size() == 2 ? halves.get(1) : "none";
            exchanges.add(new Exchange(
                    Code.valueOf(request.group(1)),
                    request.group(2),
                    linksIn(halves.get(0)),
                    answer.substring(0, 4),
                    linksIn(answer)));
        }
        return exchanges;
    }

    private static Exchange figure(int number) throws IOException {
        return exchanges(number).get(0);
    }

    private static String linksIn(String text) {
        Matcher links = LINKS.matcher(text);
        // Figure 29 ends in a comma.
        return links.find() ? links.group().replaceFirst(",$", "") : "";
    }

    /** The documents of RFC 6690's section 5, in order. */
    private static List<String> rfc6690() throws IOException {
        return Pattern.compile("RES: 2.05 Content\n(.*?)\n\n", Pattern.DOTALL)
                .matcher(vector("link-format-rfc6690/section-5.txt") + "\n\n")
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Links with their attributes in any order, quoted or not. */
    private static void assertSameLinks(Reply reply, String expected) throws Refusal {
        Function<Link, Object> meaning = link -> Map.entry(link.target(), Set.copyOf(link.attributes()));
        assertThat(reply.code()).isEqualTo("2.05");
        assertThat(reply.links().stream().map(meaning).toList())
                .isEqualTo(LinkParser.parse(expected).stream().map(meaning).toList());
    }

    private Reply play(Exchange exchange, String location) throws Refusal {
        Reply reply = client.request(
                exchange.method,
                exchange.target.replace("/rd/4521", location),
                exchange.sent.isEmpty() ? -1 : 40,
                exchange.sent.getBytes(UTF_8));
        assertThat(reply.outcome()).isEqualTo(exchange.code);
        if (exchange.method == Code.GET) {
            assertSameLinks(reply, exchange.received);
        }
        return reply;
    }

    private Reply play(int number) throws IOException, Refusal {
        return play(figure(number), "");
    }

    @AfterEach
    void letEverythingExpire() {
        pass(100_000);
    }

    @Test
    void discoveryGivesFigure5AndSaysThatLookupsAreObservable() throws Exception {
        Exchange exchange = figure(5);
        assertSameLinks(client.get(exchange.target), exchange.received.replaceAll("(lookup-\\w+;ct=40)", "$1;obs"));
    }

    @Test
    void aRegistrationIsMadeUpdatedMovedAndRemovedAsInFigures8To17() throws Exception {
        assertThat(play(8).location()).matches("/rd/[0-9A-Za-z]+");
        String location =
                registered(client, "ep=endpoint1&lt=500&base=coap://local-proxy-old.example.com", figure(8).sent);
        for (int number = 13; number <= 17; number++) {
            play(figure(number), location);
        }
        assertThat(found(client, figure(16).target)).isEmpty();
    }

    @Test
    void aSimpleRegistrationGoesAsInFigures10To12() throws Exception {
        beginSimple(client, figure(10).target);
        Request get = serveLinks(client, figure(11).received);
        assertThat("/" + get.getOptions().getUriPathString()).isEqualTo(figure(11).target);
        assertThat(get.getOptions().getAccept()).isEqualTo(40);
        assertThat("Res: " + client.next().code() + " Changed").isEqualTo(printed(12));
        assertThat(found(client, "/rd-lookup/res"))
                .containsExactly("coap://127.0.0.1:" + client.localPort() + "/sen/temp");
    }

    @Test
    void theUpdatesOfFigure18NeedNoEchoAndTolerateOne() throws Exception {
        String location = registered(client, "ep=fresh", "</t>");
        for (Exchange exchange : exchanges(18)) {
            assertThat(client.request(withEcho(
                                    client, exchange.target.replace("/rd/4521", location), new byte[] {1, 0x23}))
                            .outcome())
                    .isEqualTo("2.04");
        }
    }

    @Test
    void resourcesAreFoundObservedAndPagedAsInFigures19To21() throws Exception {
        String base = "&base=coap://[2001:db8:3::123]:61616";
        registered(
                client,
                "ep=pages" + base,
                IntStream.range(0, 12).mapToObj(n -> "</res/" + n + ">;ct=60").collect(Collectors.joining(",")));
        registered(client, "ep=thermometer" + base, "</temp>;rt=\"tag:example.org,2020:temperature\"");
        play(19);
        for (Exchange page : exchanges(21)) {
            play(page, "");
        }
        RawClient observer = gateway.newClient();
        assertSameLinks(observer.observe(figure(20).target), "");
        registered(
                client,
                "ep=lamps&base=coap://[2001:db8:3::124]",
                figure(20).received.replace("coap://[2001:db8:3::124]", ""));
        assertSameLinks(observer.next(), figure(20).received);
    }

    @Test
    void twoEndpointsWithTheLinksOfRfc6690GiveFigure22() throws Exception {
        for (String name : List.of("sensor1", "sensor2")) {
            registered(
                    client,
                    "ep=" + name + "&base=coap://" + name + ".example.com&et=tag:example.com,2020:platform",
                    rfc6690().get(5));
        }
        play(22);
    }

    @Test
    void endpointsAreListedAsInFigure23() throws Exception {
        String extras = "&et=tag:example.com,2020:platform&ct=40";
        String first = registered(client, "ep=node5&base=coap://[2001:db8:3::127]:61616" + extras, "");
        String second = registered(client, "ep=node7&d=floor-3&base=coap://[2001:db8:3::129]:61616" + extras, "");
        assertSameLinks(
                client.get(figure(23).target),
                figure(23).received.replace("/rd/1234", first).replace("/rd/4521", second));
    }

    @Test
    void aCommissioningToolEntersLightsAndAGroupAsInFigures24To26() throws Exception {
        for (Exchange exchange : exchanges(24)) {
            play(exchange, "");
        }
        assertThat(found(client, "/rd-lookup/res?d=R2-4-015")).hasSize(7);
        String group = play(25).location();
        // As printed, the query asks for a sector and a type that figure 25 does not register.
        assertThat(found(client, figure(26).target)).isEmpty();
        assertSameLinks(
                client.get(figure(26)
                        .target
                        .replace("d=R2-4-015&", "")
                        .replace("rt=light", "rt=tag:example.com,2020:light")),
                figure(26).received.replace("/rd/501", group));
    }

    @Test
    void aGroupIsRegisteredAndFoundAsInFigures27To29() throws Exception {
        String group = play(27).location();
        // Figure 28 has & for ; and two parts of the address swapped.
        assertSameLinks(
                client.get(figure(28).target),
                figure(28).received.replace("/rd/12", group).replace('&', ';').replace("f1:db8", "db8:f1"));
        play(29);
    }

    @Test
    void aSimpleHostIsFoundAsInFigures31To35() throws Exception {
        beginSimple(client, figure(32).target);
        serveLinks(client, figure(31).received);
        assertThat(client.next().outcome()).isEqualTo(figure(32).code);
        for (Exchange lookup : List.of(figure(33), figure(34))) {
            assertSameLinks(
                    client.get(lookup.target),
                    lookup.received.replace("[2001:db8:f0::1]", "127.0.0.1:" + client.localPort()));
        }
        registered(client, "ep=simple-host1&base=coap+tcp://sh1.example.com", figure(31).received);
        assertSameLinks(client.get(figure(33).target), printed(35));
    }

    @Test
    void everyDocumentOfRfc6690ComesBackResolvedAndItsFiltersWork() throws Exception {
        List<String> documents = rfc6690();
        assertThat(documents).hasSize(8);
        List<String> resolved = new ArrayList<>();
        for (int i = 0; i < documents.size(); i++) {
            registered(client, "ep=example" + i + "&base=coap://h", documents.get(i));
            resolved.add(documents.get(i).replace("</", "<coap://h/").replace("anchor=\"/", "anchor=\"coap://h/"));
            assertSameLinks(client.get("/rd-lookup/res?ep=example" + i), resolved.get(i));
        }
        assertSameLinks(client.get("/rd-lookup/res?ep=example2&rt=light-lux"), resolved.get(3));
        assertSameLinks(client.get("/rd-lookup/res?ep=example4&rt=light-lux"), resolved.get(4));
        // The example's answer names temp123 where its document has t123.
        assertSameLinks(
                client.get("/rd-lookup/res?ep=example5&anchor=coap://h/sensors/temp"),
                resolved.get(6).replace("temp123", "t123"));
        assertSameLinks(client.get("/rd-lookup/res?rt=firmware"), resolved.get(7));
    }
}
