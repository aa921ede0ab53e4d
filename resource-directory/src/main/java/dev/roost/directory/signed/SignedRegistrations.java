package dev.roost.directory.signed;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.roost.directory.Directory;
import dev.roost.directory.Quota;
import dev.roost.directory.link.Link;
import dev.roost.directory.sql.SignedTable;
import dev.roost.registry.DeviceRegistry;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Every device's current registration, also those that lookups leave out. Changes happen in the device's turn. */
public final class SignedRegistrations {
    private final Map<Identity, SignedRegistration> byIdentity = new ConcurrentHashMap<>();
    private final Map<Long, Identity> byHandle = new ConcurrentHashMap<>();
    private final List<Consumer<Identity>> listeners = new CopyOnWriteArrayList<>();
    private final Quota quota = new Quota("registrations", Long.MAX_VALUE, Quota.heapDividedBy(2));

    /** A fleet is made of few models, whose devices all register the same links. */
    private final Interner<List<Link>> sharedLinks = Interners.newWeakInterner();

    private final Database database;
    private final Directory directory;

    public SignedRegistrations(Database database, DeviceRegistry registry, Directory directory) {
        this.database = database;
        this.directory = directory;
        SignedTable.load(database, registry, (device, registration) -> {
            quota.add(1, registration.weight());
            put(registration, device.revoked());
        });
        registry.onDelete(SignedTable::delete);
        registry.afterDelete(this::forget);
        registry.onChange(device -> find(device.identity())
                .ifPresent(registration -> put(registration.withDetails(device.details()), device.revoked())));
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

    /** Restarts the lifetime after an accepted reading. The counter's row already holds that time. */
    public void refresh(SignedRegistration registration, Instant at) {
        directory.refresh(registration, at.toEpochMilli());
    }

    /** For a registration that reached the disk although its commit reported a failure. */
    long storedHandle(Identity identity) {
        return database.read(sql -> SignedTable.handleOf(sql, identity)).orElseThrow();
    }

    Quota quota() {
        return quota;
    }

    private void forget(Identity identity) {
        SignedRegistration old = byIdentity.remove(identity);
        if (old != null) {
            byHandle.remove(old.handle());
            directory.remove(old.handle());
            quota.add(-1, -old.weight());
            listeners.forEach(listener -> listener.accept(identity));
        }
    }

    void put(SignedRegistration given, boolean revoked) {
        SignedRegistration registration = new SignedRegistration(
                given.handle(),
                given.key(),
                given.details(),
                given.lease(),
                given.parameters(),
                sharedLinks.intern(given.links()));
        byIdentity.put(registration.identity(), registration);
        byHandle.put(registration.handle(), registration.identity());
        if (revoked) {
            directory.remove(registration.handle());
        } else {
            directory.put(registration);
        }
        listeners.forEach(listener -> listener.accept(registration.identity()));
    }
}
