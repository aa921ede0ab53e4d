package dev.roost.app.client;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.verifier.Identity;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options with which an application reaches a gateway. */
public final class GatewayOption {
    @Option(
            names = "--gateway",
            paramLabel = "URI",
            converter = Converter.class,
            description = "The gateway's address; coaps:// is DTLS (default: coap://localhost:5683).")
    private GatewayAddress address = GatewayAddress.parse("localhost");

    @Mixin
    private ChannelOption channel = new ChannelOption();

    @Option(
            names = "--gateway-identity",
            paramLabel = "IDENTITY",
            description = "The gateway to expect in a channel: its identity on the curve of --key.")
    private @Nullable Identity identity;

    @Mixin
    private KeyOption key = new KeyOption();

    public CoapConnection connect() {
        return channel.connect(address, () -> {
            if (identity == null) {
                throw new CommandFailure("a channel needs --gateway-identity, which 'roost serve' prints");
            }
            return new ChannelEnd(key.open(), Optional.of(identity));
        });
    }

    static final class Converter implements ITypeConverter<GatewayAddress> {
        @Override
        public GatewayAddress convert(String text) throws Exception {
            return Commands.converter(GatewayAddress::parse).convert(text);
        }
    }
}
