package dev.roost.app.serve;

import dev.roost.broker.BareReadings;
import dev.roost.broker.Ingest;
import dev.roost.broker.SensorTopics;
import dev.roost.broker.coap.CollectionResource;
import dev.roost.broker.coap.ConfigurationResource;
import dev.roost.broker.coap.PlainDataResource;
import dev.roost.broker.coap.SensorTopicResource;
import dev.roost.broker.coap.ShortPathResource;
import dev.roost.broker.coap.Subscribers;
import dev.roost.broker.command.Courier;
import dev.roost.broker.command.Mailboxes;
import dev.roost.broker.command.coap.AskResource;
import dev.roost.broker.feed.Feed;
import dev.roost.broker.log.ChainedLog;
import dev.roost.broker.log.ReadingLog;
import dev.roost.broker.plain.PlainTopics;
import dev.roost.channel.GatewayKeys;
import dev.roost.coap.Resource;
import dev.roost.directory.Challenges;
import dev.roost.directory.Directory;
import dev.roost.directory.coap.Discovery;
import dev.roost.directory.coap.LookupObservers;
import dev.roost.directory.coap.LookupResource;
import dev.roost.directory.coap.RegistrationResource;
import dev.roost.directory.coap.SimpleRegistrationResource;
import dev.roost.directory.plain.PlainRegistrations;
import dev.roost.directory.signed.ChannelRegistrar;
import dev.roost.directory.signed.Registrar;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Applications;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Handshakes;
import dev.roost.registry.Rights;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Window;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The registry, the directory and the broker, joined to each other and to the database. */
final class Core implements AutoCloseable {
    private static final Duration OFTEN = Duration.ofMillis(50);
    private static final Duration EACH_SECOND = Duration.ofSeconds(1);

    /** With more registrations than this, readings are served first, and lookups when the index is whole. */
    private static final int INDEXED_AT_START = 100_000;

    /** Writes of registrations wait for one such batch at most. */
    private static final int INDEXED_AT_ONCE = 1000;

    final DeviceRegistry registry;
    final Applications applications;
    final Rights rights;
    final Handshakes handshakes;
    final SignedRegistrations registrations;
    final ReadingLog log;
    final Feed feed;
    final Ingest ingest;
    final Directory directory;
    final Mailboxes mailboxes;
    final GatewayKeys keys;
    final List<Resource> resources;

    final Turns<Identity> turns =
            new Turns<>("roost-verify", Runtime.getRuntime().availableProcessors());
    private final PlainRegistrations plainRegistrations;
    private final PlainTopics plainTopics;
    private final Subscribers subscribers;
    private final Chores chores = new Chores();

    Core(Settings settings, Storage storage) {
        Database database = storage.database;
        Clock clock = settings.clock;
        registry = new DeviceRegistry(database, turns, settings.enrollment(), clock);
        applications = new Applications(database);
        rights = new Rights(registry, applications, settings.rights());
        handshakes = new Handshakes(database, rights);
        keys = storage.openKeys(settings, registry.anyHasRegistered());
        // Before the registrations, whose lifetimes run from the last reading.
        log = new ChainedLog(database, registry);

        directory = new Directory(clock);
        directory.postponeIndex();
        registrations = new SignedRegistrations(database, registry, directory);

        feed = new Feed(database, log, clock);
        subscribers = new Subscribers(clock);
        plainRegistrations = new PlainRegistrations(
                database,
                directory,
                rights,
                settings.maxUnsignedRegistrations,
                settings.maxUnsignedRegistrationSize,
                clock);
        plainTopics = new PlainTopics(
                database,
                rights,
                new PlainTopics.Bounds(
                        settings.maxUnsignedTopics, settings.maxUnsignedTopicSize, settings.maxUnsignedRate),
                clock);

        Registrar registrar = new Registrar(
                registry,
                registrations,
                keys::answering,
                new Registrar.Policy(settings.challenge, settings.allowWeakCurves),
                new Challenges(keys.secretFor("run " + feed.run()), clock),
                clock);
        ingest = new Ingest(
                registry,
                registrations,
                log,
                settings.verifier(),
                new BareReadings(rights, Optional.ofNullable(settings.maxAge), clock));
        mailboxes = new Mailboxes(database, registry, registrations, turns, clock);
        Courier courier = new Courier(
                registry,
                registrations,
                mailboxes,
                keys::answering,
                new Courier.Policy(new Window(settings.window), settings.allowWeakCurves),
                clock);
        SensorTopics sensorTopics = new SensorTopics(registry, registrations, directory);
        LookupObservers lookupObservers = new LookupObservers(directory, clock);
        resources = List.of(
                // Before the two resources under whose paths it lies.
                new AskResource(courier),
                new ShortPathResource(ingest, mailboxes),
                new SensorTopicResource(ingest, mailboxes, sensorTopics, log, subscribers),
                new RegistrationResource(
                        registrar,
                        new ChannelRegistrar(registrations, handshakes, rights, clock),
                        registrations,
                        plainRegistrations,
                        mailboxes::waitForHandle),
                new SimpleRegistrationResource(plainRegistrations, clock),
                new LookupResource(directory, lookupObservers),
                new Discovery(List.of(CollectionResource.LINK)),
                new CollectionResource(sensorTopics, plainTopics),
                new ConfigurationResource(sensorTopics, plainTopics),
                new PlainDataResource(plainTopics, subscribers));

        if (registry.all().size() > INDEXED_AT_START || directory.indexNext(INDEXED_AT_START)) {
            chores.repeatWhile("index", Duration.ofMillis(1), () -> directory.indexNext(INDEXED_AT_ONCE));
        }
        chores.repeat("observed-lookups", OFTEN, lookupObservers::notifyChanges);
        chores.repeat("timed-observers", OFTEN, subscribers::notifyDue);
        Map<String, Runnable> upkeep = Map.of(
                "checkpoint",
                log::maintain,
                "old-commands",
                mailboxes::tidy,
                "expired-registrations",
                () -> plainRegistrations.collectGarbage().join(),
                "expired-topics",
                () -> plainTopics.deleteExpired().join());
        upkeep.forEach((name, chore) -> chores.repeat(name, EACH_SECOND, () -> {
            if (database.leads()) {
                chore.run();
            }
        }));
    }

    /** What the REST API's controllers are given. */
    List<Object> services() {
        return List.of(
                registry,
                applications,
                rights,
                registry.kits(),
                registry.fleet(),
                registrations,
                log,
                directory,
                keys,
                mailboxes);
    }

    /** Refuses new writes, and returns when those already taken are on disk and answered. */
    @Override
    public void close() {
        chores.close();
        turns.close();
        plainRegistrations.close();
        plainTopics.close();
        subscribers.close();
    }
}
