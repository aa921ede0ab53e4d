package dev.roost.broker.plain;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import dev.roost.broker.sql.PlainTopicTable;
import dev.roost.directory.Quota;
import dev.roost.registry.Outdated;
import dev.roost.registry.Rights;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.TopicPaths;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** The life cycle of unsigned clients' topics. Each change is on disk before anyone hears of it. */
public final class PlainTopics implements AutoCloseable {
    /** All creations take this one line, so that no two can claim a name or a path at once. */
    private static final long CREATION = 0;

    private static final int GENERATED_PATH_BYTES = 5;

    private final NavigableMap<Long, PlainTopic> byId = new ConcurrentSkipListMap<>();
    private final Map<String, Long> byName = new ConcurrentHashMap<>();
    private final Map<String, Long> byDataUri = new ConcurrentHashMap<>();
    private final Map<Long, PublishRate> rates = new ConcurrentHashMap<>();
    private final List<BiConsumer<PlainTopic, Change>> listeners = new CopyOnWriteArrayList<>();
    private final Turns<Long> turns = new Turns<>("roost-unsigned-topics", 1);
    private final SecureRandom random = new SecureRandom();
    private final Database database;
    private final Bounds bounds;
    private final Quota quota;
    private final Rights rights;
    private final Clock clock;

    /** The operator's limits on topics: how many, how large their data, and how many publications a second each. */
    public record Bounds(int topics, int bytes, int publishRate) {}

    /** What happened to a topic. */
    public enum Change {
        CONFIGURED,
        PUBLISHED,
        /** Its data is gone, alone or with the topic. */
        WITHDRAWN
    }

    public PlainTopics(Database database, Rights rights, Bounds bounds, Clock clock) {
        this.rights = rights;
        this.database = database;
        this.bounds = bounds;
        this.quota = new Quota("topics", bounds.topics(), Quota.heapDividedBy(8));
        this.clock = clock;
        PlainTopicTable.load(database, this::take);
        PlainTopicTable.follow(
                database,
                (id, stored) -> stored.ifPresentOrElse(
                        this::take, () -> Optional.ofNullable(byId.get(id)).ifPresent(this::unlist)));
    }

    /** For a topic that this gateway has not written. */
    private void take(PlainTopic stored) {
        if (!rights.isServed(stored.owner())) {
            return;
        }
        PlainTopic old = byId.get(stored.id());
        quota.add(old == null ? 1 : 0, stored.weight() - (old == null ? 0 : old.weight()));
        list(stored, Change.CONFIGURED);
        if (old != null
                && (old.version() != stored.version()
                        || old.data().isPresent() != stored.data().isPresent())) {
            tell(stored, stored.data().isPresent() ? Change.PUBLISHED : Change.WITHDRAWN);
        }
    }

    public Rights rights() {
        return rights;
    }

    /** A topic that this peer, or the lack of one, may change. */
    public PlainTopic requireOwn(long id, Optional<Identity> peer) throws Refusal {
        rights.requireMayWritePlain(peer);
        PlainTopic topic = require(id);
        Rights.requireOwner(topic.owner(), peer);
        return topic;
    }

    public Bounds bounds() {
        return bounds;
    }

    public void onChange(BiConsumer<PlainTopic, Change> listener) {
        listeners.add(listener);
    }

    /** In the order of their creation. */
    public Iterable<PlainTopic> all() {
        return Iterables.filter(byId.values(), this::isLive);
    }

    public PlainTopic require(long id) throws Refusal {
        return Optional.ofNullable(byId.get(id))
                .filter(this::isLive)
                .orElseThrow(() -> new Refusal(Reason.UNKNOWN_TOPIC, "there is no such topic"));
    }

    public OptionalLong idOfData(String path) {
        Long id = byDataUri.get(path);
        return id == null ? OptionalLong.empty() : OptionalLong.of(id);
    }

    public CompletableFuture<PlainTopic> create(TopicProperties given, String origin, Optional<Identity> owner)
            throws Refusal {
        TopicProperties checked = TopicRules.forCreation(given, origin, clock.millis());
        return turns.forMessage(CREATION, checked.encode().length, () -> {
            TopicProperties properties = checked.text(TopicProperty.DATA).isPresent()
                    ? checked
                    : checked.with(TopicProperty.DATA, unusedPath());
            PlainTopic draft = new PlainTopic(0, properties, TopicRules.initialData(properties), 0, owner);
            if (isTaken(draft)) {
                throw new Refusal(
                        Reason.MALFORMED,
                        "another topic has this "
                                + (byName.containsKey(draft.name()) ? TopicProperty.NAME : TopicProperty.DATA));
            }
            return save(draft, () -> !isTaken(draft), 1, draft.weight(), Change.CONFIGURED);
        });
    }

    public CompletableFuture<PlainTopic> update(long id, TopicProperties given, boolean patch, String origin) {
        return turns.forMessage(id, given.encode().length, () -> {
            PlainTopic old = require(id);
            return replace(
                    old,
                    old.with(TopicRules.afterUpdate(old.properties(), given, patch, origin, clock.millis())),
                    Change.CONFIGURED);
        });
    }

    /** Takes one publication from the topic's allowance, or returns false. */
    public boolean mayPublish(long id) {
        PublishRate rate = rates.get(id);
        return rate == null || rate.tryTake(clock.millis());
    }

    /** Completes with true if the topic was half created. A refusal gives back what {@link #mayPublish} took. */
    public CompletableFuture<Boolean> publish(long id, TopicData data) {
        return store(id, data).whenComplete((first, failure) -> {
            PublishRate rate = rates.get(id);
            if (failure != null && rate != null) {
                rate.giveBack();
            }
        });
    }

    private CompletableFuture<Boolean> store(long id, TopicData data) {
        return turns.forMessage(id, data.bytes().length, () -> {
            PlainTopic old = require(id);
            int format = old.properties().contentFormat().orElse(data.contentFormat());
            if (format != data.contentFormat()) {
                throw new Refusal(Reason.UNSUPPORTED_FORMAT, "this topic takes Content-Format " + format);
            }
            return replace(old, old.published(data), Change.PUBLISHED)
                    .thenApply(saved -> old.data().isEmpty());
        });
    }

    /** Takes a topic back to half created. */
    public CompletableFuture<PlainTopic> deleteData(long id) {
        return turns.forMessage(id, 0, () -> {
            PlainTopic old = require(id);
            requireData(old);
            return replace(old, old.halfCreated(), Change.WITHDRAWN);
        });
    }

    public static TopicData requireData(PlainTopic topic) throws Refusal {
        return topic.data()
                .orElseThrow(() -> new Refusal(Reason.UNKNOWN_TOPIC, "nothing is published to this topic yet"));
    }

    public CompletableFuture<Boolean> delete(long id) {
        return turns.forMessage(id, 0, () -> remove(require(id)));
    }

    /** Also deletes the topics of revoked owners. */
    public CompletableFuture<?> deleteExpired() {
        return CompletableFuture.allOf(byId.values().stream()
                .filter(topic -> !isLive(topic) || rights.isOrphaned(topic.owner()))
                .map(topic -> turns.forOperator(
                        topic.id(), () -> topic.equals(byId.get(topic.id())) ? remove(topic) : completedFuture(false)))
                .toArray(CompletableFuture<?>[]::new));
    }

    private boolean isTaken(PlainTopic draft) {
        return byName.containsKey(draft.name()) || byDataUri.containsKey(draft.dataUri());
    }

    private boolean isLive(PlainTopic topic) {
        return !topic.properties().hasExpired(clock.millis());
    }

    private String unusedPath() {
        byte[] bytes = new byte[GENERATED_PATH_BYTES];
        String path;
        do {
            random.nextBytes(bytes);
            path = TopicPaths.PREFIX + HexFormat.of().formatHex(bytes);
        } while (byDataUri.containsKey(path));
        return path;
    }

    private CompletableFuture<PlainTopic> replace(PlainTopic old, PlainTopic draft, Change change) throws Refusal {
        return save(draft, () -> old.equals(byId.get(old.id())), 0, draft.weight() - old.weight(), change);
    }

    private CompletableFuture<PlainTopic> save(
            PlainTopic draft, BooleanSupplier isCurrent, int added, long growth, Change change) throws Refusal {
        return quota.reserve(
                added,
                growth,
                () -> Outdated.ifEmpty(database.write(sql -> {
                    if (!isCurrent.getAsBoolean()) {
                        return Optional.empty();
                    }
                    PlainTopic saved = PlainTopicTable.save(sql, draft);
                    sql.afterCommit(() -> list(saved, change));
                    return Optional.of(saved);
                })));
    }

    private void list(PlainTopic topic, Change change) {
        rates.computeIfAbsent(topic.id(), id -> new PublishRate(bounds.publishRate()));
        byId.put(topic.id(), topic);
        byName.put(topic.name(), topic.id());
        byDataUri.put(topic.dataUri(), topic.id());
        tell(topic, change);
    }

    private void tell(PlainTopic topic, Change change) {
        listeners.forEach(listener -> listener.accept(topic, change));
    }

    private CompletableFuture<Boolean> remove(PlainTopic topic) {
        return Outdated.ifEmpty(database.write(sql -> {
            if (!topic.equals(byId.get(topic.id()))) {
                return Optional.empty();
            }
            sql.afterCommit(() -> unlist(topic));
            return Optional.of(PlainTopicTable.delete(sql, topic.id()));
        }));
    }

    private void unlist(PlainTopic topic) {
        byId.remove(topic.id());
        tell(topic, Change.WITHDRAWN);
        byName.remove(topic.name(), topic.id());
        byDataUri.remove(topic.dataUri(), topic.id());
        rates.remove(topic.id());
        quota.add(-1, -topic.weight());
    }

    @Override
    public void close() {
        turns.close();
    }
}
