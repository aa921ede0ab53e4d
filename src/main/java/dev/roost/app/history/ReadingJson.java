package dev.roost.app.history;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.roost.broker.StoredReading;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.Optional;

/** A reading as the history, the feed and the MQTT bridge all show it. */
public final class ReadingJson {
    private ReadingJson() {}

    /** One line. Given the device's key, it also holds all that is needed to check the reading. */
    public static String of(StoredReading reading, Optional<DeviceKey> signer) {
        ObjectNode item = JsonNodeFactory.instance
                .objectNode()
                .put("identity", reading.identity().toString())
                .put("topic", reading.topic())
                .put("protection", reading.protection().toString())
                .put("sequence", reading.isSigned() ? reading.sequence() : null)
                .put("receivedAt", reading.receivedAt().toString())
                .putRawValue("records", new RawValue(SenmlWriter.json(reading.records())));
        signer.filter(key -> reading.isSigned()).ifPresent(key -> {
            ObjectNode signed = item.putObject("signed")
                    .put("contentFormat", reading.contentFormat())
                    .put("envelope", Base64Url.encode(reading.forwarded()))
                    .put("pk", Base64Url.encode(key.encoded()));
            if (key.other().length > 0) {
                signed.put("pkOther", Base64Url.encode(key.other()));
            }
        });
        return item.toString();
    }
}
