package dev.roost.app.cost;

import dev.roost.app.cli.CommandFailure;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.elements.AddressEndpointContext;
import org.eclipse.californium.elements.RawData;
import org.eclipse.californium.elements.auth.RawPublicKeyIdentity;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.SystemConfig;
import org.eclipse.californium.scandium.DTLSConnector;
import org.eclipse.californium.scandium.config.DtlsConfig;
import org.eclipse.californium.scandium.config.DtlsConnectorConfig;
import org.eclipse.californium.scandium.dtls.cipher.CipherSuite;
import org.eclipse.californium.scandium.dtls.cipher.XECDHECryptography;
import org.eclipse.californium.scandium.dtls.x509.SingleCertificateProvider;
import org.eclipse.californium.scandium.dtls.x509.StaticNewAdvancedCertificateVerifier;

/** Measures a DTLS 1.2 handshake with raw keys on P-256, and one record, between two Scandium connectors on loopback. */
final class DtlsTraffic {
    private static final int PATIENCE_SECONDS = 60;
    /** As the gateway gives them, so that a session outlives a change of address. */
    private static final int CONNECTION_ID_BYTES = 6;

    private DtlsTraffic() {}

    static Traffic measure(Reading reading) throws InterruptedException {
        KeyPair nodeKey = newKey();
        KeyPair gatewayKey = newKey();
        Recording node = new Recording(DtlsConfig.DtlsRole.CLIENT_ONLY, nodeKey, gatewayKey);
        Recording gateway = new Recording(DtlsConfig.DtlsRole.SERVER_ONLY, gatewayKey, nodeKey);
        CountDownLatch arrived = new CountDownLatch(1);
        gateway.setRawDataReceiver(datagram -> arrived.countDown());
        try {
            gateway.start();
            node.start();
            node.send(RawData.outbound(
                    CoapBytes.alone(CoapBytes.barePut(reading)),
                    new AddressEndpointContext(gateway.getAddress()),
                    null,
                    false));
            if (!arrived.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new IOException("the handshake did not finish");
            }
            List<byte[]> sent = List.copyOf(node.sent);
            int last = sent.size() - 1;
            return new Traffic(sent.get(last), new Conversation(sent.subList(0, last), List.copyOf(gateway.sent)));
        } catch (IOException e) {
            throw new CommandFailure("cannot measure DTLS on loopback: " + e.getMessage(), e);
        } finally {
            node.destroy();
            gateway.destroy();
        }
    }

    private static KeyPair newKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Java has no P-256", e);
        }
    }

    private static final class Recording extends DTLSConnector {
        final List<byte[]> sent = new CopyOnWriteArrayList<>();

        Recording(DtlsConfig.DtlsRole role, KeyPair own, KeyPair peer) {
            super(DtlsConnectorConfig.builder(configuration(role))
                    .setAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .setCertificateIdentityProvider(new SingleCertificateProvider(own.getPrivate(), own.getPublic()))
                    .setAdvancedCertificateVerifier(StaticNewAdvancedCertificateVerifier.builder()
                            .setTrustedRPKs(new RawPublicKeyIdentity(peer.getPublic()))
                            .build())
                    .build());
        }

        private static Configuration configuration(DtlsConfig.DtlsRole role) {
            return new Configuration(SystemConfig.DEFINITIONS, DtlsConfig.DEFINITIONS)
                    .set(DtlsConfig.DTLS_ROLE, role)
                    .setAsList(DtlsConfig.DTLS_CIPHER_SUITES, CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_CCM_8)
                    .setAsList(DtlsConfig.DTLS_CURVES, XECDHECryptography.SupportedGroup.secp256r1)
                    .set(
                            DtlsConfig.DTLS_CONNECTION_ID_LENGTH,
                            role == DtlsConfig.DtlsRole.SERVER_ONLY ? CONNECTION_ID_BYTES : 0)
                    .set(DtlsConfig.DTLS_MAX_TRANSMISSION_UNIT, 1280)
                    .set(DtlsConfig.DTLS_MAX_CONNECTIONS, 10)
                    // A slow machine must not add retransmissions to the count.
                    .set(DtlsConfig.DTLS_RETRANSMISSION_TIMEOUT, PATIENCE_SECONDS, TimeUnit.SECONDS);
        }

        @Override
        protected void sendNextDatagramOverNetwork(DatagramPacket packet) throws IOException {
            sent.add(Arrays.copyOfRange(packet.getData(), packet.getOffset(), packet.getOffset() + packet.getLength()));
            super.sendNextDatagramOverNetwork(packet);
        }
    }
}
