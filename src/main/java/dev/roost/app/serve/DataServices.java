package dev.roost.app.serve;

import com.google.common.base.Ticker;
import dev.roost.app.mqtt.MqttBridge;
import dev.roost.app.mqtt.MqttTarget;
import dev.roost.broker.feed.Feed;
import dev.roost.broker.feed.StoredPosition;
import dev.roost.broker.retention.Retention;
import dev.roost.store.Database;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What brings stored readings to applications, and removes old ones. */
final class DataServices implements AutoCloseable {
    private final Chores chores = new Chores();
    private final Feed feed;
    private final Optional<MqttBridge> bridge;
    private final Database database;
    private final Supplier<Retention> newRetention;

    /** Only while this gateway leads. It is made anew each time, since another has gone on meanwhile. */
    private volatile @Nullable Retention retention;

    DataServices(DataSettings settings, Core core, Database database, long startOfFeed) {
        this.database = database;
        Optional<MqttTarget> mqtt = settings.mqtt();
        feed = core.feed;
        bridge = mqtt.map(target -> new MqttBridge(
                target,
                core.keys.ed25519().identity(),
                feed,
                new StoredPosition(database, startOfFeed),
                database::leads));
        newRetention = () -> new Retention(
                database,
                core.log,
                settings.retention(),
                () -> bridge.map(MqttBridge::storedPosition).orElse(Long.MAX_VALUE),
                Ticker.systemTicker());
        retention = database.leads() ? newRetention.get() : null;
        chores.repeat("retention", Duration.ofSeconds(1), this::retainIfLeading);
    }

    private void retainIfLeading() {
        Retention current = !database.leads() ? null : Objects.requireNonNullElseGet(retention, newRetention);
        retention = current;
        if (current != null) {
            current.runRound();
        }
    }

    /** What the REST API's controllers are given. */
    List<Object> services() {
        return Stream.<Object>concat(Stream.of(feed), bridge.stream()).toList();
    }

    @Override
    public void close() {
        bridge.ifPresent(MqttBridge::close);
        chores.close();
        Optional.ofNullable(retention).ifPresent(Retention::finish);
    }
}
