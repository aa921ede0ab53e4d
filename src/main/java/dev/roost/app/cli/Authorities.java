package dev.roost.app.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;

/** The certificates that may vouch for a server. */
public final class Authorities {
    private Authorities() {}

    public static TrustManagerFactory read(String flag, Path file) {
        try {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate : certificates(flag, file)) {
                trusted.setCertificateEntry("authority-" + trusted.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            return trust;
        } catch (IOException | GeneralSecurityException e) {
            throw new CommandFailure("cannot use " + flag + " " + file + ": " + e.getMessage(), e);
        }
    }

    /** Never empty. */
    public static List<X509Certificate> certificates(String flag, Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            List<X509Certificate> found = CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            if (found.isEmpty()) {
                throw new CommandFailure(flag + " " + file + " is empty");
            }
            return found;
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + flag + " " + e.getMessage(), e);
        } catch (GeneralSecurityException e) {
            throw new CommandFailure(flag + " " + file + " does not hold certificates in PEM or DER", e);
        }
    }
}
