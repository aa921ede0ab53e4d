package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.NAME;
import static dev.roost.app.standards.Plain.TYPE;
import static dev.roost.app.standards.Plain.map;
import static dev.roost.app.standards.Plain.topic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.upokecenter.cbor.CBORObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stock clients that share no code with the gateway, from an address that must show that it receives. */
@Tag("peers")
class OutsideClientsTest extends WithUnsignedClient {
    private Path folder;

    @Override
    protected String[] flags() {
        return new String[] {"--allow-unsigned", "--exempt-networks", "none"};
    }

    @BeforeEach
    void useFolder(@TempDir Path given) {
        folder = given;
    }

    private record Run(Process process, Path output) implements AutoCloseable {
        String text() throws IOException {
            return new String(Files.readAllBytes(output), UTF_8);
        }

        String finish() throws IOException, InterruptedException {
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).as(text()).isTrue();
            assertThat(process.exitValue()).as(text()).isZero();
            return text().strip();
        }

        void awaitText(String expected) {
            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(text()).contains(expected));
        }

        @Override
        public void close() {
            process.destroyForcibly();
        }
    }

    private Run start(List<String> command) throws IOException {
        Path output = Files.createTempFile(folder, "output", ".txt");
        return new Run(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start(),
                output);
    }

    private Run startLibcoap(String method, String target, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of("coap-client-notls", "-B", "30", "-m", method));
        command.addAll(List.of(options));
        command.add(gateway.coapUri() + target);
        return start(command);
    }

    private String libcoap(String method, String target, String... options) throws Exception {
        try (Run run = startLibcoap(method, target, options)) {
            return run.finish();
        }
    }

    private String file(CBORObject content) throws IOException {
        return Files.write(Files.createTempFile(folder, "body", ".cbor"), content.EncodeToBytes())
                .toString();
    }

    private static String firstTarget(String links) {
        return links.substring(1, links.indexOf('>'));
    }

    @Test
    void libcoapCarriesOutARegistrationsLifeCycle() throws Exception {
        assertThat(libcoap("get", "/.well-known/core?rt=core.rd")).isEqualTo("</rd>;rt=\"core.rd\";ct=40");
        String links =
                IntStream.range(0, 200).mapToObj(n -> "</r" + n + ">;ct=0").collect(Collectors.joining(","));
        assertThat(libcoap("post", "/rd?ep=libcoap&base=coap://old", "-t", "40", "-b", "64", "-e", links))
                .isEmpty();
        assertThat(libcoap("get", "/rd-lookup/res?ep=libcoap")).isEqualTo(links.replace("</", "<coap://old/"));
        String location = firstTarget(libcoap("get", "/rd-lookup/ep?ep=libcoap"));
        try (Run observer = startLibcoap("get", "/rd-lookup/res?ep=libcoap&count=1&page=1", "-s", "30", "-w")) {
            observer.awaitText("<coap://old/r1>");
            assertThat(libcoap("post", location + "?base=coap://new")).isEmpty();
            observer.awaitText("<coap://new/r1>");
        }
        assertThat(libcoap("delete", location)).isEmpty();
        assertThat(libcoap("get", "/rd-lookup/res?ep=libcoap")).isEmpty();
        assertThat(libcoap("post", location)).startsWith("4.04");
    }

    @Test
    void libcoapCarriesOutATopicsLifeCycle() throws Exception {
        Path answer = folder.resolve("answer.cbor");
        libcoap("post", "/ps", "-t", "606", "-f", file(topic("libcoap")), "-o", answer.toString());
        assertThat(CBORObject.DecodeFromBytes(Files.readAllBytes(answer))).isEqualTo(topic("libcoap"));
        String location = firstTarget(libcoap("fetch", "/ps", "-t", "606", "-f", file(map().Add(NAME, "libcoap"))));
        libcoap("ipatch", location, "-t", "606", "-f", file(map().Add(TYPE, "patched")));
        assertThat(libcoap("get", location)).contains("patched");
        assertThat(libcoap("post", location, "-t", "606", "-f", file(map().Add(TYPE, "replaced"))))
                .contains("replaced");
        assertThat(libcoap("get", "/ps/data/libcoap")).startsWith("4.04");
        assertThat(libcoap("put", "/ps/data/libcoap", "-t", "0", "-e", "21.5")).isEmpty();
        try (Run observer = startLibcoap("get", "/ps/data/libcoap?c.gt=30", "-s", "30", "-w")) {
            observer.awaitText("21.5");
            libcoap("put", "/ps/data/libcoap", "-t", "0", "-e", "25.5");
            libcoap("put", "/ps/data/libcoap", "-t", "0", "-e", "31.5");
            observer.awaitText("31.5");
            assertThat(libcoap("delete", location)).isEmpty();
            observer.awaitText("4.04");
            assertThat(observer.text()).doesNotContain("25.5");
        }
        assertThat(libcoap("get", location)).startsWith("4.04");
    }

    @Test
    void aiocoapCarriesOutBothLifeCyclesAndASimpleRegistration() throws Exception {
        String python = System.getProperty("roost.python", "");
        assertThat(python).as("-Droost.python, a Python with aiocoap and cbor2").isNotEmpty();
        Path script = Path.of(requireNonNull(getClass().getResource("/standards/life_cycles.py"))
                .toURI());
        try (Run run = start(List.of(python, script.toString(), gateway.coapUri()))) {
            assertThat(run.finish().lines())
                    .containsSubsequence("directory done", "simple registration done", "topic done");
        }
    }
}
