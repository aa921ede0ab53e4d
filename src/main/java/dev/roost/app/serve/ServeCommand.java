package dev.roost.app.serve;

import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.app.cli.Terminal;
import dev.roost.app.rest.ServerCertificate;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SignatureCheck;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code roost serve}. */
@Command(
        name = "serve",
        description = "Run the gateway.",
        footer = {
            "",
            "Each flag is also an environment variable: --coap-port is ROOST_COAP_PORT.",
            "The admin token is ROOST_ADMIN_TOKEN, or else is kept in DIR/admin-token."
        })
public final class ServeCommand implements Callable<Integer> {
    @Mixin
    private Settings settings = new Settings();

    @Mixin
    private HttpsSettings https = new HttpsSettings();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        Commands.variable(requireNonNull(spec), "ROOST_ADMIN_TOKEN").ifPresent(settings::withAdminToken);
        settings.withEnvironment(name -> Commands.variable(requireNonNull(spec), name));
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        CompletableFuture<Optional<Gateway>> started = new CompletableFuture<>();
        // Added first, because sensors are served before the start is complete.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> started.join().ifPresent(gateway -> {
                            gateway.close();
                            out.println("Stopped.");
                        }),
                        "roost-stop"));
        try {
            Optional<ServerCertificate> certificate = https.read();
            Gateway gateway = Gateway.start(settings, certificate);
            started.complete(Optional.of(gateway));
            describe(gateway, certificate, out);
        } finally {
            started.complete(Optional.empty());
        }
        // Only a signal or this ends a gateway. Whatever supervises it then starts it again.
        throw new CommandFailure(
                started.join().orElseThrow().storage().database.abandoned().join());
    }

    private void describe(Gateway gateway, Optional<ServerCertificate> certificate, PrintWriter out) {
        InetSocketAddress http = gateway.httpAddress();
        StringBuilder text = new StringBuilder("Roost is serving.\n");
        gateway.coapAddresses()
                .forEach(address -> line(text, "CoAP", "coap://" + host(address) + ":" + address.getPort()));
        gateway.coapsAddresses()
                .forEach(address -> line(text, "DTLS", "coaps://" + host(address) + ":" + address.getPort()));
        line(text, "HTTP", (certificate.isPresent() ? "https://" : "http://") + host(http) + ":" + http.getPort());
        certificate
                .map(ServerCertificate::expiry)
                .ifPresent(expiry -> line(
                        text,
                        "Certificate",
                        (expiry.isBefore(Instant.now()) ? "EXPIRED at " : "valid until ") + expiry));
        line(text, "Identity", gateway.ed25519Identity() + " (Ed25519, for Ed25519 sensors)");
        line(text, "Identity", gateway.p256Identity() + " (P-256, for all others)");
        line(text, "Data", gateway.folder().toString());
        gateway.storage()
                .cluster
                .ifPresent(cluster -> line(text, "Database", cluster.server().name()));
        line(text, "Admin token", gateway.tokenFile().map(Path::toString).orElse("from ROOST_ADMIN_TOKEN"));
        line(
                text,
                "Enrollment",
                settings.enrollment == Settings.EnrollmentMode.OPEN
                        ? "open: any device that proves its key is admitted"
                        : "allowlist: admit a sensor with 'roost device add IDENTITY'");
        line(text, "Signatures", "checked by " + SignatureCheck.fastestFor(Curve.ED25519));
        if (certificate.isEmpty() && !http.getAddress().isLoopbackAddress()) {
            line(
                    text,
                    "Warning",
                    "HTTP is open beyond this machine, and carries the token unencrypted; see --https-cert");
        }
        if (gateway.storage().exposesKeys()) {
            line(
                    text,
                    "Warning",
                    "whoever can read the database can read the gateway's keys; set ROOST_CLUSTER_SECRET");
        }
        out.print(text);
        out.flush();
    }

    private static void line(StringBuilder text, String label, String value) {
        text.append(String.format("  %-12s %s%n", label, Terminal.plain(value)));
    }

    private static String host(InetSocketAddress address) {
        return InetAddresses.toUriString(address.getAddress());
    }
}
