package dev.roost.broker;

import dev.roost.registry.Device;
import dev.roost.registry.Rights;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.Senml;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Judges SenML that a device sends with no signature, inside its own authenticated channel. */
public record BareReadings(Rights rights, Optional<Duration> maxAge, Clock clock) {
    StoredReading judge(Device device, String path, Channel channel, Ingest.Incoming message) throws Refusal {
        rights.requireMaySendBare(device, channel.peer());
        if (message.contentFormat() == ContentFormat.LINK_FORMAT) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "a bare reading is SenML (110 or 112)");
        }
        Instant now = Instant.ofEpochMilli(clock.millis());
        List<ResolvedRecord> records = Senml.resolve(message.bytes(), path, now);
        if (maxAge.isPresent()) {
            Senml.requireFresh(records, maxAge.get(), now);
        }
        return new StoredReading(
                0, device.identity(), path, channel.protection(), 0, now, message.contentFormat(), message.bytes());
    }
}
