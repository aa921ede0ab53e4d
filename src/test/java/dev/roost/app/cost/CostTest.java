package dev.roost.app.cost;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.roost.app.client.Run;
import dev.roost.radio.handshake.Exchange;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

class CostTest {
    private static final Figures PUBLISHED = Figures.parse(List.of());
    private static final Reading DEFAULT = Reading.parse(List.of("t=21.5"));

    @Test
    void theManualShowsWhatTheDefaultsPrintAndDraw(@TempDir Path folder) throws Exception {
        Path plot = folder.resolve("plot.svg");
        String out = Run.roost("cost", "--plot", plot).exits(0).out();

        assertThat(out).startsWith("This is a model").contains("DTLS, hardware AES");
        // The signatures in a DTLS handshake vary in length by a few bytes.
        assertThat(Files.readString(Path.of("../docs/costs.md")).lines())
                .containsAll(
                        out.lines().filter(line -> !line.startsWith("  DTLS")).toList());
        assertThat(read(plot).getElementsByTagName("rect").getLength())
                .as("a background and 25 bars")
                .isEqualTo(26);
        assertThat(labelsButDtls(plot)).isEqualTo(labelsButDtls(Path.of("../docs/costs.svg")));
    }

    private static Document read(Path svg) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    }

    private static String labelsButDtls(Path svg) throws Exception {
        return read(svg).getDocumentElement().getTextContent().replaceAll("DTLS.*\\s+.*", "");
    }

    @Test
    void dtlsAddsItsRecordHeaderConnectionIdNonceTypeAndTag() throws Exception {
        Traffic dtls = DtlsTraffic.measure(DEFAULT);

        assertThat(dtls.reading()).hasSize(CoapBytes.alone(CoapBytes.barePut(DEFAULT)).length + 13 + 6 + 8 + 1 + 8);
        assertThat(dtls.setup().sent()).as("two hellos and the key exchange").hasSize(3);
        assertThat(dtls.setup().received()).hasSize(3);
    }

    @Test
    void aSignedReadingFillsOneFrameAtEncMic32() {
        Choice choice = new Choices(DEFAULT, PUBLISHED)
                .linkLevels(Exchange.Family.IDENTITY, Choices.Cargo.COSE).stream()
                        .filter(candidate -> candidate.name().equals("enc-mic-32, software AES"))
                        .findFirst()
                        .orElseThrow();

        assertThat(choice.reading())
                .extracting(Expense::bytes, Expense::frames, Expense::airBytes)
                .containsExactly(99, 1, 127);
        // 107 bytes of payload are 17 blocks of AES, where the paper's 95 are 15.
        assertThat(choice.reading().millijoules()).isCloseTo(48 + 0.48 + 2.28096 * 17 / 15, within(1e-9));
    }

    @Test
    void aDayIsSleepReadingsAndSetups() {
        Choice choice = new Choice("", new Expense(0, 0, 0, 2), new Expense(0, 0, 0, 100));
        Budget budget = new Budget(
                Duration.ofHours(1),
                Duration.ofDays(2),
                Battery.parse("1000 mAh @ 1 V"),
                Figures.parse(List.of("Sleep_Day = 2 mJ")));

        assertThat(budget.millijoulesADay(choice)).isEqualTo(2 + 24 * 2 + 50);
        assertThat(budget.days(choice)).isEqualTo(36_000);
        assertThat(CostTable.figures(budget.figures())).containsPattern("sleep-day +2 .* Yours");
    }

    @Test
    void aCr2032LastsAsDurandEtAlEstimate() {
        Budget budget = new Budget(Duration.ofDays(1), Duration.ofDays(1), Battery.parse("CR2032"), PUBLISHED);

        assertThat(budget.affords(Figure.ELEMENT_SESSION)).isCloseTo(50_000, within(1000L));
        assertThat(budget.affords(Figure.ELEMENT_ENCRYPT)).isCloseTo(450_000, within(9000L));
    }

    @Test
    void thePapersJssMessageHas154BytesAndOursMoreForItsUrl() throws IOException {
        SigningKey key = SigningKey.generate(Curve.SECP192R1);
        String target = "/ps/data/" + key.identity() + "/temp";
        String ours = new String(
                JssEnvelope.seal(key, new Binding(key.identity(), target, 34), Map.of("chip_temp", 20_953)), UTF_8);

        assertThat(ours.replace(",\"url\":\"" + target + "\"", "")).hasSize(154);
        assertThat(Files.readString(Path.of("../docs/costs.md")))
                .contains(ours.length() + " bytes in " + (ours.length() + 63) / 64 + " blocks");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "t=21,5 | 1 | with a decimal point",
                "t=1 t=2 | 1 | names two values",
                "measurement_id=1 | 1 | cannot name a value",
                "--interval 0s | 1 | must be above zero",
                "--battery 0mAh | 2 | a rating above zero",
                "--figure radio=1 | 1 | radio-frame",
                "--figure element-session=0 | 1 | must be above zero"
            })
    void badInputIsNamed(String arguments, int status, String cause) {
        assertThat(Run.roost((Object[]) ("cost " + arguments).split(" ", -1))
                        .exits(status)
                        .err())
                .contains(cause);
    }
}
