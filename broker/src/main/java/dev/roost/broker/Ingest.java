package dev.roost.broker;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.broker.log.ReadingLog;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Outdated;
import dev.roost.store.Timing;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Outcome;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.EnvelopeFormats;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;

/** The path of a reading: form, revocation, topic, the verifier, one commit with the counter, and only then anyone else. */
public final class Ingest {

    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final ReadingLog log;
    private final Verifier verifier;
    private final BareReadings bare;
    private final Timing verifying = new Timing();
    private final LongAdder stored = new LongAdder();

    /** What became of a reading that was not refused. */
    public enum Result {
        FIRST_OF_TOPIC,
        STORED,
        REPEAT
    }

    /** A reading as it came. */
    public record Incoming(byte[] bytes, int contentFormat, Optional<Channel> channel, boolean trustedSender) {
        /** Whether only its channel vouches for it. */
        public boolean isBare() {
            return channel.isPresent() && EnvelopeFormats.isBare(bytes, contentFormat);
        }

        /** Size, format and form are judged before anything else, so a fault in them outranks this refusal. */
        public Refusal orWorse(Refusal refusal) {
            try {
                if (!isBare()) {
                    Envelope.parse(bytes, contentFormat);
                }
                return refusal;
            } catch (Refusal worse) {
                return worse;
            }
        }
    }

    public Ingest(
            DeviceRegistry registry,
            SignedRegistrations registrations,
            ReadingLog log,
            Verifier verifier,
            BareReadings bare) {
        this.bare = bare;
        this.registry = registry;
        this.registrations = registrations;
        this.log = log;
        this.verifier = verifier;
        log.onReading(reading -> registrations.refresh(reading.identity(), reading.receivedAt()));
    }

    /** Adds a listener for readings that are on disk. It gets each device's in order, and must be quick. */
    public void onReading(Consumer<StoredReading> listener) {
        log.onReading(listener);
    }

    /** The verifier's work on the readings that it passed. */
    public Timing verifying() {
        return verifying;
    }

    /** How many readings have been stored since the start. */
    public long stored() {
        return stored.sum();
    }

    public CompletableFuture<Result> onLongPath(Identity identity, String path, Incoming message) {
        return take(identity, message, registration -> registration.topic(path));
    }

    public Optional<Identity> ownerOf(long handle) {
        return registrations.ownerOf(handle);
    }

    /** The link's index counts in the registration that is current when the reading's turn comes. */
    public CompletableFuture<Result> onShortPath(Identity identity, int index, Incoming message) {
        return take(
                identity,
                message,
                registration -> index >= 0 && index < registration.links().size()
                        ? Optional.of(registration.links().get(index).target())
                        : Optional.empty());
    }

    private CompletableFuture<Result> take(
            Identity identity, Incoming message, Function<SignedRegistration, Optional<String>> pathIn) {
        return registry.inTurn(identity, message.bytes().length, message.trustedSender(), () -> {
            Device device;
            SignedRegistration registration;
            String path;
            try {
                device = registry.find(identity).orElseThrow(Ingest::notRegistered);
                device.requireNotRevoked();
                registration = registrations.find(identity).orElseThrow(Ingest::notRegistered);
                path = pathIn.apply(registration)
                        .orElseThrow(
                                () -> new Refusal(Reason.UNKNOWN_TOPIC, "the device has not registered this topic"));
                if (!message.isBare()) {
                    registry.requireInStep(device);
                }
            } catch (Refusal refusal) {
                throw message.orWorse(refusal);
            }
            if (message.isBare()) {
                return store(bare.judge(device, path, message.channel().orElseThrow(), message), Counter.START);
            }
            Topic topic = Topic.of(registration.key(), path);
            long started = System.nanoTime();
            Outcome outcome = verifier.verify(
                    registration.links().size() == 1 ? topic.asOnlyTopic() : topic,
                    message.bytes(),
                    message.contentFormat(),
                    device.counter());
            verifying.add(System.nanoTime() - started);
            return outcome instanceof VerifiedReading reading ? store(reading) : completedFuture(Result.REPEAT);
        });
    }

    /** Only the verifier can make the argument, so nothing unchecked can be stored or announced as signed. */
    private CompletableFuture<Result> store(VerifiedReading verified) {
        Topic topic = verified.topic();
        return store(
                StoredReading.signed(
                        topic.key().identity(),
                        topic.path(),
                        verified.sequence(),
                        verified.receivedAt(),
                        verified.contentFormat(),
                        verified.envelope()),
                verified.counter());
    }

    private CompletableFuture<Result> store(StoredReading reading, Counter counter) {
        return Outdated.ifEmpty(log.append(new ReadingLog.Entry(reading, counter))
                .thenApply(appended -> {
                    if (appended == ReadingLog.Appended.BEHIND) {
                        return Optional.empty();
                    }
                    stored.increment();
                    return Optional.of(
                            appended == ReadingLog.Appended.FIRST_OF_TOPIC ? Result.FIRST_OF_TOPIC : Result.STORED);
                }));
    }

    private static Refusal notRegistered() {
        return new Refusal(Reason.UNKNOWN_TOPIC, "no device with this identity has registered");
    }
}
