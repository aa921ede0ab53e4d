package dev.roost.app.rest;

import dev.roost.app.cli.CommandFailure;
import dev.roost.store.PrivateFiles;
import io.micronaut.core.async.publisher.Publishers;
import io.micronaut.http.ssl.CertificateProvider;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.reactivestreams.Publisher;

/** The certificate and key for HTTPS. They are checked at the start, since a failed handshake tells nobody why. */
public final class ServerCertificate implements CertificateProvider {
    private final KeyStore store;
    private final Instant expiry;

    private ServerCertificate(PrivateKey key, List<X509Certificate> chain)
            throws GeneralSecurityException, IOException {
        store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(getName(), key, new char[0], chain.toArray(X509Certificate[]::new));
        expiry = chain.get(0).getNotAfter().toInstant();
    }

    public static ServerCertificate read(Path certificateFile, Path keyFile) {
        try {
            List<X509Certificate> chain = readChain(certificateFile);
            PrivateKey key = readKey(keyFile);
            if (!belongTogether(key, chain.get(0))) {
                throw new CommandFailure(
                        "--https-key " + keyFile + " is not the key of the first certificate in " + certificateFile);
            }
            return new ServerCertificate(key, chain);
        } catch (GeneralSecurityException | IOException e) {
            throw new CommandFailure(
                    "cannot use " + certificateFile + " and " + keyFile + " for HTTPS: " + e.getMessage(), e);
        }
    }

    private static List<X509Certificate> readChain(Path file) throws CertificateException {
        List<X509Certificate> chain = new ArrayList<>();
        for (Object block : blocks("--https-cert", file)) {
            if (block instanceof X509CertificateHolder certificate) {
                chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
            }
        }
        if (chain.isEmpty()) {
            throw new CommandFailure("--https-cert " + file + " holds no certificate in PEM");
        }
        return chain;
    }

    private static PrivateKey readKey(Path file) throws IOException {
        for (Object block : blocks("--https-key", file)) {
            if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block) instanceof PrivateKeyInfo key) {
                return new JcaPEMKeyConverter().getPrivateKey(key);
            }
        }
        throw new CommandFailure("--https-key " + file + " holds no private key in PEM without a passphrase");
    }

    private static List<Object> blocks(String flag, Path file) {
        try (PEMParser parser = new PEMParser(Files.newBufferedReader(file, StandardCharsets.ISO_8859_1))) {
            List<Object> blocks = new ArrayList<>();
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
            return blocks;
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + flag + " " + file + ": " + PrivateFiles.describe(e), e);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new CommandFailure(flag + " " + file + " is damaged PEM", e);
        }
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature probe = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        probe.initSign(key);
        byte[] signature = probe.sign();
        try {
            probe.initVerify(certificate.getPublicKey());
            return probe.verify(signature);
        } catch (InvalidKeyException | SignatureException e) {
            return false;
        }
    }

    public Instant expiry() {
        return expiry;
    }

    @Override
    public String getName() {
        return "roost";
    }

    @Override
    public Publisher<KeyStore> getKeyStore() {
        return Publishers.just(store);
    }
}
