package dev.roost.channel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.roost.channel.edhoc.Credential;
import dev.roost.channel.edhoc.CredentialId;
import dev.roost.channel.edhoc.Peers;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of the channels share. */
public final class Samples {
    public static final InetAddress HERE = InetAddress.getLoopbackAddress();

    private Samples() {}

    public static byte[] hex(String text) {
        return HexFormat.of().parseHex(text);
    }

    public static ConnectionId id(String text) {
        return new ConnectionId(hex(text));
    }

    public static IdentityKey newKey(Curve curve) {
        return IdentityKey.of(SigningKey.generate(curve));
    }

    public static Path shared(String name) {
        return Path.of(System.getProperty("roost.shared"), name);
    }

    public static JsonNode vector(String name) throws IOException {
        return new ObjectMapper().readTree(shared("vectors/" + name).toFile());
    }

    public static ChannelFailure assertFails(Fault fault, ThrowingCallable call) {
        Throwable thrown = Assertions.catchThrowable(call);
        assertThat(thrown)
                .isInstanceOfSatisfying(
                        ChannelFailure.class,
                        failure -> assertThat(failure.fault())
                                .as(failure.getMessage())
                                .isEqualTo(fault));
        return (ChannelFailure) thrown;
    }

    /** Knows these credentials by reference, and admits every key. */
    public static Peers knowing(Credential... known) {
        return new Peers() {
            @Override
            public Optional<Credential> find(CredentialId reference) {
                return Arrays.stream(known)
                        .filter(credential -> credential.reference().equals(Optional.of(reference)))
                        .findFirst();
            }

            @Override
            public boolean admits(Credential proven) {
                return true;
            }
        };
    }
}
