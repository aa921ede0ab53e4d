package dev.roost.app.serve;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.AuditLog;
import dev.roost.app.operations.Backup;
import dev.roost.app.operations.Tokens;
import dev.roost.app.rest.AdminToken;
import dev.roost.app.rest.RestServer;
import dev.roost.app.rest.ServerCertificate;
import dev.roost.channel.GatewayKeys;
import dev.roost.coap.CoapListener;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** A running gateway. */
public final class Gateway implements AutoCloseable {

    /** What to close, in order. The CoAP sockets stay open until the work that was taken has been answered. */
    private final Deque<Runnable> closers;

    private final DataFolder folder;
    private final AdminToken token;
    private final GatewayKeys keys;
    private final CoapListener coap;
    private final RestServer rest;

    private Gateway(Settings settings, Optional<ServerCertificate> certificate, Deque<Runnable> closers) {
        this.closers = closers;
        folder = DataFolder.open(settings.data, "gateway");
        closers.push(folder::close);
        token = settings.adminToken.map(AdminToken::given).orElseGet(() -> AdminToken.keptIn(folder));
        Database database = Database.sqlite(folder.resolve(Backup.DATABASE), GatewayKeys.existIn(folder));
        closers.push(database::close);
        Core core = new Core(settings, folder, database);
        closers.push(core::close);
        keys = core.keys;
        Metrics metrics = new Metrics();
        closers.push(metrics.registry::close);
        coap = listen(settings, core, metrics);
        closers.push(coap::close);
        closers.push(core::close);
        metrics.watch(new Vitals(core, database, coap));
        DataServices data = new DataServices(settings.dataSettings, core, database, settings.clock);
        closers.push(data::close);
        rest = RestServer.start(
                settings.http(),
                certificate,
                Stream.of(
                                List.of(
                                        new Tokens(token.hash(), database, settings.clock),
                                        new AuditLog(database, settings.clock),
                                        metrics.registry,
                                        folder,
                                        database,
                                        settings.clock),
                                core.services(),
                                data.services())
                        .flatMap(List::stream)
                        .toArray());
        closers.push(rest::close);
    }

    /** Returns once every listener serves. A failure leaves nothing open, and its message is one line for the operator. */
    public static Gateway start(Settings settings) {
        return start(settings, Optional.empty());
    }

    /** With a certificate, the HTTP port serves HTTPS only. */
    static Gateway start(Settings settings, Optional<ServerCertificate> certificate) {
        Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
        try {
            return new Gateway(settings, certificate, closers);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private static CoapListener listen(Settings settings, Core core, Metrics metrics) {
        try {
            return CoapListener.start(
                    settings.coap(), core.resources, metrics.counting(core.registry.refusals()::note), settings.clock);
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot listen for CoAP on UDP port " + settings.coapPort + ": " + e.getMessage()
                            + " (see --coap-port and --bind)",
                    e);
        }
    }

    public int coapPort() {
        return coap.port();
    }

    public List<InetSocketAddress> coapAddresses() {
        return coap.addresses();
    }

    public InetSocketAddress httpAddress() {
        return rest.address();
    }

    public int httpPort() {
        return rest.address().getPort();
    }

    public List<String> httpRoutes() {
        return rest.routes();
    }

    public Identity ed25519Identity() {
        return keys.ed25519().identity();
    }

    public Identity p256Identity() {
        return keys.p256().identity();
    }

    public int observerCount() {
        return coap.observerCount();
    }

    Path folder() {
        return folder.path();
    }

    Optional<Path> tokenFile() {
        return token.file();
    }

    /** Finishes what was accepted, then stops. */
    @Override
    public void close() {
        for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
            closer.run();
        }
    }
}
