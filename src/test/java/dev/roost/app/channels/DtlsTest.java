package dev.roost.app.channels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.FolderShelf;
import dev.roost.channel.GatewayKeys;
import dev.roost.channel.HandleProvider;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.dtls.DtlsClient;
import dev.roost.channel.coap.dtls.KeyCheck;
import dev.roost.store.DataFolder;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.elements.auth.X509CertPath;
import org.eclipse.californium.scandium.config.DtlsConfig;
import org.eclipse.californium.scandium.config.DtlsConnectorConfig;
import org.eclipse.californium.scandium.dtls.CertificateType;
import org.eclipse.californium.scandium.dtls.x509.SingleCertificateProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DtlsTest extends WithChannels {
    private static final byte CHANGE_CIPHER_SPEC = 20;
    private static final byte RECORD_WITH_CONNECTION_ID = 25;

    @ParameterizedTest
    @EnumSource(
            value = Curve.class,
            names = {"ED25519", "P256"})
    void aRawKeyMeetsTheGatewayKeyOfItsOwnKind(Curve curve) throws Exception {
        DtlsPeer peer =
                open(new DtlsPeer(gateway, gateway.enroll(new TestSensor(curve), "/rd", TestGateway.TEMPERATURE)));

        assertThat(DtlsClient.peerOf(peer.session))
                .isEqualTo(
                        curve == Curve.P256
                                ? gateway.gateway().p256Identity()
                                : gateway.gateway().ed25519Identity());
        expect(peer.publish(1), "2.01");
        assertThat(peer.request(Code.GET, "/rd-lookup/res?ep=" + peer.identity())
                        .targets())
                .containsExactly(gateway.coapsUri() + peer.sensor().topic());
    }

    @Test
    void aSessionOutlivesAChangedPortAndAForgedOrReplayedRecord() throws Exception {
        TestSensor sensor = gateway.enroll();
        try (Nat nat = new Nat(gateway.coapsPort())) {
            DtlsPeer peer = open(new DtlsPeer(gateway, sensor, DtlsPeer.withKey(sensor), nat.port()));
            expect(peer.publish(1), "2.01");
            byte[] recorded = Iterables.getLast(nat.sent);
            byte[] forged = recorded.clone();
            // Raises the record's sequence number.
            forged[7] = 1;
            long before = refusals("bad-tag");
            nat.sent.clear();

            nat.changePort();
            nat.inject(recorded);
            nat.inject(forged);
            expect(peer.publish(2), "2.04");

            assertThat(nat.sent).singleElement().matches(datagram -> datagram[0] == RECORD_WITH_CONNECTION_ID);
            assertThat(values(sensor.identity)).containsExactly(1.0, 2.0);
            assertThat(refusals("bad-tag")).isEqualTo(before + 1);
            assertThat(lastRefusal(sensor.identity)).isEqualTo("bad-tag");
        }
    }

    @Test
    void aRetransmissionStoresABareReadingOnce() throws Exception {
        DtlsPeer peer = open(new DtlsPeer(gateway, gateway.enroll()));
        Request reading = peer.reading(1);

        expect(peer.exchange(reading), "2.01");
        expect(peer.exchange(reading), "2.01");

        assertThat(values(peer.identity())).containsExactly(1.0);
    }

    @Test
    void aStrangerGetsAnAlertAndIsNotPendingSinceItHasProvenNothing() {
        TestSensor stranger = new TestSensor();
        long before = refusals("not-authorized");

        assertThatThrownBy(() -> new DtlsPeer(gateway, stranger)).hasMessageContaining("BAD_CERTIFICATE");

        await().until(() -> refusals("not-authorized") == before + 1);
        assertThat(gateway.device(stranger.identity).path("status").asInt()).isEqualTo(404);
    }

    @Test
    void anAuthorizedPublicKeyIsOfNoUseWithoutItsPrivateHalf() {
        TestSensor victim = gateway.enroll();
        TestSensor impostor =
                new TestSensor(new SigningKey(victim.key.publicPoint(), new TestSensor().key::sign), new byte[0]);
        long before = refusals("handshake-failed");

        assertThatThrownBy(() -> new DtlsPeer(gateway, impostor)).hasMessageContaining("DECRYPT_ERROR");

        await().until(() -> refusals("handshake-failed") > before);
    }

    @Test
    void aDeviceWithAPreSharedKeySignsOnlyItsFirstRegistration() throws Exception {
        TestSensor sensor = new TestSensor(Curve.P384);
        gateway.authorize(sensor.identity);
        DtlsPeer peer = withPreSharedKey(sensor, DtlsPeer.issueKey(gateway, sensor.identity));

        expect(peer.register("/rd", "</temp>"), "4.01 signature-required");
        expect(peer.request(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links("</other>"))), "2.01");
        expect(peer.register("/rd", "</temp>"), "2.01");
        expect(peer.publish(1), "2.01");
    }

    @Test
    void aHandshakeThatIsHeldBackDoesNotOutliveItsPreSharedKey() throws Exception {
        TestSensor sensor = gateway.enroll();
        String leaked = DtlsPeer.issueKey(gateway, sensor.identity);
        DtlsPeer witness = withPreSharedKey(sensor, leaked);
        try (Nat nat = new Nat(gateway.coapsPort())) {
            nat.drops = datagram -> datagram[0] == CHANGE_CIPHER_SPEC;
            DtlsConnectorConfig.Builder config = DtlsPeer.withPreSharedKey(sensor.identity.toString(), leaked)
                    .set(DtlsConfig.DTLS_USE_MULTI_RECORD_MESSAGES, false);
            FutureTask<DtlsPeer> held = new FutureTask<>(() -> open(new DtlsPeer(gateway, sensor, config, nat.port())));
            new Thread(held).start();
            await().until(() -> nat.sent.stream().anyMatch(nat.drops));

            DtlsPeer.issueKey(gateway, sensor.identity);
            await().until(() -> !witness.isAnswered());
            nat.drops = datagram -> false;

            assertThatThrownBy(held::get).hasCauseInstanceOf(IOException.class);
        }
    }

    @Test
    void replacingAPreSharedKeyEndsItsSessionsAndRevocationDeletesIt() throws Exception {
        TestSensor sensor = gateway.enroll();
        String path = "/api/v1/pre-shared-keys/" + sensor.identity;
        String first = DtlsPeer.issueKey(gateway, sensor.identity);
        DtlsPeer old = withPreSharedKey(sensor, first);
        expect(old.publish(1), "2.01");

        String second = DtlsPeer.issueKey(gateway, sensor.identity);
        await().until(() -> !old.isAnswered());
        long badTags = refusals("bad-tag");
        assertThatThrownBy(() -> withPreSharedKey(sensor, first)).isInstanceOf(IOException.class);
        assertThat(refusals("bad-tag")).isGreaterThan(badTags);
        expect(withPreSharedKey(sensor, second).publish(2), "2.04");

        gateway.revoke(sensor.identity);
        assertThat(gateway.http("POST", path, null).statusCode()).isEqualTo(404);
        gateway.authorize(sensor.identity);
        long strangers = refusals("not-authorized");
        assertThatThrownBy(() -> withPreSharedKey(sensor, second)).isInstanceOf(IOException.class);
        assertThat(refusals("not-authorized")).isEqualTo(strangers + 1);
        assertThat(gateway.http("DELETE", path, null).statusCode()).isEqualTo(404);
    }

    private DtlsPeer withPreSharedKey(TestSensor sensor, String key) throws IOException {
        return open(new DtlsPeer(
                gateway, sensor, DtlsPeer.withPreSharedKey(sensor.identity.toString(), key), gateway.coapsPort()));
    }

    @Test
    void anObserverWhoseSessionIsGoneGivesUpItsPlace() throws Exception {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 1);
        DtlsPeer peer = open(new DtlsPeer(gateway, sensor));
        peer.observe(sensor.topic());
        assertThat(gateway.gateway().observerCount()).isEqualTo(1);

        peer.sayGoodbye();

        await().until(() -> {
            // Makes the notification confirmable.
            gateway.clock.advance(Duration.ofSeconds(10));
            gateway.publish(sensor, 2);
            return gateway.gateway().observerCount() == 0;
        });
    }

    @Test
    void aCertificateIsOnlyAWrapperForItsKey(@TempDir Path folder) throws Exception {
        KeyPair own;
        try (DataFolder keys = DataFolder.open(folder.resolve("keys"), "test")) {
            for (String name : List.of("gateway-p256.pem", "gateway-ed25519.pem")) {
                Files.copy(gateway.data().resolve(name), keys.resolve(name));
            }
            own = HandleProvider.keyPairOf(
                    GatewayKeys.open(new FolderShelf(keys), true).p256());
        }
        TestSensor sensor = gateway.enroll(new TestSensor(Curve.P256), "/rd", TestGateway.TEMPERATURE);
        Path wrong = Files.write(
                folder.resolve("wrong.der"), certify(keyPair(sensor)).getEncoded());
        Path right = Files.write(folder.resolve("right.der"), certify(own).getEncoded());
        assertThatThrownBy(() -> gateway.restartWith("--dtls-cert", wrong.toString()))
                .hasMessageContaining("certifies another key");
        gateway.restartWith("--dtls-cert", right.toString());

        DtlsPeer peer = withCertificate(sensor);

        assertThat(peer.session.getPeerIdentity()).isInstanceOf(X509CertPath.class);
        assertThat(DtlsClient.peerOf(peer.session)).isEqualTo(gateway.gateway().p256Identity());
        expect(peer.publish(1), "2.01");
        expect(open(new DtlsPeer(gateway, sensor)).publish(2), "2.04");
        expect(open(new DtlsPeer(gateway, gateway.enroll())).publish(1), "2.01");
        assertThatThrownBy(() -> withCertificate(new TestSensor(Curve.P256))).hasMessageContaining("BAD_CERTIFICATE");
    }

    private DtlsPeer withCertificate(TestSensor sensor) throws Exception {
        KeyPair key = keyPair(sensor);
        DtlsConnectorConfig.Builder config = DtlsPeer.withKey(sensor)
                .setCertificateIdentityProvider(new SingleCertificateProvider(
                                key.getPrivate(), new Certificate[] {certify(key)}, CertificateType.X_509)
                        .setVerifyKeyPair(false))
                .setAdvancedCertificateVerifier(new KeyCheck(List.of(CertificateType.X_509), any -> {}));
        return open(new DtlsPeer(gateway, sensor, config, gateway.coapsPort()));
    }

    private static KeyPair keyPair(TestSensor sensor) {
        return HandleProvider.keyPairOf(IdentityKey.of(sensor.key));
    }

    /** Self-signed, and long expired. */
    private static X509Certificate certify(KeyPair key) throws Exception {
        X500Name name = new X500Name("CN=anyone");
        Date longAgo = Date.from(Instant.EPOCH);
        return new JcaX509CertificateConverter()
                .getCertificate(
                        new JcaX509v3CertificateBuilder(name, BigInteger.ONE, longAgo, longAgo, name, key.getPublic())
                                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(key.getPrivate())));
    }
}
