package dev.roost.app.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.client.Run;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SensorStateTest {
    @TempDir
    Path folder;

    @Test
    void fivePowerCutsGiveFiveRisingNumbersUnderOneIdentity() throws IOException {
        Path file = folder.resolve("sensor.json");
        List<Long> numbers = new ArrayList<>();
        Set<Identity> identities = new HashSet<>();
        for (int boot = 0; boot < 5; boot++) {
            byte[] atTheCut;
            try (SensorState state = SensorState.open(folder, Curve.ED25519)) {
                identities.add(state.key().identity());
                numbers.add(state.nextNumber());
                atTheCut = Files.readAllBytes(file);
            }
            Files.write(file, atTheCut);
        }
        assertThat(numbers).isSorted().doesNotHaveDuplicates();
        assertThat(identities).hasSize(1);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theFolderIsPrivate() throws IOException {
        Path state = folder.resolve("state");
        Run.roost("sensor", "identity", "--state", state).exits(0);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state.resolve("sensor.json"))))
                .isEqualTo("rw-------");
    }

    @Test
    void aRunningSensorShowsItsIdentityButSharesNoCounter() {
        try (SensorState running = SensorState.open(folder, Curve.P256)) {
            assertThat(Run.roost("sensor", "identity", "--state", folder)
                            .exits(0)
                            .out())
                    .isEqualToIgnoringNewLines(running.key().identity().toString());
            assertThatThrownBy(() -> SensorState.open(folder, Curve.P256))
                    .hasMessageContaining("another sensor is already using");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'\"version\" : 1', '\"version\" : 2', a newer Roost",
        "'\"counter\" : 0', '\"other\" : 0', it has no counter",
        "'\"secret\" : \"', '\"secret\" : ', it is not JSON"
    })
    void aNewerOrDamagedFileIsRefusedAndLeftAlone(String part, String replacement, String message) throws IOException {
        SensorState.open(folder, Curve.ED25519).close();
        Path file = folder.resolve("sensor.json");
        String changed = Files.readString(file).replace(part, replacement);
        Files.writeString(file, changed);

        assertThatThrownBy(() -> SensorState.open(folder, Curve.ED25519))
                .hasMessageEndingWith(message.contains("newer") ? "upgrade this one" : message);
        assertThat(file).hasContent(changed);
    }

    @Test
    void aKeyIsNeverReplacedByOneOnAnotherCurve() {
        Run.roost("sensor", "identity", "--state", folder, "--curve", "p256").exits(0);

        assertThat(Run.roost("sensor", "identity", "--state", folder, "--curve", "Ed25519")
                        .exits(1)
                        .err())
                .contains("has a key on P-256");
    }
}
