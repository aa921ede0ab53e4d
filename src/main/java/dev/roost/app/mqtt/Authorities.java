package dev.roost.app.mqtt;

import dev.roost.app.cli.CommandFailure;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.TrustManagerFactory;

/** The certificates that may vouch for an MQTT server. */
public final class Authorities {
    private Authorities() {}

    public static TrustManagerFactory read(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("authority-" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new CommandFailure("--mqtt-ca " + file + " is empty");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            return trust;
        } catch (IOException e) {
            throw new CommandFailure("cannot read --mqtt-ca " + e.getMessage(), e);
        } catch (GeneralSecurityException e) {
            throw new CommandFailure("--mqtt-ca " + file + " does not hold certificates in PEM or DER", e);
        }
    }
}
