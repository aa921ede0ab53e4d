package dev.roost.directory.plain;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.directory.Directory;
import dev.roost.directory.Lease;
import dev.roost.directory.Quota;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.sql.PlainTable;
import dev.roost.registry.Outdated;
import dev.roost.registry.Rights;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Registration, update, removal and garbage collection for unsigned clients (RFC 9176, section 5). */
public final class PlainRegistrations implements AutoCloseable {
    /** How long an expired registration can still be refreshed, unless its room is needed. It outlasts a clock that is a day ahead. */
    private static final Duration GRACE = Duration.ofDays(2);

    private static final int COLLECTED_AT_ONCE = 2000;

    private final Map<EndpointName, PlainRegistration> byName = new ConcurrentHashMap<>();
    private final Map<Long, PlainRegistration> byHandle = new ConcurrentHashMap<>();

    /** Their own, so that unsigned clients cannot crowd out sensors. */
    private final Turns<EndpointName> turns = new Turns<>("roost-unsigned-directory", 1);

    private final Database database;
    private final Directory directory;
    private final Quota quota;
    private final Rights rights;
    private final int maxBytes;
    private final Clock clock;

    public PlainRegistrations(
            Database database, Directory directory, Rights rights, int limit, int maxBytes, Clock clock) {
        this.database = database;
        this.directory = directory;
        this.quota = new Quota("unsigned registrations", limit, Quota.heapDividedBy(4));
        this.maxBytes = maxBytes;
        this.rights = rights;
        this.clock = clock;
        PlainTable.load(database, this::take);
        PlainTable.follow(
                database,
                (handle, stored) -> stored.ifPresentOrElse(
                        this::take,
                        () -> Optional.ofNullable(byHandle.get(handle)).ifPresent(this::unlist)));
    }

    /** For a registration that this gateway has not written. */
    private void take(PlainRegistration stored) {
        if (rights.isServed(stored.owner())) {
            PlainRegistration old = byHandle.get(stored.handle());
            quota.add(old == null ? 1 : 0, stored.weight() - (old == null ? 0 : old.weight()));
            list(stored);
        }
    }

    public Rights rights() {
        return rights;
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
        return turns.forMessage(name, document.length + query.weight(), () -> {
            PlainRegistration old = byName.get(name);
            if (old != null) {
                Rights.requireOwner(old.owner(), sender.peer());
            }
            Lease lease = new Lease(query.lifetime().orElse(RegistrationQuery.DEFAULT_LIFETIME), clock.millis());
            return save(
                    old,
                    new PlainRegistration(
                            old == null ? 0 : old.handle(),
                            name,
                            base,
                            lease,
                            query.extras(),
                            Fence.links(document),
                            sender.peer()));
        });
    }

    /** Restarts the lifetime, also after it has run out, and changes the parameters that are given. */
    public CompletableFuture<Long> update(long handle, RegistrationQuery query, Sender sender) throws Refusal {
        return turns.forMessage(require(handle).name(), query.weight(), () -> {
            PlainRegistration old = require(handle);
            Rights.requireOwner(old.owner(), sender.peer());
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
                            handle,
                            old.name(),
                            base,
                            lease,
                            RegistrationQuery.merge(old.parameters(), query.extras()),
                            old.links(),
                            old.owner()));
        });
    }

    public CompletableFuture<Boolean> remove(long handle, Optional<Identity> peer) throws Refusal {
        return turns.forMessage(require(handle).name(), 0, () -> {
            PlainRegistration old = require(handle);
            Rights.requireOwner(old.owner(), peer);
            return delete(old);
        });
    }

    /** Deletes registrations that expired long ago, simple ones as soon as they expire, and those of revoked owners. */
    public CompletableFuture<?> collectGarbage() {
        long now = clock.millis();
        long cutoff = quota.isNearlyFull() ? now : now - GRACE.toMillis();
        return CompletableFuture.allOf(byHandle.values().stream()
                .filter(registration ->
                        registration.lease().hasExpired(registration.base().kind() == Base.Kind.SIMPLE ? now : cutoff)
                                || rights.isOrphaned(registration.owner()))
                .limit(COLLECTED_AT_ONCE)
                .map(expired -> turns.forOperator(
                        expired.name(),
                        () -> expired.equals(byHandle.get(expired.handle()))
                                ? delete(expired)
                                : completedFuture(false)))
                .toArray(CompletableFuture<?>[]::new));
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
        return quota.reserve(
                old == null ? 1 : 0,
                growth,
                () -> Outdated.ifEmpty(database.write(sql -> {
                    if (!Objects.equals(old, byName.get(draft.name()))) {
                        return Optional.empty();
                    }
                    PlainRegistration saved = PlainTable.save(sql, draft);
                    sql.afterCommit(() -> list(saved));
                    return Optional.of(saved.handle());
                })));
    }

    private void list(PlainRegistration registration) {
        byName.put(registration.name(), registration);
        byHandle.put(registration.handle(), registration);
        directory.put(registration);
    }

    private CompletableFuture<Boolean> delete(PlainRegistration registration) {
        return Outdated.ifEmpty(database.write(sql -> {
            if (!registration.equals(byHandle.get(registration.handle()))) {
                return Optional.empty();
            }
            sql.afterCommit(() -> unlist(registration));
            return Optional.of(PlainTable.delete(sql, registration.handle()));
        }));
    }

    private void unlist(PlainRegistration registration) {
        byName.remove(registration.name(), registration);
        byHandle.remove(registration.handle());
        directory.remove(registration.handle());
        quota.add(-1, -registration.weight());
    }

    @Override
    public void close() {
        turns.close();
    }
}
