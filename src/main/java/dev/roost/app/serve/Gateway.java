package dev.roost.app.serve;

import com.google.common.collect.ImmutableList;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.AuditLog;
import dev.roost.app.operations.Tokens;
import dev.roost.app.radio.RadioOptions;
import dev.roost.app.rest.AdminToken;
import dev.roost.app.rest.RestServer;
import dev.roost.app.rest.ServerCertificate;
import dev.roost.channel.GatewayKeys;
import dev.roost.coap.CoapListener;
import dev.roost.coap.RefusalListener;
import dev.roost.coap.Resource;
import dev.roost.coap.SecurePort;
import dev.roost.coap.Service;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** A running gateway. */
public final class Gateway implements AutoCloseable {

    /** What to close, in order. The CoAP sockets stay open until the work that was taken has been answered. */
    private final Deque<Runnable> closers;

    private final DataFolder folder;
    private final Storage storage;
    private final AdminToken token;
    private final GatewayKeys keys;
    private final CoapListener coap;
    private final RestServer rest;

    private Gateway(Settings settings, Optional<ServerCertificate> certificate, Deque<Runnable> closers) {
        this.closers = closers;
        folder = DataFolder.open(settings.data, "gateway");
        closers.push(folder::close);
        token = settings.adminToken.map(AdminToken::given).orElseGet(() -> AdminToken.keptIn(folder));
        storage = new Storage(settings, folder);
        closers.push(storage::close);
        Database database = storage.database;
        Metrics metrics = new Metrics();
        closers.push(metrics.registry::close);
        Loaded loaded = database.load(() -> load(settings, storage, metrics, token, closers));
        Core core = loaded.core;
        keys = core.keys;
        long startOfFeed = core.feed.end();
        coap = listen(settings, loaded.service(database));
        closers.push(coap::close);
        loaded.channels.enforceAt(coap);
        settings.radioOptions
                .start(new RadioOptions.Host(
                        Optional.ofNullable(settings.bind),
                        database,
                        core.registry,
                        settings.enrollment(),
                        keys,
                        coap,
                        metrics.registry,
                        settings.clock))
                .ifPresent(radio -> closers.push(radio::close));
        closers.push(core::close);
        metrics.watch(new Vitals(core, loaded.channels, database, coap));
        DataServices data = new DataServices(settings.dataSettings, core, database, startOfFeed);
        closers.push(data::close);
        rest = RestServer.start(
                settings.http(),
                certificate,
                Stream.of(
                                List.of(
                                        loaded.tokens,
                                        loaded.channels.preShared,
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

    /** All that keeps stored data in memory. */
    private record Loaded(Core core, Channels channels, Tokens tokens, RefusalListener refusals) {
        Service service(Database database) {
            return new Service(
                    ImmutableList.<Resource>builder()
                            .addAll(core.resources)
                            .add(channels.edhoc)
                            .build(),
                    refusals,
                    core.rights::check,
                    channels.tunnel,
                    channels.dtls.map(SecurePort.class::cast),
                    database.isShared() ? Optional.of(database::catchUp) : Optional.empty());
        }
    }

    private static Loaded load(
            Settings settings, Storage storage, Metrics metrics, AdminToken token, Deque<Runnable> closers) {
        Core core = new Core(settings, storage);
        closers.push(core::close);
        RefusalListener refusals = metrics.counting(core.registry.refusals()::note);
        Channels channels = new Channels(settings, core, storage.database, refusals);
        closers.push(channels::close);
        return new Loaded(core, channels, new Tokens(token.hash(), storage.database, settings.clock), refusals);
    }

    private static CoapListener listen(Settings settings, Service service) {
        int securePort = Objects.requireNonNullElse(
                settings.channelSettings.port, settings.coapPort == 0 ? 0 : ChannelSettings.DEFAULT_PORT);
        try {
            return CoapListener.start(settings.coap(securePort), service, settings.clock);
        } catch (CoapListener.SecurePortFailure e) {
            throw new CommandFailure(
                    "cannot listen for DTLS on UDP port " + securePort + ": " + e.getMessage()
                            + " (see --coaps-port and --no-dtls)",
                    e);
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot listen for CoAP on UDP port " + settings.coapPort + ": " + e.getMessage()
                            + " (see --coap-port and --bind)",
                    e);
        }
    }

    /** Empty if DTLS is off. */
    public List<InetSocketAddress> coapsAddresses() {
        return coap.secureAddresses();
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

    Storage storage() {
        return storage;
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
