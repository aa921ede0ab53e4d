package dev.roost.app.sensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.Reply;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkWriter;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.RegistrationAnswer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Response;

/** Registers a sensor, for as long as it takes, and judges the gateway's answer. */
final class Registrar {
    private static final int MAX_LINKS = 64;
    private static final Pattern LOCATION = Pattern.compile("rd/([0-9A-Za-z]+)");

    private final SensorState state;
    private final Uplink uplink;
    private final Signer signer;
    private final Sensor.Settings settings;

    Registrar(SensorState state, Uplink uplink, Signer signer, Sensor.Settings settings) {
        this.state = state;
        this.uplink = uplink;
        this.signer = signer;
        this.settings = settings;
    }

    Registration register(List<SensorTopic> topics, Attempts attempts) throws InterruptedException {
        byte[] links = links(topics);
        Identity identity = state.key().identity();
        Optional<byte[]> echo = Optional.empty();
        while (true) {
            List<String> query = new ArrayList<>();
            settings.lifetime().ifPresent(lifetime -> query.add("lt=" + lifetime.toSeconds()));
            echo.ifPresent(value -> query.add("roost-echo=" + Base64Url.encode(value)));
            Binding binding = new Binding(
                    identity, query.isEmpty() ? "/rd" : "/rd?" + String.join("&", query), state.nextNumber());
            byte[] message = signer.registration(binding, links);

            Instant sent = settings.clock().instant();
            Reply reply =
                    uplink.send(Code.POST, "/rd", query, message, attempts).reply();
            boolean metChallenge = echo.isPresent();
            echo = Optional.empty();
            if (!(reply instanceof Reply.Answer answer) || Sensor.isPassing(answer)) {
                attempts.waitOut(reply);
            } else if (answer.response().isSuccess()) {
                state.remember(topics);
                return judge(answer, binding, sent);
            } else if (answer.echo().isPresent()) {
                echo = Optional.of(answer.echo().get().getValue());
                if (metChallenge) {
                    attempts.backOff("the gateway repeats its challenge");
                }
            } else if (Sensor.callsForRegistration(answer)) {
                attempts.backOff(explain(answer, identity));
            } else {
                throw new CommandFailure("the gateway refused the registration: " + answer.describe());
            }
        }
    }

    private byte[] links(List<SensorTopic> topics) {
        if (topics.isEmpty() || topics.size() > MAX_LINKS) {
            throw new CommandFailure("a sensor has 1 to 64 topics, not " + topics.size()
                    + "; name them with 'roost sensor register TOPIC...'");
        }
        List<Link> links = new ArrayList<>();
        for (SensorTopic topic : topics) {
            List<Attribute> attributes = new ArrayList<>();
            if (!topic.type().isEmpty()) {
                attributes.add(new Attribute("rt", topic.type()));
            }
            if (links.isEmpty()) {
                attributes.add(new Attribute(
                        "pk", Base64Url.encode(state.key().publicPoint().encode())));
            }
            links.add(new Link(topic.path(), attributes));
        }
        return LinkWriter.write(links).getBytes(UTF_8);
    }

    private static String explain(Reply.Answer refusal, Identity identity) {
        if (refusal.isRefusedAs(Reason.NOT_AUTHORIZED)) {
            return "this sensor is pending until an operator runs 'roost device add " + identity + "'";
        }
        String refused = "the gateway refused the registration (" + refusal.describe() + ")";
        // The refusal is not signed, so the counter must not jump to a number that it names.
        return refusal.isRefusedAs(Reason.REPLAY)
                ? refused + "; a state folder that was copied or restored is behind, and needs replacing by a new one"
                : refused;
    }

    private Registration judge(Reply.Answer success, Binding request, Instant sent) {
        Response response = success.response();
        long sequence = request.sequence();
        Matcher location = LOCATION.matcher(response.getOptions().getLocationPathString());
        if (!location.matches()) {
            return new Registration.Unverified(sequence, "it has no location under /rd");
        }
        RegistrationAnswer answer;
        try {
            answer = RegistrationAnswer.open(
                    response.getPayload(), new Binding(request.identity(), "/" + location.group(), sequence));
        } catch (Refusal refusal) {
            return new Registration.Unverified(sequence, refusal.explanation());
        }
        Identity signedBy = answer.gatewayIdentity();
        Identity trusted = state.trusted(settings.gatewayIdentity()).orElse(signedBy);
        if (!signedBy.equals(trusted)) {
            return new Registration.Unverified(
                    sequence, "it is signed by " + signedBy + ", but this sensor trusts " + trusted);
        }
        state.pin(signedBy);
        return new Registration.Paired(
                sequence,
                Uplink.announcesCommands(success),
                answer.gatewayKey(),
                location.group(1),
                clockOffset(answer.time(), sent));
    }

    /** The gateway gives whole seconds, so a clock that agrees with it is the more exact of the two. */
    private Duration clockOffset(Instant gatewayTime, Instant sent) {
        Instant now = settings.clock().instant();
        boolean agrees = !gatewayTime.isAfter(now) && gatewayTime.plusSeconds(1).isAfter(sent);
        return agrees ? Duration.ZERO : Duration.between(now, gatewayTime);
    }
}
