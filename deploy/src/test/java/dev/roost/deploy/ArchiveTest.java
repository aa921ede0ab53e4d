package dev.roost.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static Installation installed;
    private static Installation.Run gateway;
    private static Map<String, String> addresses;

    @BeforeAll
    static void unpackAndServe(@TempDir Path folder) throws IOException {
        installed = new Installation(folder);
        gateway = installed.start(
                Map.of(
                        "ROOST_BIND",
                        "127.0.0.1",
                        "ROOST_COAP_PORT",
                        "0",
                        "ROOST_COAPS_PORT",
                        "0",
                        "ROOST_HTTP_PORT",
                        "0"),
                "serve");
        await().atMost(Duration.ofSeconds(90))
                .until(() -> gateway.output().contains("Signatures")
                        || !gateway.process().isAlive());
        assertThat(gateway.output()).contains("Roost is serving.");
        addresses = Map.of(
                "ROOST_GATEWAY", all("coap://\\S+", gateway.output()).get(0),
                "ROOST_URL", all("http://\\S+", gateway.output()).get(0));
    }

    /** The service files count on a signal reaching Java, and on this status. */
    @AfterAll
    static void stopsCleanlyOnSigterm() throws IOException {
        gateway.process().destroy();
        assertThat(gateway.awaitExit()).isEqualTo(143);
        assertThat(gateway.output()).contains("Stopped.").doesNotContain("Exception");
    }

    private static List<String> all(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static String roost(String... arguments) throws IOException {
        return installed.start(addresses, arguments).awaitSuccess();
    }

    private static String get(String path) throws IOException, InterruptedException {
        String token = Files.readString(installed.work.resolve("roost-data/admin-token"))
                .strip();
        HttpRequest request = HttpRequest.newBuilder(URI.create(addresses.get("ROOST_URL") + path))
                .header("Authorization", "Bearer " + token)
                .timeout(Duration.ofSeconds(30))
                .build();
        HttpResponse<String> answer = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return answer.body();
    }

    private static List<String> libraries() throws IOException {
        try (Stream<Path> files = Files.list(installed.home.resolve("lib"))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    @Test
    void aSensorIsAdmittedAndItsReadingIsStoredAndVerified() throws IOException, InterruptedException {
        String identity = all("\\b[0-9a-f]{32}\\b", roost("sensor", "identity")).get(0);
        roost("device", "add", identity, "--name", "North * wall");
        roost("sensor", "publish", "temp=21.5", "--unit", "temp=Cel");

        assertThat(roost("watch", identity, "--count", "1")).contains("21.5");
        assertThat(get("/api/v1/devices/" + identity)).contains("North * wall", "active");
        assertThat(get("/api/v1/devices/" + identity + "/readings")).contains("21.5");
    }

    @Test
    void theConsoleAndTheApiPagesAreInside() throws IOException, InterruptedException {
        assertThat(get("/console/index.html")).contains("<title>Roost");
        assertThat(get("/openapi.json")).contains("/api/v1/devices");
    }

    @Test
    void itHoldsExactlyTheLibrariesThatTheProgramNames() throws IOException {
        try (JarFile program = new JarFile(installed.home.resolve("roost.jar").toFile())) {
            String named = program.getManifest().getMainAttributes().getValue("Class-Path");
            assertThat(libraries())
                    .as("the archive's jars; if a test library has moved a version, fix it in the root pom.xml")
                    .containsExactlyInAnyOrderElementsOf(Splitter.on(' ').split(named.replace("lib/", "")));
        }
    }

    @Test
    void everyLibraryIsListedWithItsLicence() throws IOException {
        List<String> listed = Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)\\n  Home: .*\\n  Licence: \\w")
                .matcher(Files.readString(installed.home.resolve("THIRD-PARTY.txt")))
                .results()
                .map(entry -> entry.group(1) + "-" + entry.group(2))
                .toList();
        assertThat(libraries())
                .filteredOn(jar -> !jar.startsWith("roost-"))
                .isNotEmpty()
                .allSatisfy(jar -> assertThat(listed).anyMatch(jar::startsWith));
    }

    @Test
    void javaGetsTheSameOptionsAsInACheckout() throws IOException {
        String option = "(-X|-D(?!maven)|--enable-|--add-)[^\\s)\"]+";
        assertThat(all(option, Files.readString(installed.home.resolve("bin/roost"))))
                .isNotEmpty()
                .hasSameElementsAs(all(option, Files.readString(Path.of("../roost"))));
    }

    @Test
    void withoutJavaItSaysWhatToInstall() throws IOException {
        Installation.Run run = installed.start(Map.of("JAVA_HOME", installed.work.toString()), "serve");
        assertThat(run.awaitExit()).isOne();
        assertThat(run.output()).contains("Java 17 or newer is needed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"prometheus/alerts.yml", "grafana/dashboard.json"})
    void queriesReadOnlyWhatTheGatewayExports(String file) throws IOException, InterruptedException {
        String scrape = get("/metrics");
        List<String> queries = new YAMLMapper()
                .readTree(installed.home.resolve("deploy/" + file).toFile())
                .findValuesAsText("expr");
        assertThat(queries.stream().flatMap(query -> Selector.in(query).stream()))
                .contains(
                        new Selector("roost_readings_total", ""),
                        new Selector("jvm_memory_used_bytes", "area=\"heap\""))
                .allMatch(selector -> selector.isIn(scrape));
        assertThat(Selector.in(
                        "sum by (job) (rate(roost_readings[5m])) or roost_refusals_total{reason=~\"replay|forged\"}"))
                .filteredOn(selector -> !selector.isIn(scrape))
                .containsExactly(
                        new Selector("roost_readings", ""), new Selector("roost_refusals_total", "reason=\"forged\""));
    }
}
