package dev.roost.directory.signed;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.directory.Challenges;
import dev.roost.directory.Handles;
import dev.roost.directory.Lease;
import dev.roost.registry.Candidate;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Kit;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.Window;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Judges signed registrations: form, signature, admission, number and challenge, in that order. */
public final class Registrar {
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final Function<Curve, SigningKey> answeringKey;
    private final Policy policy;
    private final Challenges challenges;
    private final Clock clock;

    /** What the operator has chosen. */
    public record Policy(boolean challengeAll, boolean weakCurvesAllowed) {}

    /** How a registration that is not refused ends. */
    public sealed interface Verdict {}

    /** The device is registered, and gets the gateway's signed answer. */
    public record Registered(long handle, byte[] signedAnswer, boolean repeat) implements Verdict {}

    /** The device must register again with this value, to show that it is no recording. */
    public record Challenged(byte[] echo) implements Verdict {}

    public Registrar(
            DeviceRegistry registry,
            SignedRegistrations registrations,
            Function<Curve, SigningKey> answeringKey,
            Policy policy,
            Challenges challenges,
            Clock clock) {
        this.registry = registry;
        this.registrations = registrations;
        this.answeringKey = answeringKey;
        this.policy = policy;
        this.challenges = challenges;
        this.clock = clock;
    }

    /**
     * Takes a registration into its device's line at once, and completes when the outcome is on disk.
     *
     * @param named hears first which device the message claims to be from
     */
    public CompletableFuture<Verdict> register(
            String target,
            List<String> query,
            byte[] message,
            int contentFormat,
            InetSocketAddress from,
            boolean trustedSender,
            Consumer<Identity> named)
            throws Refusal {
        SignedRequest request = SignedRequest.parse(target, query, message, contentFormat);
        named.accept(request.identity());
        return registry.inTurn(request.identity(), request.weight(), trustedSender, () -> judge(request, from));
    }

    private CompletableFuture<Verdict> judge(SignedRequest request, InetSocketAddress from) throws Refusal {
        DeviceKey proven = request.prove(policy.weakCurvesAllowed());
        // The object that is already held, so that a device that registers again is not in memory twice.
        DeviceKey key = registry.find(proven.identity()).map(Device::key).orElse(proven);
        Set<DeviceKey> kitMembers = request.document().kitMembers(key);
        Optional<Identity> kit = kitMembers.isEmpty() ? Optional.empty() : Optional.of(Kit.identityOf(kitMembers));
        Optional<Candidate> admitted = registry.admit(key, kit);
        if (admitted.isEmpty()) {
            return registry.turnAway(key, kit, from);
        }
        Counter last = admitted.get().device().counter();
        Optional<SignedRegistration> current = registrations.find(key.identity());
        if (current.isPresent() && request.counter().equals(last)) {
            return completedFuture(answer(request, key, current.get().handle(), true));
        }
        if (request.sequence() <= last.sequence()) {
            throw Window.replay(last.sequence());
        }
        String subject = key.identity().toString();
        if ((policy.challengeAll() || registry.mustProveFreshness(admitted.get().device()))
                && !challenges.isMet(subject, request.echo())) {
            return completedFuture(new Challenged(challenges.issue(subject)));
        }
        return store(request, admitted.get(), key, kitMembers);
    }

    private CompletableFuture<Verdict> store(
            SignedRequest request, Candidate candidate, DeviceKey key, Set<DeviceKey> kitMembers) throws Refusal {
        Instant now = clock.instant();
        LongFunction<SignedRegistration> withHandle = handle -> new SignedRegistration(
                handle,
                key,
                candidate.device().details(),
                new Lease(request.lifetime(), now.toEpochMilli()),
                request.parameters(),
                request.document().links());
        registrations.requireRoom(withHandle.apply(0));
        return registry.accept(candidate, key, request.counter(), now, sql -> {
                    registry.kits().noteMembers(sql, kitMembers);
                    return registrations.save(sql, key.identity(), withHandle);
                })
                .thenApplyAsync(
                        saved -> {
                            long handle = saved.orElseGet(() -> registrations.storedHandle(key.identity()));
                            if (saved.isEmpty()) {
                                registrations.put(withHandle.apply(handle), false);
                            }
                            return answer(request, key, handle, saved.isEmpty());
                        },
                        registry.workers());
    }

    private Verdict answer(SignedRequest request, DeviceKey key, long handle, boolean repeat) {
        String location = Handles.location(handle);
        SigningKey gatewayKey = answeringKey.apply(Curve.named(key.curve()).orElseThrow());
        Binding binding = new Binding(key.identity(), location, request.sequence());
        return new Registered(
                handle,
                RegistrationAnswer.seal(gatewayKey, request.isFullySpecified(), binding, clock.instant()),
                repeat);
    }
}
