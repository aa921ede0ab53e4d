package dev.roost.app.sensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.app.client.GatewayAddress;
import dev.roost.app.client.Notices;
import dev.roost.app.client.Reply;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.SignedCommand;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;

/** The device's side of commands: it asks with its last receipt, checks the answer, and acts at most once. */
final class Inbox {
    private static final String INTERRUPTED = "the device stopped while carrying it out";

    private final Sensor sensor;
    private final SensorState state;
    private final Uplink uplink;
    private final Signer signer;
    private final Clock clock;
    private final Notices notices;

    Inbox(Sensor sensor, SensorState state, Uplink uplink, Signer signer, Clock clock, Notices notices) {
        this.sensor = sensor;
        this.state = state;
        this.uplink = uplink;
        this.signer = signer;
        this.clock = clock;
        this.notices = notices;
    }

    private record Request(Binding binding, String path, byte[] message) {}

    /** Asks until nothing waits. Returns false if it stopped at an answer that cannot be trusted. */
    boolean empty(Actuator actuator) throws InterruptedException {
        Attempts attempts = sensor.newAttempts();
        while (sensor.registered(attempts) instanceof Registration.Paired gateway) {
            Request request = request(gateway);
            Instant sent = clock.instant();
            Reply reply = sensor.insist(
                            Code.POST, request.path(), request.message(), attempts, "commands may still be waiting")
                    .reply();
            if (!(reply instanceof Reply.Answer answer) || Sensor.callsForRegistration(answer)) {
                sensor.forgetRegistration();
                attempts.retryPromptly("registering again after " + reply.describe());
                continue;
            }
            if (!answer.response().isSuccess()) {
                notices.say("Warning: the gateway refused the request for commands: " + answer.describe());
                return false;
            }
            sensor.acknowledge(request.binding().sequence(), false);
            if (answer.response().getPayloadSize() == 0) {
                return true;
            }
            SignedCommand command;
            try {
                command = SignedCommand.open(
                        answer.response().getPayload(),
                        gateway.gatewayKey(),
                        request.binding(),
                        state.receipt().number());
            } catch (Refusal refusal) {
                notices.say("Warning: ignored a command (" + refusal.getMessage() + ").");
                return false;
            }
            attempts = sensor.newAttempts();
            if (command.hasExpired(Duration.between(sent, clock.instant()).abs())) {
                state.note(new Receipt(command.number(), Receipt.Status.EXPIRED, ""));
                notices.say("Command " + command.number() + " expired on its way, and is not carried out.");
            } else if (!(command.instruction() instanceof Instruction.Handover handover)) {
                carryOut(command, actuator);
            } else if (acceptHandover(command, handover)) {
                var unused = actuator.carryOut(command);
                return leave(gateway, handover, actuator, attempts);
            }
        }
        return false;
    }

    private Request request(Registration.Paired gateway) {
        Binding binding = new Binding(sensor.identity(), Receipt.target(sensor.identity()), state.nextNumber());
        return new Request(
                binding,
                "/s/" + gateway.handle() + "/" + Receipt.SHORT_SEGMENT,
                signer.seal(binding, state.receipt().encode(), sensor.widthOf(binding.sequence())));
    }

    private void carryOut(SignedCommand command, Actuator actuator) {
        if (command.instruction() instanceof Instruction.Unknown) {
            fail(command, "the device does not know this command");
            return;
        }
        // If the power fails during the action, this is what the gateway hears, and the action is not repeated.
        fail(command, INTERRUPTED);
        actuator.carryOut(command)
                .ifPresentOrElse(
                        cause -> fail(command, cause),
                        () -> state.note(new Receipt(command.number(), Receipt.Status.DONE, "")));
    }

    private void fail(SignedCommand command, String cause) {
        ByteBuffer fitting = ByteBuffer.allocate(Receipt.TEXT_BYTES);
        UTF_8.newEncoder().encode(CharBuffer.wrap(cause), fitting, true);
        state.note(new Receipt(
                command.number(),
                Receipt.Status.FAILED,
                UTF_8.decode(fitting.flip()).toString()));
    }

    /** A device that left for an address that leads nowhere could not be called back. */
    private boolean acceptHandover(SignedCommand command, Instruction.Handover handover) {
        Optional<GatewayAddress> address;
        try {
            address = handover.address().map(GatewayAddress::parse);
        } catch (IllegalArgumentException e) {
            fail(command, "the device cannot use this address");
            return false;
        }
        if (address.filter(to -> to.dtls() != uplink.address().dtls()).isPresent()) {
            fail(command, "the new address needs the scheme of " + uplink.address());
            return false;
        }
        if (address.filter(to -> new InetSocketAddress(to.host(), to.port()).isUnresolved())
                .isPresent()) {
            fail(command, "the device cannot find the new gateway's host");
            return false;
        }
        state.handOver(command.number(), handover.gateway(), uplink.address(), address);
        return true;
    }

    /** The old gateway gets one chance to hear the receipt, and its answer no longer counts. */
    private boolean leave(Registration.Paired old, Instruction.Handover handover, Actuator actuator, Attempts attempts)
            throws InterruptedException {
        Request farewell = request(old);
        sensor.forgetRegistration();
        var unused = uplink.send(Code.POST, farewell.path(), List.of(), farewell.message(), attempts);
        uplink.moveTo(handover.address().map(GatewayAddress::parse).orElse(uplink.address()), handover.gateway());
        if (handover.address().isEmpty()) {
            return true;
        }
        return sensor.registered(sensor.newAttempts()) instanceof Registration.Paired && sensor.takeCommands(actuator);
    }
}
