package dev.roost.broker.coap;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import dev.roost.broker.SensorTopics;
import dev.roost.broker.plain.PlainTopics;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.broker.plain.TopicProperty;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkPage;
import dev.roost.directory.link.LinkQuery;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** {@code /ps}: lists, finds and creates topics. Sensors' topics come first. */
public final class CollectionResource implements Resource {
    /** How {@code /.well-known/core} shows it. */
    public static final Link LINK =
            new Link("/ps", List.of(new Attribute("rt", "core.ps core.ps.coll"), new Attribute("ct", "40")));

    private static final List<Attribute> CONFIGURATION = List.of(new Attribute("rt", "core.ps.conf"));
    private static final TopicProperties ANY = new TopicProperties(Map.of());

    private final SensorTopics sensors;
    private final PlainTopics plain;

    public CollectionResource(SensorTopics sensors, PlainTopics plain) {
        this.sensors = sensors;
        this.plain = plain;
    }

    private record Entry(String location, TopicProperties properties) {}

    @Override
    public boolean serves(List<String> path) {
        return path.size() == 1 && path.get(0).equals("ps");
    }

    @Override
    public int bodyLimit(Call call) {
        return Unsigned.bodyLimit(plain, call);
    }

    @Override
    public void handle(Call call) throws Refusal {
        switch (call.method()) {
            case GET -> list(call, ANY);
            case FETCH -> list(call, Unsigned.propertiesIn(call));
            case POST -> create(call);
            default -> call.respond(Answer.onlyMethods("GET, FETCH and POST"));
        }
    }

    private void create(Call call) throws Refusal {
        plain.rights().requireMayWritePlain(call.peerIdentity());
        if (!Unsigned.refusesProperties(call)) {
            call.respondWhen(
                    plain.create(Unsigned.propertiesIn(call), call.site().origin(), call.peerIdentity()),
                    topic -> Unsigned.showing(ResponseCode.CREATED, topic.properties())
                            .withLocation(topic.location()));
        }
    }

    private void list(Call call, TopicProperties filter) throws Refusal {
        if (!call.accepts(ContentFormat.LINK_FORMAT)) {
            call.respond(Answer.notAcceptable("link format (40)"));
            return;
        }
        LinkQuery query = LinkQuery.parse(call.query());
        boolean byType =
                query.criteria().stream().anyMatch(criterion -> criterion.key().equals("rt"));
        call.respondLater(() -> {
            LinkPage page = new LinkPage(query);
            for (Iterator<Entry> entries = entries().iterator(); entries.hasNext() && !page.isFull(); ) {
                Entry entry = entries.next();
                for (Link link : links(entry, byType)) {
                    if (query.matches(link) && entry.properties.includes(filter)) {
                        page.add(link);
                    }
                }
            }
            return Answer.content(ContentFormat.LINK_FORMAT, page.toBytes());
        });
    }

    /** The link to a topic's data shows only to a query that asks by type. */
    private static List<Link> links(Entry entry, boolean withData) {
        Link configuration = new Link(entry.location, CONFIGURATION);
        if (!withData) {
            return List.of(configuration);
        }
        Attribute type = new Attribute(
                "rt", entry.properties.text(TopicProperty.RESOURCE_TYPE).orElseThrow());
        return List.of(
                configuration,
                new Link(entry.properties.text(TopicProperty.DATA).orElseThrow(), List.of(type)));
    }

    private Iterable<Entry> entries() {
        return FluentIterable.from(sensors.all())
                .transformAndConcat(CollectionResource::entries)
                .append(Iterables.transform(plain.all(), topic -> new Entry(topic.location(), topic.properties())));
    }

    private static List<Entry> entries(SignedRegistration registration) {
        Identity identity = registration.identity();
        return registration.links().stream()
                .map(link -> new Entry("/ps/" + identity + link.target(), TopicProperties.ofSensor(identity, link)))
                .toList();
    }
}
