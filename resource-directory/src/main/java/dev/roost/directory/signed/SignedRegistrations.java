package dev.roost.directory.signed;

import dev.roost.directory.Directory;
import dev.roost.directory.HandleMap;
import dev.roost.directory.Quota;
import dev.roost.directory.Registration;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.sql.SignedTable;
import dev.roost.registry.DeviceRegistry;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Every device's current registration, also those that lookups leave out. They change on the writer's thread. */
public final class SignedRegistrations {
    private final Map<Identity, SignedRegistration> byIdentity;
    private final HandleMap<Identity> byHandle = new HandleMap<>();
    private final List<Consumer<Identity>> listeners = new CopyOnWriteArrayList<>();
    private final Quota quota = new Quota("registrations", Long.MAX_VALUE, 5 * Quota.heapDividedBy(8));

    private final Shared<List<Link>> sharedLinks = new Shared<>(quota, links -> Registration.weigh(List.of(), links));
    private final Shared<List<Attribute>> sharedParameters =
            new Shared<>(quota, parameters -> Registration.weigh(parameters, List.of()));

    private final Database database;
    private final Directory directory;

    public SignedRegistrations(Database database, DeviceRegistry registry, Directory directory) {
        this.database = database;
        this.directory = directory;
        byIdentity = new ConcurrentHashMap<>(registry.all().size());
        SignedTable.load(database, registry, stored -> put(stored.registration(), stored.revoked()));
        SignedTable.follow(database, registry, stored -> put(stored.registration(), stored.revoked()));
        registry.onDelete(SignedTable::delete);
        registry.afterDelete(this::forget);
        registry.onChange(device -> find(device.identity()).ifPresent(registration -> {
            // At another gateway, a request for commands may have restarted its lifetime.
            registration.lease().refresh(Math.max(registration.lease().refreshedAt(), device.acceptedAt()));
            put(registration.withDetails(device.details()), device.revoked());
        }));
    }

    public Optional<SignedRegistration> find(Identity identity) {
        return Optional.ofNullable(byIdentity.get(identity));
    }

    public Optional<Identity> ownerOf(long handle) {
        return Optional.ofNullable(byHandle.get(handle));
    }

    /** Adds a listener that hears when a device may have lost topics, by registering again or by being revoked. */
    public void onChange(Consumer<Identity> listener) {
        listeners.add(listener);
    }

    /** Restarts the lifetime after an accepted message, whose time is on disk with its counter. */
    public void refresh(Identity identity, Instant at) {
        find(identity).ifPresent(registration -> directory.refresh(registration, at.toEpochMilli()));
    }

    /** Stores a registration under the handle that the device has, or under a new one, and returns that. */
    long save(Sql sql, Identity identity, LongFunction<SignedRegistration> withHandle) {
        SignedRegistration saved = SignedTable.save(sql, identity, withHandle);
        sql.afterCommit(() -> put(saved, false));
        return saved.handle();
    }

    /** For a registration that reached the disk although its commit reported a failure. */
    long storedHandle(Identity identity) {
        return database.read(sql -> SignedTable.handleOf(sql, identity)).orElseThrow();
    }

    /** A device can always register again as it did before. */
    void requireRoom(SignedRegistration draft) throws Refusal {
        long freed = find(draft.identity()).map(SignedRegistration::weight).orElse(0L);
        quota.requireRoom(
                0,
                draft.weight()
                        - freed
                        + sharedLinks.costOf(draft.links())
                        + sharedParameters.costOf(draft.parameters()));
    }

    private void giveBack(SignedRegistration old) {
        quota.add(-1, -old.weight());
        sharedLinks.giveBack(old.links());
        sharedParameters.giveBack(old.parameters());
    }

    private void forget(Identity identity) {
        SignedRegistration old = byIdentity.remove(identity);
        if (old != null) {
            byHandle.remove(old.handle());
            directory.remove(old.handle());
            giveBack(old);
            listeners.forEach(listener -> listener.accept(identity));
        }
    }

    void put(SignedRegistration given, boolean revoked) {
        SignedRegistration registration = new SignedRegistration(
                given.handle(),
                given.key(),
                given.details(),
                given.lease(),
                sharedParameters.take(given.parameters()),
                sharedLinks.take(given.links()));
        quota.add(1, registration.weight());
        Optional.ofNullable(byIdentity.put(registration.identity(), registration))
                .ifPresent(this::giveBack);
        byHandle.put(registration.handle(), registration.identity());
        if (revoked) {
            directory.remove(registration.handle());
        } else {
            directory.put(registration);
        }
        listeners.forEach(listener -> listener.accept(registration.identity()));
    }
}
