package dev.roost.app.sensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Enums;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.GatewayAddress;
import dev.roost.store.DataFolder;
import dev.roost.store.PrivateFiles;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a sensor keeps through a power cut: its key, its counter, its gateway, its topics and its last command. */
public final class SensorState implements AutoCloseable {
    private static final String FILE = "sensor.json";
    private static final int VERSION = 1;

    /** One write to disk serves this many messages, and a crash skips at most this many numbers. */
    private static final int RESERVATION = 128;

    private static final int FORMER_KEPT = 32;

    private static final JsonMapper JSON = new JsonMapper();

    private final DataFolder folder;
    private final SigningKey key;
    private long used;
    private long reserved;
    private Optional<Identity> gateway = Optional.empty();
    private List<SensorTopic> topics = List.of();
    private Receipt receipt = Receipt.NONE;
    private Optional<GatewayAddress> address = Optional.empty();

    /** The identities and addresses that handovers have led away from, oldest first. */
    private final List<String> former = new ArrayList<>();

    private SensorState(DataFolder folder, SigningKey key) {
        this.folder = folder;
        this.key = key;
    }

    /** Locks the folder, and makes a key on the given curve if there is none yet. */
    public static SensorState open(Path path, Curve curveIfNew) {
        DataFolder folder = DataFolder.open(path, "sensor");
        try {
            if (!Files.notExists(folder.resolve(FILE))) {
                return load(folder);
            }
            SensorState state = new SensorState(folder, SigningKey.generate(curveIfNew));
            state.save(0);
            return state;
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** Reads the key without the lock, so that a running sensor can be asked who it is. */
    static Optional<SigningKey> existingKey(Path path) {
        Path file = path.resolve(FILE);
        return Files.exists(file) ? Optional.of(parse(file, SensorState::key)) : Optional.empty();
    }

    private static SensorState load(DataFolder folder) {
        return parse(folder.resolve(FILE), saved -> {
            SensorState state = new SensorState(folder, key(saved));
            JsonNode counter = saved.path("counter");
            if (!counter.isIntegralNumber() || !counter.canConvertToLong() || counter.longValue() < 0) {
                throw new IllegalArgumentException("it has no counter");
            }
            state.used = counter.longValue();
            state.reserved = state.used;
            state.gateway =
                    Optional.ofNullable(saved.path("gateway").textValue()).map(Identity::parse);
            state.topics = saved.path("topics")
                    .valueStream()
                    .map(topic -> new SensorTopic(
                            topic.path("path").asText(), topic.path("type").asText()))
                    .toList();
            state.receipt = receipt(saved.path("command"));
            state.address =
                    Optional.ofNullable(saved.path("address").textValue()).map(GatewayAddress::parse);
            saved.path("former").forEach(left -> state.former.add(left.asText()));
            return state;
        });
    }

    private static Receipt receipt(JsonNode saved) {
        if (saved.isMissingNode()) {
            return Receipt.NONE;
        }
        JsonNode number = saved.path("number");
        Receipt.Status status = Enums.getIfPresent(
                        Receipt.Status.class, saved.path("status").asText())
                .orNull();
        if (!number.isIntegralNumber() || !number.canConvertToLong() || number.longValue() < 1 || status == null) {
            throw new IllegalArgumentException("its last command has no number or no status");
        }
        return new Receipt(number.longValue(), status, saved.path("result").asText());
    }

    private static SigningKey key(JsonNode saved) {
        Curve curve = Curve.named(saved.path("curve").asText())
                .orElseThrow(() -> new IllegalArgumentException("it names no known curve"));
        SigningKey key;
        try {
            key = new SigningKey(
                    curve, Base64.getUrlDecoder().decode(saved.path("secret").asText()));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("it has no usable key", e);
        }
        if (!key.identity().toString().equals(saved.path("identity").asText())) {
            throw new IllegalArgumentException("its key is not that of its identity");
        }
        return key;
    }

    private static <T> T parse(Path file, Function<JsonNode, T> reader) {
        try {
            JsonNode saved = JSON.readTree(Files.readAllBytes(file));
            if (saved.path("version").asInt() > VERSION) {
                throw new CommandFailure(file + " was written by a newer Roost; upgrade this one");
            }
            return reader.apply(saved);
        } catch (JsonProcessingException e) {
            // Jackson's message may quote the private key.
            throw new CommandFailure(file + " is damaged: it is not JSON");
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(file + " is damaged: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + file + ": " + PrivateFiles.describe(e), e);
        }
    }

    public SigningKey key() {
        return key;
    }

    /** A number that this key has never used, and that it will not use again whenever the power fails. */
    long nextNumber() {
        if (used >= Window.MAX_SEQUENCE) {
            throw new CommandFailure("this sensor has used up its numbers; it needs a new --state folder");
        }
        if (used == reserved) {
            save(Math.min(used + RESERVATION, Window.MAX_SEQUENCE));
        }
        return ++used;
    }

    Optional<Identity> gateway() {
        return gateway;
    }

    /** The gateway that an option names, unless a handover has led away from it, or else the pinned one. */
    Optional<Identity> trusted(Optional<Identity> given) {
        return given.filter(identity -> !hasLeft(identity)).or(this::gateway);
    }

    void pin(Identity identity) {
        if (!gateway.equals(Optional.of(identity))) {
            gateway = Optional.of(identity);
            save(reserved);
        }
    }

    /** The last command taken, and how it ended. */
    Receipt receipt() {
        return receipt;
    }

    void note(Receipt latest) {
        receipt = latest;
        save(reserved);
    }

    /** Stores the command's number and the new gateway in one write. */
    void handOver(long number, Identity to, GatewayAddress fromAddress, Optional<GatewayAddress> toAddress) {
        gateway.ifPresent(from -> former.add(from.toString()));
        gateway = Optional.of(to);
        if (toAddress.isPresent()) {
            former.add(fromAddress.toString());
            address = toAddress;
        }
        former.removeIf(left -> left.equals(to.toString())
                || toAddress.map(GatewayAddress::toString).equals(Optional.of(left)));
        former.subList(0, Math.max(0, former.size() - FORMER_KEPT)).clear();
        note(new Receipt(number, Receipt.Status.DONE, ""));
    }

    /** The address that the last handover with one gave. */
    Optional<GatewayAddress> address() {
        return address;
    }

    /** An option that still names such a gateway must not undo the handover at the next start. */
    boolean hasLeft(Identity identity) {
        return former.contains(identity.toString());
    }

    boolean hasLeft(GatewayAddress given) {
        return former.contains(given.toString());
    }

    List<SensorTopic> topics() {
        return topics;
    }

    void remember(List<SensorTopic> registered) {
        if (!topics.equals(registered)) {
            topics = List.copyOf(registered);
            save(reserved);
        }
    }

    private void save(long counter) {
        ObjectNode saved = JSON.createObjectNode()
                .put("version", VERSION)
                .put("identity", key.identity().toString())
                .put("curve", key.curve().toString())
                .put("secret", Base64Url.encode(key.secret()))
                .put("counter", counter)
                .put("gateway", gateway.map(Identity::toString).orElse(null));
        ArrayNode list = saved.putArray("topics");
        topics.forEach(topic -> list.addObject().put("path", topic.path()).put("type", topic.type()));
        if (receipt.number() > 0) {
            saved.putObject("command")
                    .put("number", receipt.number())
                    .put("status", receipt.status().name())
                    .put("result", receipt.text());
        }
        address.ifPresent(moved -> saved.put("address", moved.toString()));
        if (!former.isEmpty()) {
            former.forEach(saved.putArray("former")::add);
        }
        try {
            PrivateFiles.write(folder.resolve(FILE), (saved.toPrettyString() + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + folder.resolve(FILE) + ": " + PrivateFiles.describe(e), e);
        }
        reserved = counter;
    }

    /** Gives back the numbers that were reserved but not used. */
    @Override
    public void close() {
        try (folder) {
            if (used < reserved) {
                save(used);
            }
        }
    }
}
