package dev.roost.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Peers;
import dev.roost.channel.edhoc.Responder;
import dev.roost.store.DataFolder;
import dev.roost.store.StoreException;
import dev.roost.verifier.internal.Curve;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.Security;
import java.security.Signature;
import java.time.Clock;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xipki.pkcs11.wrapper.AttributeVector;
import org.xipki.pkcs11.wrapper.PKCS11Constants;
import org.xipki.pkcs11.wrapper.TokenException;

@Tag("peers")
class HardwareTokenTest {
    private static final Path LIBRARY = Path.of("/usr/lib/softhsm/libsofthsm2.so");
    private static final String PIN = "123456";

    @TempDir
    static Path tokens;

    @TempDir
    Path path;

    @BeforeAll
    static void makeTokens() throws Exception {
        Files.writeString(Path.of(System.getenv("SOFTHSM2_CONF")), "directories.tokendir = " + tokens + "\n");
        for (String label : List.of("gateway", "another", "empty")) {
            Process util = new ProcessBuilder(
                            "softhsm2-util", "--init-token", "--free", "--label", label, "--pin", PIN, "--so-pin", PIN)
                    .redirectErrorStream(true)
                    .start();
            String output = new String(util.getInputStream().readAllBytes(), UTF_8);
            assertThat(util.waitFor()).as(output).isZero();
        }
    }

    private static HardwareToken open(String label) {
        return HardwareToken.open(LIBRARY, label, PIN.toCharArray());
    }

    @Test
    void theKeysAreMadeOnceAndCannotBeReadOut() throws Exception {
        byte[] secret = {1, 2, 3};
        byte[] label = {4};
        try (DataFolder folder = DataFolder.open(path, "test")) {
            GatewayKeys first;
            byte[] sealed;
            try (HardwareToken token = open("gateway")) {
                first = GatewayKeys.inToken(new FolderShelf(folder), token, false);
                sealed = first.sealer().seal(secret, label);
            }
            try (HardwareToken token = open("gateway")) {
                GatewayKeys again = GatewayKeys.inToken(new FolderShelf(folder), token, true);

                assertThat(GatewayKeys.existIn(folder)).isTrue();
                assertThat(again.ed25519().identity()).isEqualTo(first.ed25519().identity());
                assertThat(again.p256().identity()).isEqualTo(first.p256().identity());
                assertThat(again.sealer().unseal(sealed, new byte[] {5})).isEmpty();
                assertThat(again.sealer().unseal(sealed, label).orElseThrow()).isEqualTo(secret);
                long[] keys = token.raw()
                        .findAllObjects(new AttributeVector().sensitive(true).neverExtractable(true));
                assertThat(keys).hasSize(3);
                for (long key : keys) {
                    assertThat(token.raw()
                                    .getAttrValues(key, PKCS11Constants.CKA_VALUE)
                                    .value())
                            .isNull();
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"SIGNATURE, ED25519", "SIGNATURE, P256", "STATIC_DH, P256"})
    void handshakesRunSideBySideOnKeysInTheToken(Method method, Curve curve) {
        try (DataFolder folder = DataFolder.open(path, "test");
                HardwareToken token = open("gateway")) {
            Party gateway = Party.of(
                    GatewayKeys.inToken(new FolderShelf(folder), token, false).keyFor(curve));
            Party sensor = Party.of(Samples.newKey(curve));
            Responder responder =
                    new Responder(List.of(gateway), Peers.only(sensor.credential()), 100, Clock.systemUTC());
            int objects = count(token);

            IntStream.range(0, 20)
                    .parallel()
                    .forEach(run -> Assertions.assertThatCode(() -> {
                                Initiator initiator = Initiator.start(new Initiator.Settings(
                                        method,
                                        List.of(sensor),
                                        Peers.only(gateway.credential()),
                                        Samples.id("01"),
                                        false));
                                Initiator.Finished done = initiator.receive(
                                        responder.begin(initiator.message1(), Samples.HERE, id -> false));
                                done.session()
                                        .confirm(responder
                                                .finish(done.responderId(), done.message3(), Samples.HERE)
                                                .message4());
                            })
                            .doesNotThrowAnyException());
            assertThat(count(token)).isEqualTo(objects);
        }
    }

    @ParameterizedTest
    @CsvSource({"ED25519, Ed25519", "ED25519, OID.1.3.101.112", "P256, SHA256withECDSA"})
    void oneJcaSignatureBothVerifiesAndSignsInTheToken(Curve curve, String algorithm) throws Exception {
        try (DataFolder folder = DataFolder.open(path, "test");
                HardwareToken token = open("gateway")) {
            KeyPair pair = HandleProvider.keyPairOf(
                    GatewayKeys.inToken(new FolderShelf(folder), token, false).keyFor(curve));
            byte[] message = new byte[5000];
            Signature engine = Signature.getInstance(algorithm);
            engine.initVerify(pair.getPublic());
            engine.initSign(pair.getPrivate());
            engine.update(message);
            byte[] signature = engine.sign();
            engine.initVerify(pair.getPublic());
            engine.update(message);

            assertThat(engine.verify(signature)).isTrue();
            assertThat(pair.getPrivate().getEncoded()).isNull();
        } finally {
            Security.removeProvider("RoostKeyHandles");
        }
    }

    @Test
    void aGatewayNeverChangesItsKeysByMistake(@TempDir Path second, @TempDir Path third) {
        try (DataFolder folder = DataFolder.open(path, "test");
                DataFolder other = DataFolder.open(second, "test");
                DataFolder withFiles = DataFolder.open(third, "test");
                HardwareToken token = open("gateway");
                HardwareToken another = open("another");
                HardwareToken empty = open("empty")) {
            GatewayKeys.inToken(new FolderShelf(folder), token, false);
            assertThatThrownBy(() -> GatewayKeys.inToken(new FolderShelf(other), empty, true))
                    .hasMessageContaining("is missing");
            GatewayKeys.inToken(new FolderShelf(other), another, false);
            GatewayKeys.open(new FolderShelf(withFiles), false);

            assertThatThrownBy(() -> GatewayKeys.inToken(new FolderShelf(folder), another, false))
                    .hasMessageContaining("another gateway");
            assertThatThrownBy(() -> GatewayKeys.inToken(new FolderShelf(folder), empty, false))
                    .hasMessageContaining("is missing");
            assertThatThrownBy(() -> GatewayKeys.open(new FolderShelf(folder), false))
                    .hasMessageContaining("are in a PKCS#11 token");
            assertThatThrownBy(() -> GatewayKeys.inToken(new FolderShelf(withFiles), token, false))
                    .hasMessageContaining("in files");
            assertThat(count(empty)).isZero();
        }
    }

    @Test
    void aWrongLibraryLabelOrPinIsNamed() {
        assertThatThrownBy(() -> HardwareToken.open(path.resolve("none.so"), "gateway", PIN.toCharArray()))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("none.so");
        assertThatThrownBy(() -> open("absent")).hasMessageContaining("does not have the token");
        assertThatThrownBy(() -> HardwareToken.open(LIBRARY, "empty", "654321".toCharArray()))
                .hasMessageContaining("CKR_PIN_INCORRECT")
                .hasMessageNotContaining("654321");
    }

    private static int count(HardwareToken token) {
        try {
            return token.raw().findAllObjects(new AttributeVector()).length;
        } catch (TokenException e) {
            throw new AssertionError(e);
        }
    }
}
