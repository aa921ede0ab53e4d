package dev.roost.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.directory.link.LinkQuery;
import dev.roost.directory.plain.Base;
import dev.roost.directory.plain.EndpointName;
import dev.roost.directory.plain.PlainRegistration;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.registry.Details;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Holds the indexed lookup against a scan that shares none of its matching, resolving or paging. */
class LookupPropertiesTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final String ORIGIN = "coap://gateway";
    private static final List<String> BASES =
            List.of("coap://a", "coap://ab:61616", ORIGIN, ORIGIN + ":1", ORIGIN + ".example");
    private static final List<String> PATHS = List.of("/t", "/temp", "/temp/in", "/rd/1", "/rd");
    private static final String LONG = "x".repeat(100);
    private static final List<String> VALUES = List.of(
            "temp",
            "temp",
            "temperature",
            "t",
            "temp light",
            "light  t",
            "",
            "core.rd-ep",
            "é",
            LONG + "1",
            LONG + "2");
    private static final List<String> NAMES = List.of("rt", "rt", "RT", "if", "title", "et");
    private static final List<DeviceKey> KEYS =
            IntStream.range(1, 6).mapToObj(LookupPropertiesTest::key).toList();

    /** What lookups should show of one registration. */
    private record Shown(Link endpoint, List<Link> resources, long expiresAt) {}

    private static final class World {
        final Directory directory = new Directory(Clock.fixed(Instant.ofEpochMilli(NOW), ZoneOffset.UTC));
        final NavigableMap<Long, Shown> model = new TreeMap<>();
        final Map<Long, Registration> current = new HashMap<>();
        final Random random;

        World(long seed) {
            random = new Random(seed);
        }

        <T> T any(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        List<Attribute> attributes() {
            List<Attribute> attributes = new ArrayList<>();
            for (int i = random.nextInt(3); i > 0; i--) {
                attributes.add(new Attribute(any(NAMES), random.nextInt(10) == 0 ? null : any(VALUES)));
            }
            return attributes;
        }

        void register(long handle) {
            long refreshedAt = NOW - any(List.of(0, 0, 0, 9_999, 10_000, 20_000));
            Lease lease = new Lease(10, refreshedAt);
            List<Attribute> parameters = attributes();
            parameters.add(new Attribute("fleet", "all"));
            boolean signed = random.nextInt(3) == 0;
            DeviceKey key = any(KEYS);
            Attribute pk = new Attribute("pk", Base64Url.encode(key.encoded()));
            String base = signed ? ORIGIN : any(BASES);
            String name = signed ? key.identity().toString() : "node" + random.nextInt(20);
            List<Link> sent = new ArrayList<>();
            List<Link> shown = new ArrayList<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                String path = any(PATHS);
                List<Attribute> given = attributes();
                List<Attribute> listed = new ArrayList<>(given);
                String target = base + path;
                if (signed) {
                    listed.addAll(List.of(new Attribute("ct", "110 112 18 0 50"), new Attribute("obs", null), pk));
                    target = ORIGIN + "/ps/data/" + name + path;
                } else if (random.nextInt(4) == 0) {
                    given.add(new Attribute("anchor", path));
                    listed.add(new Attribute("anchor", base + path));
                    path = target = any(BASES) + any(PATHS);
                }
                sent.add(new Link(path, given));
                shown.add(new Link(target, listed));
            }
            List<Attribute> endpoint = new ArrayList<>(List.of(new Attribute("ep", name)));
            String sector = signed ? "" : any(List.of("", "floor1", "floor2"));
            if (!sector.isEmpty()) {
                endpoint.add(new Attribute("d", sector));
            }
            endpoint.add(new Attribute("base", base));
            if (signed) {
                endpoint.addAll(List.of(pk, new Attribute("name", "hall")));
            }
            endpoint.addAll(parameters);
            Registration registration = signed
                    ? new SignedRegistration(handle, key, new Details("hall", null), lease, parameters, sent)
                    : new PlainRegistration(
                            handle,
                            new EndpointName(name, sector),
                            new Base(base, Base.Kind.GIVEN, null),
                            lease,
                            parameters,
                            sent,
                            Optional.empty());
            directory.put(registration);
            current.put(handle, registration);
            model.put(handle, new Shown(new Link(Handles.location(handle), endpoint), shown, refreshedAt + 10_000));
        }

        void change(int handles) {
            long handle = 1L + random.nextInt(handles);
            Shown old = model.get(handle);
            int step = random.nextInt(6);
            if (step == 0) {
                directory.remove(handle);
                model.remove(handle);
            } else if (step == 1 && old != null) {
                directory.refresh(current.get(handle), NOW);
                model.put(handle, new Shown(old.endpoint, old.resources, NOW + 10_000));
            } else {
                register(handle);
            }
        }

        /** Mostly something that is there, whole or cut short. */
        String filter() {
            if (model.isEmpty() || random.nextInt(5) == 0) {
                return any(List.of(
                        "fleet=all",
                        "fleet=a*",
                        "rt=core.rd-ep",
                        "rt=core*",
                        "rt=*",
                        "pk=*",
                        "obs",
                        "ct=18",
                        "no=1",
                        "rt=light"));
            }
            Shown shown = any(List.copyOf(model.values()));
            Link link = shown.resources.isEmpty() || random.nextBoolean() ? shown.endpoint : any(shown.resources);
            Attribute wanted = link.attributes().isEmpty() || random.nextInt(3) == 0
                    ? new Attribute(
                            "href", (link.target().startsWith("/") ? any(List.of("", ORIGIN)) : "") + link.target())
                    : any(link.attributes());
            String value = wanted.text();
            return wanted.name() + "="
                    + (random.nextBoolean() ? value : value.substring(0, random.nextInt(value.length() + 1)) + "*");
        }

        /** Returns how many links both found. */
        int compare() throws Refusal {
            List<String> filters = Stream.generate(this::filter)
                    .limit(any(List.of(0, 1, 1, 1, 2, 2, 3)))
                    .toList();
            Lookup.Kind kind = any(List.of(Lookup.Kind.values()));
            List<Link> expected = scan(kind, filters);
            List<String> query = new ArrayList<>(filters);
            if (random.nextInt(3) == 0) {
                int count = random.nextInt(5);
                int page = random.nextInt(3);
                query.addAll(List.of("count=" + count, "page=" + page));
                expected =
                        expected.stream().skip((long) page * count).limit(count).toList();
            }
            byte[] found = directory
                    .find(new Lookup(kind, LinkQuery.parse(query), ORIGIN, "lo"))
                    .document();
            assertThat(LinkParser.parse(found)).as("%s %s", kind, query).isEqualTo(expected);
            return expected.size();
        }

        List<Link> scan(Lookup.Kind kind, List<String> filters) {
            List<Link> found = new ArrayList<>();
            for (Shown shown : model.values()) {
                if (shown.expiresAt <= NOW) {
                    continue;
                }
                if (kind == Lookup.Kind.RESOURCES) {
                    shown.resources.stream()
                            .filter(link -> filters.stream()
                                    .allMatch(filter -> fits(filter, link) || fits(filter, shown.endpoint)))
                            .forEach(found::add);
                    continue;
                }
                List<Attribute> typed = new ArrayList<>(shown.endpoint.attributes());
                typed.add(new Attribute("rt", "core.rd-ep"));
                Link endpoint = new Link(shown.endpoint.target(), typed);
                if (filters.stream()
                        .allMatch(filter -> fits(filter, endpoint)
                                || shown.resources.stream().anyMatch(link -> fits(filter, link)))) {
                    found.add(endpoint);
                }
            }
            return found;
        }
    }

    private static boolean fits(String filter, Link link) {
        String[] parts = (filter.contains("=") ? filter : filter + "=*").split("=", 2);
        List<String> values = new ArrayList<>();
        if (parts[0].equals("href")) {
            values.add(link.target());
            if (link.target().startsWith("/") && parts[1].startsWith(ORIGIN + "/rd/")) {
                values.add(ORIGIN + link.target());
            }
        }
        for (Attribute attribute : link.attributes()) {
            if (attribute.name().equalsIgnoreCase(parts[0])) {
                values.add(attribute.text());
                if (List.of("rt", "RT", "if", "ct").contains(parts[0])) {
                    values.addAll(List.of(attribute.text().split(" +", -1)));
                }
            }
        }
        String wanted = parts[1];
        return values.stream()
                .anyMatch(value -> wanted.endsWith("*")
                        ? value.startsWith(wanted.substring(0, wanted.length() - 1))
                        : value.equals(wanted));
    }

    private static DeviceKey key(int number) {
        byte[] secret = new byte[32];
        secret[0] = (byte) number;
        try {
            return DeviceKey.parse(
                    new SigningKey(Curve.ED25519, secret).publicPoint().encode(), new byte[0]);
        } catch (Refusal e) {
            throw new AssertionError(e);
        }
    }

    @Property(seed = "9176", tries = 100, shrinking = ShrinkingMode.OFF)
    void theIndexFindsWhatAScanFindsAfterAnyChanges(@ForAll long seed) throws Refusal {
        World world = new World(seed);
        int found = 0;
        for (int round = 0; round < 100; round++) {
            world.change(30);
            found += world.compare();
        }
        assertThat(found).isPositive();
    }

    @Property(seed = "30", tries = 30, shrinking = ShrinkingMode.OFF)
    void aPostponedIndexRefusesLookupsAndThenHasAllThatChangedMeanwhile(@ForAll long seed) throws Refusal {
        World world = new World(seed);
        world.directory.postponeIndex();
        for (long handle = 1; handle <= 30; handle++) {
            world.register(handle);
        }
        assertThatThrownBy(world::compare).hasMessageContaining("overloaded");

        while (world.directory.indexNext(2)) {
            world.change(40);
            world.change(40);
        }

        int found = 0;
        for (int round = 0; round < 50; round++) {
            found += world.compare();
        }
        assertThat(found).isPositive();
        world.model.keySet().forEach(world.directory::remove);
        assertThat(world.directory.all()).isEmpty();
    }

    @Property(seed = "4096", tries = 1, shrinking = ShrinkingMode.OFF)
    void theIndexFindsWhatAScanFindsWhenFiltersAreTooBroadToCollect(@ForAll long seed) throws Refusal {
        World world = new World(seed);
        for (long handle = 1; handle <= 6000; handle++) {
            world.register(handle);
        }
        int largest = 0;
        for (int round = 0; round < 120; round++) {
            world.change(6000);
            largest = Math.max(largest, world.compare());
        }
        assertThat(world.model).hasSizeGreaterThan(4096);
        assertThat(largest).isGreaterThan(4096);
    }
}
