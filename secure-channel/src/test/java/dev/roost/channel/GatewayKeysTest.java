package dev.roost.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.store.DataFolder;
import dev.roost.store.StoreException;
import dev.roost.verifier.internal.Curve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayKeysTest {
    @TempDir
    Path path;

    @Test
    void theKeysLastAndEachCurveGetsItsOwn() {
        try (DataFolder folder = DataFolder.open(path, "test")) {
            assertThat(GatewayKeys.existIn(folder)).isFalse();
            GatewayKeys first = GatewayKeys.open(new FolderShelf(folder), false);
            GatewayKeys again = GatewayKeys.open(new FolderShelf(folder), true);

            assertThat(GatewayKeys.existIn(folder)).isTrue();
            assertThat(again.answering(Curve.ED25519).identity())
                    .isEqualTo(first.ed25519().identity());
            assertThat(again.answering(Curve.P521).identity())
                    .isEqualTo(first.p256().identity());
            assertThat(first.p256().curve()).isEqualTo(Curve.P256);
        }
    }

    @Test
    void aPinnedKeyThatIsMissingDamagedOrSwappedIsNeverReplaced() throws IOException {
        try (DataFolder folder = DataFolder.open(path, "test")) {
            GatewayKeys.open(new FolderShelf(folder), false);
            Path p256 = folder.resolve("gateway-p256.pem");

            Files.copy(folder.resolve("gateway-ed25519.pem"), p256, StandardCopyOption.REPLACE_EXISTING);
            assertThatThrownBy(() -> GatewayKeys.open(new FolderShelf(folder), true))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("is not a private key on P-256");
            Files.writeString(p256, "");
            assertThatThrownBy(() -> GatewayKeys.open(new FolderShelf(folder), true))
                    .hasMessageContaining("is not a private key on P-256");
            Files.delete(p256);
            assertThatThrownBy(() -> GatewayKeys.open(new FolderShelf(folder), true))
                    .hasMessageContaining("is missing");
            assertThat(p256).doesNotExist();
        }
    }
}
