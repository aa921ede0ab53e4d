package dev.roost.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.BinaryBitmap;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.roost.app.channels.Peer;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Protection;
import dev.roost.verifier.internal.Receipt;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in a real browser. Screenshots are left in target/screenshots. */
@Tag("peers")
class ConsoleTest extends WithGateway {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private Chromium console;

    @BeforeAll
    void startBrowser() {
        console = new Chromium(gateway.httpUri());
    }

    @AfterEach
    void noPageFailedOrReachedOutside() {
        assertThat(console.faults).isEmpty();
    }

    @AfterAll
    void stopBrowser() {
        console.close();
    }

    private void signIn() {
        console.signIn(TestGateway.TOKEN);
        console.heading("Fleet").waitFor();
    }

    private String state(TestSensor sensor) {
        return gateway.device(sensor.identity).path("state").asText();
    }

    private void chooseFile(String text) {
        console.field("CSV file").setInputFiles(new FilePayload("site.csv", "text/csv", text.getBytes(UTF_8)));
    }

    /** Six made-up hours of a greenhouse. */
    private static byte[] morning(String name, String unit, double middle, double swing) {
        return IntStream.range(0, 72)
                .mapToObj(i -> String.format(
                        Locale.ROOT,
                        "{\"n\":\"%s\",\"u\":\"%s\",\"t\":%d,\"v\":%.1f}",
                        name,
                        unit,
                        (i - 72) * 300,
                        middle + swing * (Math.sin(i / 16.0 - 2) + Math.sin(i * 0.9) / 14)))
                .collect(Collectors.joining(",", "[", "]"))
                .getBytes(UTF_8);
    }

    @Test
    void anInstallersDay(@TempDir Path folder) throws IOException {
        console.signIn("not-the-token");
        console.page.getByRole(AriaRole.ALERT).waitFor();
        signIn();

        List<TestSensor> delivered = List.of(new TestSensor(), new TestSensor(Curve.P256), new TestSensor());
        console.go("Import");
        chooseFile("Identity;Name\r\n1.23457E+31;Lost\r\n");
        console.sees("a spreadsheet has turned the identity into the number");
        chooseFile("Delivery 12\r\n\r\nName;Identity;Location\r\n"
                + "Cold store;%s;Barn\r\nPump house;%s;Yard\r\nNorth gate;%s;Yard\r\n"
                        .formatted(delivered.stream()
                                .map(sensor -> sensor.identity)
                                .toArray()));
        console.sees("3 new");
        assertThat(gateway.device(delivered.get(0).identity).path("status").asInt())
                .isEqualTo(404);
        console.button("Import").click();
        console.sees("Imported: 3 new");
        expect(gateway.register(delivered.get(0)), "2.01");
        expect(gateway.register(delivered.get(1)), "2.01");

        TestSensor sensor = new TestSensor();
        String links = "</temp>;rt=\"temperature\",</humidity>";
        expect(gateway.register(sensor, "/rd", links), "4.03 not-authorized");
        console.go("Pending");
        console.screenshot("pending");
        console.row(sensor.identity.toString()).getByText("Approve").click();
        console.field("Name").fill("Greenhouse climate");
        console.field("Location").fill("Greenhouse 2");
        console.confirm();
        expect(gateway.register(sensor, "/rd", links), "2.01");
        expect(gateway.publish(sensor, "/temp", morning("temp", "Cel", 21, 4)), "2.01");
        expect(gateway.publish(sensor, "/humidity", morning("humidity", "%RH", 62, -9)), "2.01");

        console.go("Fleet");
        console.screenshot("fleet");
        console.field("Search").fill("greenhouse");
        console.row("Greenhouse climate", "Active").locator("a").click();
        console.sees("Live");
        console.page.getByLabel("temp: 72 values").waitFor();
        byte[] reading = sensor.cose(sensor.topic(), "[{\"n\":\"temp\",\"u\":\"Cel\",\"v\":23.4}]".getBytes(UTF_8));
        expect(gateway.put(sensor.topic(), reading), "2.04");
        console.page.getByLabel("temp: 73 values").waitFor();
        console.sees("23.4 Cel");

        console.field("Command").fill("vent");
        console.field("Value").fill("40");
        console.button("Send").click();
        console.row("vent = 40", "Queued");
        long number = TestGateway.parseJson(
                        gateway.http("GET", "/api/v1/devices/" + sensor.identity + "/commands", null)
                                .body())
                .at("/items/0/id")
                .asLong();
        assertThat(ask(sensor, Receipt.NONE).payload()).isNotEmpty();
        ask(sensor, new Receipt(number, Receipt.Status.DONE, ""));
        console.row("vent = 40", "Done");
        expect(gateway.put(sensor.topic(), reading), "4.01 replay");
        console.sees("Its number was already used");
        console.screenshot("device");

        console.button("Revoke").click();
        console.confirm();
        console.sees("Revoked");
        expect(gateway.publish(sensor, 1), "4.03 revoked");

        console.go("Fleet");
        Path export = folder.resolve("export.csv");
        console.page.waitForDownload(() -> console.button("Export CSV").click()).saveAs(export);
        assertThat(Files.readString(export)).contains("Cold store").doesNotContain("Greenhouse");
        console.go("Access");
        console.row(sensor.identity.toString(), "Done");
        console.screenshot("access");
    }

    @Test
    void aBareReadingShowsLiveAsProtectedByItsChannelAndNotSigned() throws Exception {
        TestSensor sensor = gateway.enroll();
        expect(gateway.publish(sensor, 1), "2.01");
        signIn();
        console.open("devices/" + sensor.identity);
        console.page.getByLabel("1 values").waitFor();
        assertThat(console.page.getByText("not signed").count()).isZero();

        try (Peer peer = Peer.over(Protection.OSCORE, gateway, sensor)) {
            expect(peer.publish(2), "2.04");
        }

        console.sees("1 of 2 values protected by OSCORE, not signed");
        console.screenshot("unsigned");
    }

    private Reply ask(TestSensor sensor, Receipt receipt) {
        String target = Receipt.target(sensor.identity);
        return gateway.coap().request(Code.POST, target, 18, sensor.cose(target, receipt.encode()));
    }

    @Test
    void printedLabelsScanBackOneAfterAnother() throws IOException, ReaderException {
        // Fixed, since the decoder misses the odd code at a screen's resolution.
        List<String> devices = List.of(
                "08550a34a97d7dde5e4d76d206eb07c8",
                "aa63382f3c9e31c4fed04b8f8c7ea740",
                "2d43f3ba68cc2f4a70bd449d07f530c9");
        String kit = "4d540de0955e7db15db5d0a29b97aadb";
        signIn();
        console.open("labels?kits=" + kit);
        console.page.locator("figure.label").waitFor();
        List<String> codes = readLabels();
        console.open("labels?devices=" + String.join(",", devices));
        console.page.locator("figure.label").nth(2).waitFor();
        console.screenshot("labels");
        codes.addAll(readLabels());
        codes.add(2, "4006381333931");

        console.go("Scan");
        console.field("Location of").fill("Attic");
        console.page.keyboard().press("Tab");
        codes.forEach(code -> console.page.keyboard().type(code + "\n"));

        console.sees("4 authorized");
        console.screenshot("scan");
        assertThat(devices)
                .allMatch(device -> gateway.device(Identity.parse(device))
                        .get("location")
                        .asText()
                        .equals("Attic"));
        console.go("Kits");
        console.row(kit, "Attic", "Authorized");
    }

    private List<String> readLabels() throws IOException, ReaderException {
        List<String> codes = new ArrayList<>();
        for (Locator label : console.page.locator("figure.label img").all()) {
            BufferedImage image = ImageIO.read(new ByteArrayInputStream(label.screenshot()));
            int width = image.getWidth();
            int[] pixels = image.getRGB(0, 0, width, image.getHeight(), null, 0, width);
            codes.add(new QRCodeReader()
                    .decode(new BinaryBitmap(
                            new HybridBinarizer(new RGBLuminanceSource(width, image.getHeight(), pixels))))
                    .getText());
        }
        return codes;
    }

    @Test
    void lastDigitsAdmitNothingUntilAPersonWhoIsWarnedConfirms() {
        TestSensor sensor = new TestSensor();
        gateway.register(sensor);
        signIn();
        console.go("Scan");

        console.page.keyboard().type(sensor.identity.toString().substring(24) + "\n\n\n");
        console.button("Check and confirm").click();
        console.sees("Anyone can make a key");
        assertThat(state(sensor)).isEqualTo("pending");
        console.confirm();

        assertThat(state(sensor)).isEqualTo("authorized");
    }

    @Test
    void markupFromDevicesAndFilesStaysText() {
        TestSensor sensor = new TestSensor();
        signIn();
        console.go("Import");
        chooseFile("identity,name," + MARKUP + "\n" + sensor.identity + "," + MARKUP + ",\n");
        console.sees("ignored: " + MARKUP);
        console.button("Import").click();
        console.sees("Imported");
        gateway.register(sensor, "/rd", "</temp>;title=\"" + MARKUP + "\"");
        gateway.publish(sensor, "/temp", ("[{\"vs\":\"" + MARKUP + "\"}]").getBytes(UTF_8));

        for (String route : List.of(
                "devices?q=onerror", "devices/" + sensor.identity, "labels?devices=" + sensor.identity, "directory")) {
            console.go("Scan");
            console.open(route);
            console.sees(MARKUP);
            assertThat(console.page.locator("img[onerror]").count()).as(route).isZero();
        }
    }

    @Test
    void everyPageFitsAPhone() {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, "/temp", morning("temp", "Cel", 21, 4));
        gateway.register(new TestSensor());
        signIn();
        console.page.setViewportSize(360, 740);

        for (String section : List.of("Scan", "Pending", "Kits", "Import", "Labels", "Directory", "Access", "Fleet")) {
            console.go(section);
            assertFits(section);
        }
        console.open("devices/" + sensor.identity);
        console.page.getByLabel("temp: 72 values").waitFor();
        assertFits("Device");
    }

    private void assertFits(String name) {
        console.screenshot("phone-" + name.toLowerCase(Locale.ROOT));
        assertThat(console.page.evaluate("document.documentElement.scrollWidth"))
                .as(name)
                .isEqualTo(360);
    }

    @Test
    void aDeviceCanBeFoundAndRevokedByKeyboardAlone() {
        TestSensor sensor = gateway.enroll();
        signIn();

        tabTo(console.field("Search"));
        console.page.keyboard().type(sensor.identity.toString());
        console.page.waitForCondition(() -> console.page.locator("tbody tr").count() == 1);
        tabTo(console.row(sensor.identity.toString()).locator("a"));
        console.page.keyboard().press("Enter");
        tabTo(console.button("Revoke"));
        console.page.keyboard().press("Enter");
        tabTo(console.page.locator("dialog button.primary"));
        console.page.keyboard().press("Enter");

        console.button("Authorize").waitFor();
        assertThat(state(sensor)).isEqualTo("revoked");
    }

    private void tabTo(Locator control) {
        control.waitFor();
        for (int presses = 0;
                !control.evaluate("element => element === document.activeElement")
                        .equals(true);
                presses++) {
            assertThat(presses).as("presses of Tab to reach %s", control).isLessThan(40);
            console.page.keyboard().press("Tab");
        }
    }

    @Test
    void theApiDocsCallTheGatewayAndNothingElse() {
        console.page.setViewportSize(1200, 800);
        console.page.navigate(gateway.httpUri() + "/docs");
        console.page.locator("button.authorize").click();
        console.page.locator(".modal-ux input").fill(TestGateway.TOKEN);
        console.page.locator(".modal-ux button.authorize").click();
        console.page.locator(".modal-ux button.btn-done").click();
        console.sees("Show the gateway's release").click();
        console.button("Try it out").click();
        console.button("Execute").click();
        console.sees(gateway.gateway().ed25519Identity().toString());
    }

    @Test
    void aReadOnlyTokenSeesNoControlsAndIsSignedOutWhenRevoked() {
        TestSensor sensor = gateway.enroll();
        signIn();
        console.go("Access");
        console.field("Who or what").fill("night-shift");
        console.button("Make a token").click();
        String token = console.page.locator(".notice code").textContent();

        console.signIn(token);
        console.heading("Fleet").waitFor();
        console.open("devices/" + sensor.identity);
        console.sees("Live");
        assertThat(console.page.locator("main button:visible").allTextContents())
                .containsExactly("Label", "Download CSV");

        gateway.http("DELETE", "/api/v1/tokens/night-shift", null);
        console.heading("Sign in").waitFor();
    }
}
