package dev.roost.fuzz;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.csv.CsvException;
import dev.roost.app.provisioning.DeviceSheet;
import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spreadsheets of devices. */
final class SheetParsers {
    private SheetParsers() {}

    static List<Parser> all() {
        byte[] exported = export(Map.of(KEY.identity(), new Details("=Küche", "north, \"B\"")));
        String typed = "Devices\r\n\r\nName;IDENTITY\r\nHall;'" + KEY.identity() + "\r\n";
        return List.of(Parser.ofBytes(
                "device sheet",
                CsvException.class,
                SheetParsers::sheet,
                exported,
                utf8(typed),
                utf8(typed.replace(';', '\t'))));
    }

    private static void sheet(byte[] file) throws CsvException {
        Map<Identity, Details> devices = new HashMap<>(DeviceSheet.read(file).devices());
        // An import stores an empty name as none.
        devices.replaceAll((identity, details) -> Details.NONE.changedBy(details));
        assertThat(surely(() -> DeviceSheet.read(export(devices))).devices()).isEqualTo(devices);
    }

    private static byte[] export(Map<Identity, Details> devices) {
        return DeviceSheet.write(devices.entrySet().stream()
                .map(device -> new Device(
                        device.getKey(),
                        Device.Revocation.NONE,
                        device.getValue(),
                        null,
                        null,
                        0,
                        Counter.START,
                        0,
                        false))
                .toList());
    }
}
