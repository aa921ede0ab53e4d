package dev.roost.app.serve;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.roost.channel.GatewayKeys;
import dev.roost.channel.PreSharedKeys;
import dev.roost.channel.coap.ChannelServer;
import dev.roost.channel.coap.EdhocResource;
import dev.roost.channel.coap.OscoreTunnel;
import dev.roost.channel.coap.dtls.DtlsPort;
import dev.roost.channel.edhoc.KnownPeers;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Responder;
import dev.roost.channel.oscore.Contexts;
import dev.roost.channel.sql.ContextTable;
import dev.roost.channel.sql.SecretHolders;
import dev.roost.coap.CoapListener;
import dev.roost.coap.KnownOptions;
import dev.roost.coap.RefusalListener;
import dev.roost.coap.Resource;
import dev.roost.coap.Tunnel;
import dev.roost.directory.Quota;
import dev.roost.registry.Handshakes;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** EDHOC, OSCORE and DTLS, joined to the registry. */
final class Channels implements AutoCloseable {
    private static final int HALF_OPEN_HANDSHAKES = 4096;
    private static final int WAITING_STEPS = 1024;
    private static final int CONTEXT_BYTES = 2048;

    /** How long the last word to a revoked peer's observers gets before its DTLS sessions are gone. */
    private static final int LAST_WORD_MILLIS = 100;

    final Tunnel tunnel;
    final Resource edhoc;
    final Optional<DtlsPort> dtls;
    final PreSharedKeys preShared;
    final Contexts contexts;
    final Responder responder;
    private final ExecutorService arithmetic =
            pool("roost-edhoc", Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
    private final ExecutorService lookups = pool("roost-contexts", 1);
    private final Core core;
    private final Database database;

    Channels(Settings settings, Core core, Database database, RefusalListener refusals) {
        this.core = core;
        this.database = database;
        GatewayKeys keys = core.keys;
        Handshakes handshakes = core.handshakes;
        ContextTable table = new ContextTable(database, lookups);
        contexts = new Contexts(
                table,
                keys.sealer(),
                handshakes::admits,
                Ints.saturatedCast(Quota.heapDividedBy(8) / CONTEXT_BYTES),
                lookups);
        table.follow(contexts::release);
        responder = new Responder(
                List.of(Party.of(keys.p256()), Party.of(keys.ed25519())),
                new KnownPeers(handshakes::keyOf),
                HALF_OPEN_HANDSHAKES,
                settings.clock);
        ChannelServer server =
                new ChannelServer(responder, contexts, handshakes::enter, KnownOptions.ORDINARY, arithmetic);
        tunnel = new OscoreTunnel(server);
        edhoc = new EdhocResource(server, responder);
        preShared = new PreSharedKeys(database, keys.sealer());
        dtls = settings.channelSettings.noDtls
                ? Optional.empty()
                : Optional.of(new DtlsPort(
                        keys,
                        settings.channelSettings.chainFor(keys.p256().identity()),
                        handshakes,
                        preShared,
                        refusals));
        preShared.onWithdrawal(this::endDtls);
    }

    /** From now on, a peer that loses a right loses what it had open with it. */
    void enforceAt(CoapListener coap) {
        core.registry.onChange(device -> {
            if (device.revoked()) {
                review(device.identity(), coap);
            }
        });
        core.registry.afterDelete(identity -> review(identity, coap));
        core.applications.onChange(identity -> review(identity, coap));

        // A crash can come between a revocation and the deletion of its peer's secrets.
        Set<Identity> leftOver = SecretHolders.find(database, peer -> !core.handshakes.admits(peer));
        Database.await(database.catchUp());
        leftOver.forEach(peer -> review(peer, coap));
    }

    private void review(Identity peer, CoapListener coap) {
        coap.review(peer);
        if (!core.handshakes.admits(peer)) {
            var unused = CompletableFuture.allOf(contexts.end(peer), preShared.withdraw(peer));
            endDtls(peer);
        }
    }

    private void endDtls(Identity peer) {
        CompletableFuture.delayedExecutor(LAST_WORD_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> dtls.ifPresent(port -> port.end(peer)));
    }

    private static ExecutorService pool(String name, int threads) {
        return new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(WAITING_STEPS),
                new ThreadFactoryBuilder()
                        .setNameFormat(name + "-%d")
                        .setDaemon(true)
                        .build());
    }

    @Override
    public void close() {
        arithmetic.shutdownNow();
        lookups.shutdownNow();
    }
}
