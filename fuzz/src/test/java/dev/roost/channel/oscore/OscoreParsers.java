package dev.roost.channel.oscore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.fuzz.Parser;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The OSCORE option, up to the decryption that it leads to. */
public final class OscoreParsers {
    private static final ConnectionId ONE = new ConnectionId(new byte[] {1});
    private static final ConnectionId TWO = new ConnectionId(new byte[] {2, 2});
    private static final ContextKeys CLIENT = keys(ONE, TWO);
    private static final ContextKeys SERVER = keys(TWO, ONE);
    private static final ContextKeys.Sealed REQUEST = CLIENT.sealRequest(300, new byte[] {1});
    private static final ContextKeys.Sealed RESPONSE =
            SERVER.sealResponse(REQUEST.option(), OptionalLong.of(5), new byte[] {69});

    private OscoreParsers() {}

    public static List<Parser> all() {
        return List.of(
                Parser.ofBytes(
                        "OSCORE request",
                        ChannelFailure.class,
                        OscoreParsers::request,
                        REQUEST.option().encode()),
                Parser.ofBytes(
                        "OSCORE response",
                        ChannelFailure.class,
                        OscoreParsers::response,
                        RESPONSE.option().encode()));
    }

    private static ContextKeys keys(ConnectionId sender, ConnectionId recipient) {
        return new ContextKeys(
                new OscoreSecrets(new byte[16], new byte[8], sender, recipient, Optional.of(new byte[] {9})));
    }

    private static OscoreOption option(byte[] value) throws ChannelFailure {
        OscoreOption option = OscoreOption.parse(value);
        assertThat(option.encode()).isEqualTo(value);
        return option;
    }

    private static void request(byte[] value) throws ChannelFailure {
        OscoreOption option = option(value);
        option.requestKid();
        assertThat(option.number()).isNotNegative();
        SERVER.openRequest(new ContextKeys.Sealed(option, REQUEST.ciphertext()));
    }

    private static void response(byte[] value) throws ChannelFailure {
        CLIENT.openResponse(REQUEST.option(), new ContextKeys.Sealed(option(value), RESPONSE.ciphertext()));
    }
}
