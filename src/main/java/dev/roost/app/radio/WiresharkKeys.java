package dev.roost.app.radio;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.roost.app.cli.CommandFailure;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.handshake.Agreement;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** Writes the two tables with which Wireshark and tshark open a link's frames. */
final class WiresharkKeys {
    private WiresharkKeys() {}

    static void write(Path folder, Agreement link, int pan, long extendedAddress) {
        String keys = "\"" + HexFormat.of().formatHex(link.key()) + "\",\"0\",\"No hash\"\n";
        // The nonces need the extended addresses, which the frames do not show.
        String addresses =
                address(link.shortAddress(), pan, extendedAddress) + address(0, pan, MacAddress.GATEWAY_EXTENDED);
        try {
            Files.createDirectories(folder);
            PrivateFiles.write(folder.resolve("ieee802154_keys"), keys.getBytes(US_ASCII));
            PrivateFiles.write(folder.resolve("802154_addresses"), addresses.getBytes(US_ASCII));
        } catch (IOException e) {
            throw new CommandFailure("cannot write to " + folder + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static String address(int shortAddress, int pan, long extendedAddress) {
        return String.format("\"%04x\",\"%04x\",%016x\n", shortAddress, pan, extendedAddress);
    }
}
