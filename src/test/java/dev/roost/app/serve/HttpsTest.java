package dev.roost.app.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.Run;
import dev.roost.app.rest.ServerCertificate;
import dev.roost.app.testing.RoostProcess;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpsTest {
    @TempDir
    Path folder;

    private static KeyPair newKey(String algorithm) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm, new BouncyCastleProvider());
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
        return generator.generateKeyPair();
    }

    private Path pem(Object... blocks) throws IOException {
        Path file = Files.createTempFile(folder, "tls", ".pem");
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            for (Object block : blocks) {
                writer.writeObject(block);
            }
        }
        return file;
    }

    private Path certificate(KeyPair key) throws Exception {
        X500Name name = new X500Name("CN=gateway");
        return pem(new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(Instant.now().minusSeconds(60)),
                        Date.from(Instant.now().plusSeconds(3600)),
                        name,
                        key.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                .build(new JcaContentSignerBuilder(
                                key.getPublic().getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA")
                        .setProvider(new BouncyCastleProvider())
                        .build(key.getPrivate())));
    }

    private Run list(String url, Object... options) {
        return Run.roost(Stream.concat(
                        Stream.of("device", "list", "--data", folder.resolve("data"), "--url", url), Stream.of(options))
                .toArray());
    }

    @Test
    void theCommandsReachAGatewayOnlyByHttpsAndOnlyIfTheyTrustIt() throws Exception {
        KeyPair key = newKey("EC");
        Path certificate = certificate(key);
        List<String> flags = List.of(
                "serve",
                "--data",
                "data",
                "--bind",
                "127.0.0.1",
                "--coap-port",
                "0",
                "--http-port",
                "0",
                "--https-cert",
                certificate.toString(),
                "--https-key",
                pem(key.getPrivate()).toString());
        try (RoostProcess gateway = new RoostProcess(folder, Map.of(), flags)) {
            String port = gateway.awaitMatch("https://127.0.0.1:(\\d+)\\s");
            String url = "https://127.0.0.1:" + port;
            assertThat(list(url, "--ca", certificate).exits(0).out()).contains("no devices");
            assertThat(list(url).exits(1).err())
                    .contains("no trusted HTTPS", "--ca")
                    .hasLineCount(1);
            list(url, "--ca", certificate(newKey("EC"))).exits(1);
            assertThat(list("https://localhost:" + port, "--ca", certificate)
                            .exits(1)
                            .err())
                    .contains("matching localhost");
            assertThat(list("http://127.0.0.1:" + port).exits(1).err()).contains("start --url with https://");
            assertThat(list("127.0.0.1:" + port, "--ca", certificate).exits(1).err())
                    .contains("--ca needs");
            assertThat(gateway.output()).contains("valid until").doesNotContain("Exception");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC"})
    void aKeyMayBeInEitherFormAndShareTheCertificatesFile(String algorithm) throws Exception {
        KeyPair key = newKey(algorithm);
        Path certificate = certificate(key);
        for (Path form :
                List.of(pem(key.getPrivate()), pem(new JcaPKCS8Generator(key.getPrivate(), null).generate()))) {
            Files.writeString(form, Files.readString(form) + Files.readString(certificate));
            assertThat(ServerCertificate.read(form, form).expiry()).isAfter(Instant.now());
        }
    }

    @Test
    void eachMistakeGetsOneLineThatNamesIt() throws Exception {
        KeyPair key = newKey("EC");
        Path certificate = certificate(key);
        Path keyFile = pem(key.getPrivate());
        Path locked = folder.resolve("locked.pem");
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(locked))) {
            writer.writeObject(
                    key.getPrivate(),
                    new JcePEMEncryptorBuilder("AES-128-CBC")
                            .setProvider(new BouncyCastleProvider())
                            .build("secret".toCharArray()));
        }
        Path damaged = Files.writeString(
                folder.resolve("damaged.pem"), Files.readString(certificate).replaceFirst("MII", "M?"));

        assertRefused(keyFile, certificate, "holds no certificate");
        assertRefused(certificate, certificate, "holds no private key");
        assertRefused(certificate, locked, "passphrase");
        assertRefused(certificate, pem(newKey("EC").getPrivate()), "is not the key of");
        assertRefused(certificate, pem(newKey("RSA").getPrivate()), "is not the key of");
        assertRefused(certificate, folder.resolve("absent"), "no such file");
        assertRefused(damaged, keyFile, "--https-cert " + damaged);
        assertThat(Run.roost("serve", "--bind", "127.0.0.1", "--https-key", keyFile)
                        .exits(1)
                        .err())
                .contains("needs both");
    }

    private static void assertRefused(Path certificate, Path key, String cause) {
        assertThatThrownBy(() -> ServerCertificate.read(certificate, key))
                .isInstanceOf(CommandFailure.class)
                .message()
                .contains(cause)
                .hasLineCount(1);
    }
}
