package dev.roost.app.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.hivemq.client.mqtt.MqttClientSslConfig;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.Mqtt5ClientBuilder;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5ConnAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5PubAckException;
import com.hivemq.client.mqtt.mqtt5.message.auth.Mqtt5SimpleAuth;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5Connect;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishResult;
import dev.roost.app.history.ReadingJson;
import dev.roost.broker.StoredReading;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One connection, with no session and no retries of its own. It is MQTT 5, since only there can a server say no. */
final class MqttConnection implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 30;

    private final String prefix;
    private final Mqtt5AsyncClient client;
    private final CompletableFuture<?> connected;

    MqttConnection(MqttTarget target, String clientId) {
        prefix = target.prefix();
        Mqtt5ClientBuilder builder = Mqtt5Client.builder()
                .identifier(clientId)
                .serverHost(target.address().server().getHost())
                .serverPort(target.address().server().getPort());
        if (target.address().tls()) {
            builder = builder.sslConfig(MqttClientSslConfig.builder()
                    .trustManagerFactory(target.authorities().orElse(null))
                    .build());
        }
        client = builder.buildAsync();
        connected = client.connect(
                Mqtt5Connect.builder().simpleAuth(login(target).orElse(null)).build());
    }

    private static Optional<Mqtt5SimpleAuth> login(MqttTarget target) {
        return target.user().map(user -> {
            var login = Mqtt5SimpleAuth.builder().username(user);
            return target.password()
                    .map(password -> login.password(password.getBytes(UTF_8)))
                    .orElse(login)
                    .build();
        });
    }

    void requireOpen() throws IOException, InterruptedException {
        finish(connected);
        if (!client.getState().isConnected()) {
            throw new IOException("the connection was closed");
        }
    }

    CompletableFuture<Mqtt5PublishResult> publish(StoredReading reading) {
        return client.publish(Mqtt5Publish.builder()
                .topic(prefix + "/" + reading.identity() + reading.path())
                .qos(MqttQos.AT_LEAST_ONCE)
                .contentType("application/json")
                .payload(ReadingJson.of(reading, Optional.empty()).getBytes(UTF_8))
                .build());
    }

    /** Returns once the server has taken the message. */
    static void confirm(CompletableFuture<Mqtt5PublishResult> sent) throws IOException, InterruptedException {
        Optional<Throwable> error = finish(sent).getError();
        if (error.isPresent()) {
            throw failure(error.get());
        }
    }

    private static <T> T finish(CompletableFuture<T> exchange) throws IOException, InterruptedException {
        try {
            return exchange.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw failure(requireNonNull(e.getCause()));
        } catch (TimeoutException e) {
            throw new IOException("no answer in " + PATIENCE_SECONDS + " s", e);
        }
    }

    private static IOException failure(Throwable cause) {
        if (cause instanceof Mqtt5ConnAckException refusal) {
            return new IOException(
                    "the server refused the connection: "
                            + refusal.getMqttMessage().getReasonCode(),
                    cause);
        }
        if (cause instanceof Mqtt5PubAckException refusal) {
            return new IOException(
                    "the server refused a reading: " + refusal.getMqttMessage().getReasonCode(), cause);
        }
        Throwable root = Throwables.getRootCause(cause);
        return new IOException(
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()), cause);
    }

    /** Also ends a connection that is only made after this call. */
    @Override
    public void close() {
        var unused = connected.thenCompose(answer -> client.disconnect());
    }
}
