package dev.roost.app.demo;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.GatewayAddress;
import dev.roost.app.client.Reply;
import dev.roost.app.device.AdminClient;
import dev.roost.app.sensor.Delivery;
import dev.roost.app.sensor.EnvelopeKind;
import dev.roost.app.sensor.Measurement;
import dev.roost.app.sensor.Pause;
import dev.roost.app.sensor.Registration;
import dev.roost.app.sensor.Sensor;
import dev.roost.app.sensor.SensorState;
import dev.roost.app.sensor.SensorTopic;
import dev.roost.app.sensor.Signer;
import dev.roost.app.watch.Conditions;
import dev.roost.app.watch.ReadingLines;
import dev.roost.app.watch.Watcher;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.SenmlRecord;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.TopicPaths;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;

/** The demo's steps. Each prints what the gateway answered, and fails if that is not what the protocol promises. */
final class Demo implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final List<Role> ROLES = List.of(
            new Role("kitchen", Curve.ED25519, EnvelopeKind.COSE, new SensorTopic("/temp", "temperature"), "Cel", 21.5),
            new Role("cellar", Curve.P256, EnvelopeKind.COSE, new SensorTopic("/humidity", "humidity"), "%RH", 64),
            new Role("office", Curve.ED25519, EnvelopeKind.JWS, new SensorTopic("/co2", "co2"), "ppm", 612));

    private record Role(String name, Curve curve, EnvelopeKind envelope, SensorTopic topic, String unit, double value) {
        List<Measurement> measuring(double number) {
            return List.of(Measurement.of(topic.path().substring(1), number, unit));
        }
    }

    private record Actor(Role role, Sensor sensor) {
        String target() {
            return TopicPaths.target(sensor.identity(), role.topic().path());
        }
    }

    private final AdminClient operator;
    private final Path folder;
    private final Consumer<String> out;
    private final CoapConnection application;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Subscriber subscriber = new Subscriber();

    Demo(GatewayAddress gateway, AdminClient operator, Path folder, Consumer<String> out) {
        this.operator = operator;
        this.folder = folder;
        this.out = out;
        application = connect(gateway);
    }

    void run() throws InterruptedException {
        out.accept("A gateway is listening on " + application.address() + ".");
        heading("1. Enrollment: a sensor's identity is the hash of its key, and an operator must authorize it.");
        List<Actor> actors = new ArrayList<>();
        for (Role role : ROLES) {
            actors.add(enroll(role));
        }

        heading("2. Discovery: an application asks the directory for /rd-lookup/res?pk=*");
        discover(actors);

        heading("3. Readings: it subscribes, and checks each signature and number itself.");
        Watcher watcher = new Watcher(
                new Watcher.Context(
                        application,
                        Verifier.create(),
                        new Conditions(),
                        Duration.ofMillis(250),
                        Clock.systemUTC(),
                        subscriber),
                actors.stream().map(actor -> actor.sensor().identity()).toList());
        for (Actor actor : actors) {
            publish(actor, actor.role().value(), watcher);
        }
        Actor victim = actors.get(0);
        byte[] recording = get(victim.target(), List.of(), ContentFormat.COSE_SIGN1);
        long last = publish(victim, victim.role().value() + 0.25, watcher);

        heading("4. Attacks on the " + victim.role().name()
                + "'s topic: a reading signed with another key, and a recording of its first one.");
        byte[] forgery = new Signer(SigningKey.generate(victim.role().curve()), EnvelopeKind.COSE)
                .reading(
                        new Binding(victim.sensor().identity(), victim.target(), last + 1),
                        victim.role().measuring(99),
                        Instant.now(),
                        Long.BYTES);
        attack("forged", victim, forgery, Reason.BAD_SIGNATURE);
        attack("replayed", victim, recording, Reason.REPLAY);
        List<String> stored = new ArrayList<>();
        operator.history(
                victim.sensor().identity(),
                item -> stored.add(item.at("/records/0/v").asText()));
        expect(stored.size() == 2, "just the two true readings in the history", stored);
        line("history", String.join(", ", stored));

        heading("To run a gateway of your own: ./roost serve");
    }

    private Actor enroll(Role role) throws InterruptedException {
        SensorState state = SensorState.open(folder.resolve(role.name()), role.curve());
        closers.push(state::close);
        Identity identity = state.key().identity();
        List<String> states = new ArrayList<>();
        // The operator acts while the refused sensor waits to try again.
        Pause operatorsTurn = time -> {
            if (states.isEmpty()) {
                states.add(stateOf(identity));
                states.add(operator.add(identity, Optional.of(role.name()), Optional.empty())
                        .path("state")
                        .asText());
            } else {
                Pause.SLEEP.take(time);
            }
        };
        Sensor sensor = new Sensor(
                state,
                connect(application.address()),
                new Sensor.Settings(
                        role.envelope(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.of(PATIENCE),
                        Clock.systemUTC(),
                        operatorsTurn),
                List.of(role.topic()),
                notice -> {});
        Registration registration = sensor.register();
        states.add(stateOf(identity));
        expect(registration instanceof Registration.Paired, "an answer signed by the gateway", registration);
        expect(states.equals(List.of("pending", "authorized", "active")), "pending, authorized, active", states);
        line(
                role.name(),
                identity + "  " + String.join(" -> ", states) + "  (" + role.curve() + ", "
                        + role.envelope().name() + ")");
        return new Actor(role, sensor);
    }

    private String stateOf(Identity identity) throws InterruptedException {
        return operator.show(identity).path("state").asText();
    }

    private void discover(List<Actor> actors) {
        List<Link> links;
        try {
            links = LinkParser.parse(get("/rd-lookup/res", List.of("pk=*"), ContentFormat.LINK_FORMAT));
        } catch (Refusal refusal) {
            throw new CommandFailure("the demo cannot read the directory's answer: " + refusal.getMessage(), refusal);
        }
        List<String> targets = links.stream().map(Link::target).toList();
        expect(
                targets.equals(actors.stream()
                        .map(actor -> application.address() + actor.target())
                        .toList()),
                "one topic of each sensor",
                targets);
        links.forEach(link -> out.accept(
                "   " + link.target() + "  rt=" + link.attribute("rt").orElse("")));
    }

    private long publish(Actor actor, double value, Watcher watcher) throws InterruptedException {
        Role role = actor.role();
        Delivery delivery = actor.sensor().publish(role.topic().path(), role.measuring(value));
        expect(delivery instanceof Delivery.Stored, "the reading to be stored", delivery);
        VerifiedReading reading = subscriber.next(watcher);
        SenmlRecord record = reading.records().get(0);
        expect(
                reading.topic().target().equals(actor.target())
                        && record.value().equals(OptionalDouble.of(value)),
                "the value " + value,
                record);
        line(role.name(), "verified #" + reading.sequence() + "  " + ReadingLines.value(record));
        return reading.sequence();
    }

    private void attack(String kind, Actor victim, byte[] message, Reason expected) throws InterruptedException {
        Request request = application.request(Code.PUT, victim.target(), List.of());
        request.setPayload(message).getOptions().setContentFormat(ContentFormat.COSE_SIGN1);
        Reply reply = application.exchange(request, PATIENCE);
        expect(
                reply instanceof Reply.Answer answer && answer.isRefusedAs(expected),
                "the refusal " + expected,
                reply.describe());
        line(kind, "refused: " + reply.describe());
    }

    private byte[] get(String path, List<String> query, int accept) {
        Request request = application.request(Code.GET, path, query);
        request.getOptions().setAccept(accept);
        Reply reply = application.read(request).join();
        if (reply instanceof Reply.Answer answer && answer.response().isSuccess()) {
            return answer.response().getPayload();
        }
        throw new CommandFailure("the demo cannot read " + path + ": " + reply.describe());
    }

    private CoapConnection connect(GatewayAddress gateway) {
        CoapConnection connection = new CoapConnection(gateway, CoapConnection.ACK_TIMEOUT);
        closers.push(connection::close);
        return connection;
    }

    private void heading(String text) {
        out.accept("");
        out.accept(text);
    }

    private void line(String label, String text) {
        out.accept("   %-9s %s".formatted(label, text));
    }

    static void expect(boolean met, String expected, Object actual) {
        if (!met) {
            throw new CommandFailure("the demo expected " + expected + ", but got " + actual);
        }
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
