package dev.roost.app.sensor;

import com.google.common.base.Preconditions;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.Notices;
import dev.roost.app.client.Reply;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.jspecify.annotations.Nullable;

/**
 * Publishes readings, one confirmable message at a time, and registers whenever it has to. It keeps no acknowledged
 * number on disk, so it registers first after every start. For one thread.
 */
public final class Sensor implements AutoCloseable {
    private static final int ONE_BYTE_REACH = 255;

    /**
     * How a sensor behaves.
     *
     * @param gatewayIdentity the gateway to trust, in place of the pinned one or the first one seen
     * @param timeout how long to keep trying one message; absent for ever
     */
    public record Settings(
            EnvelopeKind envelope,
            Optional<Identity> gatewayIdentity,
            Optional<Duration> lifetime,
            Optional<Duration> timeout,
            Clock clock,
            Pause pause) {}

    private final SensorState state;
    private final Uplink uplink;
    private final Settings settings;
    private final List<SensorTopic> topics;
    private final Notices notices;
    private final Signer signer;
    private final Registrar registrar;
    private final Inbox inbox;
    private @Nullable Registration registration;
    private long acknowledged;
    private boolean commandsWait;

    /** The listener hears, in a line each, what the sensor is waiting for. */
    public Sensor(
            SensorState state,
            CoapConnection connection,
            Settings settings,
            List<SensorTopic> topics,
            Consumer<String> listener) {
        this.state = state;
        this.settings = settings;
        this.topics = List.copyOf(topics);
        notices = new Notices(listener);
        signer = new Signer(state.key(), settings.envelope());
        uplink = new Uplink(connection, settings.envelope(), notices);
        registrar = new Registrar(state, uplink, signer, settings);
        inbox = new Inbox(this, state, uplink, signer, settings.clock(), notices);
    }

    public Identity identity() {
        return state.key().identity();
    }

    public Registration register() throws InterruptedException {
        return register(newAttempts());
    }

    private Registration register(Attempts attempts) throws InterruptedException {
        Registration accepted = registrar.register(topics, attempts);
        registration = accepted;
        acknowledged = accepted.sequence();
        commandsWait = accepted.commandsWait();
        return accepted;
    }

    /** Returns once the reading is stored or must be dropped. Throws CommandFailure when the timeout has passed. */
    public Delivery publish(String path, List<Measurement> measurements) throws InterruptedException {
        int index = topics.stream().map(SensorTopic::path).toList().indexOf(path);
        Preconditions.checkArgument(index >= 0, "%s is not one of this sensor's topics", path);
        String target = TopicPaths.target(identity(), path);
        Attempts attempts = newAttempts();
        Registration current = registered(attempts);
        Instant measured = settings.clock().instant();
        boolean bare = settings.envelope() == EnvelopeKind.NONE;
        while (true) {
            long number = bare ? acknowledged : state.nextNumber();
            Duration offset = current instanceof Registration.Paired paired ? paired.clockOffset() : Duration.ZERO;
            Instant time = measured.plus(offset).truncatedTo(ChronoUnit.MILLIS);
            byte[] message = bare
                    ? Packs.cbor(measurements, time)
                    : signer.reading(new Binding(identity(), target, number), measurements, time, widthOf(number));
            Uplink.Verdict verdict = insist(
                    Code.PUT,
                    current instanceof Registration.Paired paired ? "/s/" + paired.handle() + "/" + index : target,
                    message,
                    attempts,
                    "the reading may or may not have been stored");
            Reply reply = verdict.reply();
            if (reply instanceof Reply.Answer answer) {
                if (answer.response().isSuccess()) {
                    acknowledge(number, current instanceof Registration.Paired && Uplink.announcesCommands(answer));
                    return bare ? new Delivery.StoredBare() : new Delivery.Stored(number);
                }
                if (bare && answer.isRefusedAs(Reason.SIGNATURE_REQUIRED)) {
                    return new Delivery.Dropped(answer.describe());
                }
                if (answer.isRefusedAs(Reason.STALE) || !callsForRegistration(answer)) {
                    // A wrong clock makes every reading stale, and a registration sets it.
                    registration = answer.isRefusedAs(Reason.STALE) ? null : current;
                    return new Delivery.Dropped(answer.describe());
                }
                // A gateway checks revocation before it looks for a repeat, so this says nothing of an earlier copy.
                if (answer.code() == ResponseCode.FORBIDDEN && verdict.sentBefore()) {
                    registration = null;
                    return new Delivery.Dropped(
                            answer.describe() + " (an earlier copy, whose answer was lost, may have been stored)");
                }
            }
            registration = null;
            attempts.retryPromptly("registering again after " + reply.describe());
            current = registered(attempts);
        }
    }

    /**
     * Takes the commands that the last answer announced, if any, in order. Returns false if it stopped at an answer
     * that cannot be trusted.
     */
    public boolean takeCommands(Actuator actuator) throws InterruptedException {
        boolean announced = commandsWait;
        commandsWait = false;
        return !announced || inbox.empty(actuator);
    }

    /** The same for a device that has nothing to publish. A registration, where one is due, does the asking. */
    public boolean askForCommands(Actuator actuator) throws InterruptedException {
        if (registration instanceof Registration.Paired) {
            commandsWait = true;
            return takeCommands(actuator);
        }
        forgetRegistration();
        return registered(newAttempts()) instanceof Registration.Paired && takeCommands(actuator);
    }

    Attempts newAttempts() {
        return new Attempts(settings, notices);
    }

    int widthOf(long number) {
        return number - acknowledged <= ONE_BYTE_REACH ? 1 : Signer.bytesOf(number);
    }

    void acknowledge(long number, boolean commandsAnnounced) {
        acknowledged = number;
        commandsWait = commandsAnnounced;
        notices.clear();
    }

    void forgetRegistration() {
        registration = null;
    }

    Registration registered(Attempts attempts) throws InterruptedException {
        if (registration != null) {
            return registration;
        }
        Registration fresh = register(attempts);
        if (fresh instanceof Registration.Unverified unverified) {
            notices.say("Warning: the gateway's answer is not trusted: " + unverified.cause()
                    + ". Readings take the long path and this machine's time, and no command is taken.");
        }
        return fresh;
    }

    /** A message that may or may not have arrived leaves the last acknowledged number unknown. */
    Uplink.Verdict insist(Code method, String path, byte[] message, Attempts attempts, String doubt)
            throws InterruptedException {
        try {
            return uplink.insist(method, path, message, attempts, doubt);
        } catch (CommandFailure gaveUp) {
            forgetRegistration();
            throw gaveUp;
        }
    }

    /** Closes the connection to a gateway that it was handed over to. The one that it was given stays open. */
    @Override
    public void close() {
        uplink.close();
    }

    /** The gateway is in trouble or has lost a block, and has no objection to the message. */
    static boolean isPassing(Reply.Answer answer) {
        return answer.code().isServerError()
                || answer.code() == ResponseCode.REQUEST_ENTITY_INCOMPLETE
                || answer.code() == ResponseCode.TOO_MANY_REQUESTS;
    }

    static boolean callsForRegistration(Reply.Answer answer) {
        return switch (answer.code()) {
            case UNAUTHORIZED, FORBIDDEN, NOT_FOUND -> true;
            default -> false;
        };
    }
}
