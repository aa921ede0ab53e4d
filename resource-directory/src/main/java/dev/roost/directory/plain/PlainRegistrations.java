package dev.roost.directory.plain;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.directory.Directory;
import dev.roost.directory.Lease;
import dev.roost.directory.Quota;
import dev.roost.directory.Registration;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.sql.PlainTable;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Registration, update, removal and garbage collection for unsigned clients (RFC 9176, section 5). */
public final class PlainRegistrations implements AutoCloseable {
    /** How long an expired registration can still be refreshed, unless its room is needed. It outlasts a clock that is a day ahead. */
    private static final Duration GRACE = Duration.ofDays(2);

    private static final int MAX_PARAMETERS = 64;
    private static final int COLLECTED_AT_ONCE = 2000;

    private final Map<EndpointName, PlainRegistration> byName = new ConcurrentHashMap<>();
    private final Map<Long, PlainRegistration> byHandle = new ConcurrentHashMap<>();

    /** Their own, so that unsigned clients cannot crowd out sensors. */
    private final Turns<EndpointName> turns = new Turns<>("roost-unsigned-directory", 1);

    private final Database database;
    private final Directory directory;
    private final Quota quota;
    private final int maxBytes;
    private final Clock clock;

    public PlainRegistrations(Database database, Directory directory, int limit, int maxBytes, Clock clock) {
        this.database = database;
        this.directory = directory;
        this.quota = new Quota("unsigned registrations", limit, Quota.heapDividedBy(4));
        this.maxBytes = maxBytes;
        this.clock = clock;
        PlainTable.load(database, registration -> {
            quota.add(1, registration.weight());
            list(registration);
        });
    }

    /** The largest link-format document taken. */
    public int maxBytes() {
        return maxBytes;
    }

    public static EndpointName nameIn(RegistrationQuery query) throws Refusal {
        String endpoint =
                query.endpoint().orElseThrow(() -> new Refusal(Reason.MALFORMED, "an unsigned registration needs ep"));
        return new EndpointName(endpoint, query.sector().orElse(""));
    }

    /** Makes a registration, or replaces the one of that name. Completes with its handle. */
    public CompletableFuture<Long> register(RegistrationQuery query, byte[] document, Sender sender, boolean simple)
            throws Refusal {
        EndpointName name = nameIn(query);
        Base base = query.base().isPresent()
                ? Base.of(query.base().get(), Base.Kind.GIVEN, sender)
                : Base.of(sender.origin(), simple ? Base.Kind.SIMPLE : Base.Kind.SOURCE, sender);
        return turns.forMessage(name, document.length + weigh(query), () -> {
            PlainRegistration old = byName.get(name);
            Lease lease = new Lease(query.lifetime().orElse(RegistrationQuery.DEFAULT_LIFETIME), clock.millis());
            return save(
                    old,
                    new PlainRegistration(
                            old == null ? 0 : old.handle(), name, base, lease, query.extras(), Fence.links(document)));
        });
    }

    /** Restarts the lifetime, also after it has run out, and changes the parameters that are given. */
    public CompletableFuture<Long> update(long handle, RegistrationQuery query, Sender sender) throws Refusal {
        return turns.forMessage(require(handle).name(), weigh(query), () -> {
            PlainRegistration old = require(handle);
            if (!new EndpointName(
                            query.endpoint().orElse(old.name().endpoint()),
                            query.sector().orElse(old.name().sector()))
                    .equals(old.name())) {
                throw new Refusal(Reason.MALFORMED, "an update cannot change ep or d");
            }
            Base base = old.base();
            if (query.base().isPresent()) {
                base = Base.of(query.base().get(), Base.Kind.GIVEN, sender);
            } else if (base.kind() == Base.Kind.SOURCE) {
                base = Base.of(sender.origin(), Base.Kind.SOURCE, sender);
            }
            Lease lease = new Lease(query.lifetime().orElse(old.lease().seconds()), clock.millis());
            return save(
                    old,
                    new PlainRegistration(
                            handle, old.name(), base, lease, merge(old.parameters(), query.extras()), old.links()));
        });
    }

    public CompletableFuture<Boolean> remove(long handle) throws Refusal {
        return turns.forMessage(require(handle).name(), 0, () -> delete(require(handle)));
    }

    /** Deletes registrations that expired long ago, and simple ones as soon as they expire. */
    public CompletableFuture<?> collectGarbage() {
        long now = clock.millis();
        long cutoff = quota.isNearlyFull() ? now : now - GRACE.toMillis();
        return CompletableFuture.allOf(byHandle.values().stream()
                .filter(registration ->
                        registration.lease().hasExpired(registration.base().kind() == Base.Kind.SIMPLE ? now : cutoff))
                .limit(COLLECTED_AT_ONCE)
                .map(expired -> turns.forOperator(
                        expired.name(),
                        () -> expired.equals(byHandle.get(expired.handle()))
                                ? delete(expired)
                                : completedFuture(false)))
                .toArray(CompletableFuture<?>[]::new));
    }

    private static int weigh(RegistrationQuery query) {
        return Math.toIntExact(Registration.weigh(query.extras(), List.of()) / 4);
    }

    private static List<Attribute> merge(List<Attribute> old, List<Attribute> given) throws Refusal {
        Set<String> replaced = given.stream().map(Attribute::key).collect(Collectors.toSet());
        List<Attribute> merged = Stream.concat(
                        old.stream().filter(attribute -> !replaced.contains(attribute.key())), given.stream())
                .toList();
        if (merged.size() > MAX_PARAMETERS) {
            throw new Refusal(Reason.TOO_LARGE, "a registration has at most 64 parameters, not " + merged.size());
        }
        return merged;
    }

    /** A simple registration's location is never given out, so it takes no operations. */
    private PlainRegistration require(long handle) throws Refusal {
        PlainRegistration registration = byHandle.get(handle);
        if (registration == null || registration.base().kind() == Base.Kind.SIMPLE) {
            throw new Refusal(Reason.UNKNOWN_TOPIC, "there is no registration at this location; register again");
        }
        return registration;
    }

    private CompletableFuture<Long> save(@Nullable PlainRegistration old, PlainRegistration draft) throws Refusal {
        long growth = draft.weight() - (old == null ? 0 : old.weight());
        return quota.reserve(old == null ? 1 : 0, growth, () -> database.write(sql -> PlainTable.save(sql, draft)))
                .thenApply(saved -> {
                    list(saved);
                    return saved.handle();
                });
    }

    private void list(PlainRegistration registration) {
        byName.put(registration.name(), registration);
        byHandle.put(registration.handle(), registration);
        directory.put(registration);
    }

    private CompletableFuture<Boolean> delete(PlainRegistration registration) {
        return database.write(sql -> PlainTable.delete(sql, registration.handle()))
                .thenApply(deleted -> {
                    byName.remove(registration.name());
                    byHandle.remove(registration.handle());
                    directory.remove(registration.handle());
                    quota.add(-1, -registration.weight());
                    return deleted;
                });
    }

    @Override
    public void close() {
        turns.close();
    }
}
