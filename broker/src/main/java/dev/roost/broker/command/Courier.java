package dev.roost.broker.command;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.broker.Ingest;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.SignedCommand;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.Window;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Judges a device's request for its next command in the order of a reading, and signs the command that it gets. */
public final class Courier {
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final Mailboxes mailboxes;
    private final Function<Curve, SigningKey> answeringKey;
    private final Policy policy;
    private final Clock clock;

    /** What the operator has chosen. */
    public record Policy(Window window, boolean weakCurvesAllowed) {}

    public Courier(
            DeviceRegistry registry,
            SignedRegistrations registrations,
            Mailboxes mailboxes,
            Function<Curve, SigningKey> answeringKey,
            Policy policy,
            Clock clock) {
        this.registry = registry;
        this.registrations = registrations;
        this.mailboxes = mailboxes;
        this.answeringKey = answeringKey;
        this.policy = policy;
        this.clock = clock;
    }

    public Optional<Identity> ownerOf(long handle) {
        return registrations.ownerOf(handle);
    }

    /** Completes, once the receipt and the delivery are on disk, with the signed command, or empty if none waits. */
    public CompletableFuture<Optional<byte[]>> ask(Identity identity, Ingest.Incoming message, Runnable onRepeat) {
        return registry.inTurn(
                identity, message.bytes().length, message.trustedSender(), () -> judge(identity, message, onRepeat));
    }

    private CompletableFuture<Optional<byte[]>> judge(Identity identity, Ingest.Incoming message, Runnable onRepeat)
            throws Refusal {
        Envelope envelope = Envelope.parse(message.bytes(), message.contentFormat());
        if (envelope instanceof JssEnvelope) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "JSS carries only readings; ask with COSE or JWS");
        }
        Device device = registry.find(identity).orElseThrow(Courier::notRegistered);
        device.requireNotRevoked();
        SignedRegistration registration = registrations.find(identity).orElseThrow(Courier::notRegistered);
        registry.requireInStep(device);
        PublicPoint key = PublicPoint.decode(registration.key().encoded());
        envelope.requireFit(key.curve(), policy.weakCurvesAllowed());

        String target = Receipt.target(identity);
        Counter last = device.counter();
        long sequence = policy.window().expand(envelope.number(), last.sequence());
        Counter counter = Counter.of(sequence, envelope.fingerprint(target));
        CompletableFuture<Optional<StoredCommand>> next;
        if (sequence != last.sequence()) {
            envelope.requireSignedBy(key, identity, target, sequence);
            next = mailboxes.exchange(device, registration, counter, Receipt.decode(envelope.payload()));
        } else if (counter.equals(last) && envelope.isSignedBy(key, identity, target, sequence)) {
            onRepeat.run();
            next = completedFuture(mailboxes.lastDelivered(identity));
        } else {
            throw Window.replay(sequence);
        }
        SigningKey gatewayKey = answeringKey.apply(key.curve());
        return next.thenApplyAsync(
                found -> found.map(command -> new SignedCommand(
                                command.number(), sequence, clock.instant(), command.expiresAt(), command.instruction())
                        .seal(gatewayKey, isFullySpecified(envelope), identity)),
                registry.workers());
    }

    private static boolean isFullySpecified(Envelope envelope) {
        return envelope instanceof CoseEnvelope cose
                && (cose.sign1().hasAlgorithm(Curve.ED25519.fullySpecifiedAlgorithm())
                        || cose.sign1().hasAlgorithm(Curve.P256.fullySpecifiedAlgorithm()));
    }

    private static Refusal notRegistered() {
        return new Refusal(Reason.UNKNOWN_TOPIC, "no device with this identity has registered");
    }
}
