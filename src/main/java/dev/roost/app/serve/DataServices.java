package dev.roost.app.serve;

import com.google.common.base.Ticker;
import dev.roost.app.mqtt.MqttBridge;
import dev.roost.app.mqtt.MqttTarget;
import dev.roost.broker.feed.Feed;
import dev.roost.broker.feed.StoredPosition;
import dev.roost.broker.retention.Retention;
import dev.roost.store.Database;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What brings stored readings to applications, and removes old ones. */
final class DataServices implements AutoCloseable {
    private final Chores chores = new Chores();
    private final Feed feed;
    private final Optional<MqttBridge> bridge;
    private final Retention retention;

    DataServices(DataSettings settings, Core core, Database database, Clock clock) {
        Optional<MqttTarget> mqtt = settings.mqtt();
        feed = core.feed;
        bridge = mqtt.map(target -> new MqttBridge(
                target, core.keys.ed25519().identity(), feed, new StoredPosition(database, feed.startOfRun())));
        retention = new Retention(
                database,
                core.log,
                settings.retention(),
                () -> bridge.map(MqttBridge::storedPosition).orElse(Long.MAX_VALUE),
                Ticker.systemTicker());
        chores.repeat("retention", Duration.ofSeconds(1), retention::runRound);
    }

    /** What the REST API's controllers are given. */
    List<Object> services() {
        return Stream.<Object>concat(Stream.of(feed), bridge.stream()).toList();
    }

    @Override
    public void close() {
        bridge.ifPresent(MqttBridge::close);
        chores.close();
        retention.finish();
    }
}
