package dev.roost.app.sensor;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.PATH;
import static dev.roost.fuzz.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.csv.CsvException;
import dev.roost.fuzz.Parser;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Senml;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What {@code roost sensor} reads: spreadsheets of readings, its arguments and its state. */
public final class SensorParsers {
    private static final ZoneId ZONE = ZoneId.of("Europe/Brussels");

    private SensorParsers() {}

    public static List<Parser> all() {
        return List.of(
                Parser.ofBytes(
                        "sensor CSV",
                        CsvException.class,
                        SensorParsers::readings,
                        utf8(
                                "\"date\",\"Temp\",\"Door\"\n\"1\",\"2015-02-04 17:51:00\",23.18,true\n\"2\",\"2015-02-04 17:52:00\",-1e3,false\n"),
                        utf8(
                                "Logger\r\n\r\nDate;Time;CO2 (ppm);Note\r\n31.01.2025;14:30;1.234,5;ok\r\n31.01.2025;14:31;;\r\n")),
                Parser.ofText(
                        "timestamp",
                        CsvException.class,
                        SensorParsers::timestamp,
                        NOW.toString(),
                        "1760000000,125",
                        "1760000000125",
                        "1/31/2025 2:30 pm",
                        "5 March 2025, 14:30:01.5 +01:00",
                        "Mar 5, 2025"),
                Parser.ofText("number", Parser.Never.class, SensorParsers::number, "-1,234.5e-3", "1.234,5"),
                Parser.ofText(
                        "typed value",
                        CommandFailure.class,
                        text -> Measurement.Value.parse(text, "\"1\""),
                        "-21.5",
                        "TRUE",
                        "\"1\""),
                Parser.ofText("typed topic", IllegalArgumentException.class, SensorTopic::parse, "door/open=contact"),
                Parser.ofFile(
                        "sensor.json",
                        CommandFailure.class,
                        file -> SensorState.open(file.getParent(), Curve.ED25519)
                                .close(),
                        state()));
    }

    private static byte[] state() {
        return utf8("""
                {"version":1,"identity":"%1$s","curve":"Ed25519","secret":"%2$s","counter":7,"gateway":"%1$s",
                "topics":[{"path":"/temp","type":"t"}],"command":{"number":1,"status":"DONE","result":"ok"},
                "address":"coap://localhost","former":["%1$s"]}""".formatted(KEY.identity(), Base64Url.encode(KEY.secret())));
    }

    private static void readings(byte[] file) throws CsvException {
        CsvOptions options = new CsvOptions();
        options.zone = ZONE;
        for (CsvReadings.Row row :
                CsvReadings.read(file, options, new UnitOption()).rows()) {
            byte[] pack = Packs.cbor(row.measurements(), NOW);
            assertThat(surely(() -> Senml.resolve(pack, PATH, NOW))).hasSameSizeAs(row.measurements());
        }
    }

    private static void timestamp(String cell) throws CsvException {
        Timestamps timestamps = new Timestamps(List.of(cell), Optional.of(ZONE), Optional.empty());
        assertThat(timestamps.parse(1, cell).getEpochSecond()).isGreaterThanOrEqualTo(1L << 28);
    }

    private static void number(String cell) {
        for (DecimalMark mark : DecimalMark.values()) {
            mark.parse(cell).ifPresent(number -> assertThat(number).isFinite());
        }
    }
}
