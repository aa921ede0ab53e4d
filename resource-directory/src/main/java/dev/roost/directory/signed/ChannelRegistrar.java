package dev.roost.directory.signed;

import dev.roost.directory.Lease;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.registry.Candidate;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Handshakes;
import dev.roost.registry.Rights;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Limits;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;

/** Lets a device register, update and remove with no signature, inside its own authenticated channel. */
public final class ChannelRegistrar {
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final Handshakes handshakes;
    private final Rights rights;
    private final Clock clock;

    public ChannelRegistrar(SignedRegistrations registrations, Handshakes handshakes, Rights rights, Clock clock) {
        this.registry = rights.registry();
        this.registrations = registrations;
        this.handshakes = handshakes;
        this.rights = rights;
        this.clock = clock;
    }

    /** Whether a bare registration is the peer's own as a device, rather than a plain one under some other name. */
    public boolean isOwn(Identity peer, RegistrationQuery query) {
        return registry.find(peer).isPresent()
                && query.endpoint().map(peer.toString()::equals).orElse(true);
    }

    /** Completes with the handle, once the registration is on disk. */
    public CompletableFuture<Long> register(Identity peer, RegistrationQuery given, byte[] document) throws Refusal {
        if (document.length > Limits.MESSAGE_BYTES) {
            throw new Refusal(
                    Reason.TOO_LARGE, "a device's registration has at most " + Limits.MESSAGE_BYTES + " bytes");
        }
        DeviceQuery query = DeviceQuery.of(given, peer);
        return registry.inTurn(peer, document.length + given.weight(), () -> {
            Device device = require(peer);
            DeviceKey key = handshakes
                    .keyOf(peer)
                    .orElseThrow(() -> new Refusal(
                            Reason.SIGNATURE_REQUIRED,
                            "a pre-shared key proves no public key; sign the first registration"));
            List<Link> links = DeviceLinks.parseOf(key, document).links();
            return store(
                    device,
                    key,
                    query.lifetime().orElse(RegistrationQuery.DEFAULT_LIFETIME),
                    query.parameters(),
                    links);
        });
    }

    /** Restarts the lifetime, and changes the parameters that are given. */
    public CompletableFuture<Long> update(Identity peer, RegistrationQuery given) throws Refusal {
        DeviceQuery query = DeviceQuery.of(given, peer);
        return registry.inTurn(peer, given.weight(), () -> {
            Device device = require(peer);
            SignedRegistration old = current(peer);
            return store(
                    device,
                    old.key(),
                    query.lifetime().orElse(old.lease().seconds()),
                    RegistrationQuery.merge(old.parameters(), query.parameters()),
                    old.links());
        });
    }

    /** Leaves a registration with no links and no lifetime, since a device keeps its handle. */
    public CompletableFuture<Long> remove(Identity peer) {
        return registry.inTurn(peer, 0, () -> store(require(peer), current(peer).key(), 0, List.of(), List.of()));
    }

    private Device require(Identity peer) throws Refusal {
        Device device = registry.find(peer).orElseThrow(ChannelRegistrar::gone);
        device.requireNotRevoked();
        rights.requireMaySendBare(device, peer);
        return device;
    }

    private SignedRegistration current(Identity owner) throws Refusal {
        return registrations
                .find(owner)
                .filter(registration -> registration.lease().seconds() > 0)
                .orElseThrow(ChannelRegistrar::gone);
    }

    private CompletableFuture<Long> store(
            Device device, DeviceKey key, long lifetime, List<Attribute> parameters, List<Link> links) throws Refusal {
        Instant now = clock.instant();
        LongFunction<SignedRegistration> withHandle = handle -> new SignedRegistration(
                handle, key, device.details(), new Lease(lifetime, now.toEpochMilli()), parameters, links);
        registrations.requireRoom(withHandle.apply(0));
        return registry.acceptUnsigned(
                Candidate.of(device), key, now, sql -> registrations.save(sql, key.identity(), withHandle));
    }

    private static Refusal gone() {
        return new Refusal(Reason.UNKNOWN_TOPIC, "there is no registration at this location; register again");
    }
}
